#include "views/capture/log_choice.h"

#include "views/access/attempt.h"
#include "views/access/inheritance.h"
#include "views/capture/hypertable.h"
#include "views/capture/slots.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"

namespace rowmatch::views {
namespace {

bool is_same_order(const KeyType* a, const KeyType* b) {
    if (a == nullptr || b == nullptr)
        return a == b;
    return a->collation == b->collation && a->nulls_first == b->nulls_first &&
           a->operator_for(BTLessStrategyNumber) == b->operator_for(BTLessStrategyNumber);
}

// Whether the reader logs just the keys that the layout does, for that owner.
bool is_alike(const LogReader& reader, Oid owner, const BranchLayout& layout) {
    const Matview* view = find_matview_by_id(reader.view);
    if (view == nullptr || view->owner != owner)
        return false;
    const Membership* other = membership_of(*view, query_of(*view), reader);
    return other != nullptr && equal(other->layout.sources, layout.sources) &&
           is_same_order(other->layout.range, layout.range);
}

// Sets the layout's slots too. The view's own triggers may be those of its previous query.
const char* find_log(const Matview& view, Oid table, BranchLayout* layout) {
    const List* triggers = triggers_on(table);
    List* tried = NIL;
    for (const LogReader* reader : each<LogReader>(readers_among(triggers, nullptr))) {
        String* key = makeString(pstrdup(reader->key));
        if ((reader->slots != nullptr) != layout->copies_rows ||
            (reader->view == view.id && !layout->copies_rows) || list_member(tried, key))
            continue;
        tried = lappend(tried, key);
        bool suits = false;
        attempt([&] {
            suits =
                (layout->copies_rows
                     ? choose_slots(view, reader->key, readers_among(triggers, reader->key), layout)
                     : is_alike(*reader, view.owner, *layout)) &&
                SharedLog(view, reader->key, layout).is_intact();
        });
        if (suits)
            return reader->key;
    }
    return nullptr;
}

// Sets the layout's slots too.
const char* begin_log(const Matview& view, Oid table, BranchLayout* layout) {
    const BranchLayout stored = layout->copies_rows ? with_spare_slots(*layout, table) : *layout;
    layout->slots = NIL;
    for (int slot = 0; layout->copies_rows && slot < layout->width(); slot++)
        layout->slots = lappend_int(layout->slots, slot);
    for (int number = 1;; number++) {
        const char* key = psprintf("%d_%d", view.id, number);
        if (!OidIsValid(shared_log_named(key)) && !is_log_read(key)) {
            SharedLog(view, key, &stored).create();
            return key;
        }
    }
}

}  // namespace

const char* find_or_begin_log(const Matview& view, const ViewQuery& view_query, int branch,
                              bool has_new_keys) {
    const Branch& source = view_query.branch(branch);

    // A row that was logged before the view is seen to read the log could be trimmed too soon.
    LockRelationOid(source.table, ShareRowExclusiveLock);
    const List* tables =
        get_rel_relkind(source.table) == RELKIND_PARTITIONED_TABLE || is_hypertable(source.table)
            ? find_all_inheritors(source.table, ShareRowExclusiveLock, nullptr)
            : list_make1_oid(source.table);

    const Membership* old = has_new_keys ? nullptr : find_membership(view, view_query, branch);
    BranchLayout layout = old ? old->layout : branch_layout(view, view_query, branch);
    const char* key = old ? old->log.key() : find_log(view, source.table, &layout);
    if (key == nullptr)
        key = begin_log(view, source.table, &layout);
    bool has_lacked_trigger = false;
    for (int i = 0; i < list_length(tables); i++) {
        const Oid table = list_nth_oid(tables, i);
        if (get_rel_relkind(table) == RELKIND_FOREIGN_TABLE ||
            find_shared_trigger(table, key) != nullptr)
            continue;
        has_lacked_trigger = true;
        as_role(extension_owner(), [&] {
            create_trigger(get_rel_relispartition(table) ? source.table : table,
                           shared_trigger_name(key), capture_function(), list_make1(pstrdup(key)),
                           for_rows);
        });
    }
    if (has_lacked_trigger)
        warn_other_readers(view, source.table, key);
    return layout.copies_rows ? psprintf("%s %s", key, slots_text(layout.slots)) : key;
}

}  // namespace rowmatch::views

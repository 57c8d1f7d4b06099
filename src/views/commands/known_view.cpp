#include "views/commands/known_view.h"

#include "views/access/attempt.h"
#include "views/access/relation_watch.h"
#include "views/capture/sharing.h"
#include "views/lifecycle/definition.h"

extern "C" {
#include "catalog/pg_inherits.h"
#include "utils/inval.h"
}

namespace rowmatch::views {
namespace {

struct Entry {
    int32 id;
    KnownView* known;
};

HTAB* entries = nullptr;

// So that a change is noticed even before it is known which relations count.
uint64 changes_seen = 0;

template <class Visit>
void for_each_entry(Visit visit) {
    HASH_SEQ_STATUS scan;
    hash_seq_init(&scan, entries);
    while (auto* entry = static_cast<Entry*>(hash_seq_search(&scan)))
        visit(*entry);
}

// With its indexes and its TOAST table.
List* add_parts(List* parts, Oid table) {
    Relation relation = table_open(table, AccessShareLock);
    parts = list_concat(lappend_oid(parts, table), RelationGetIndexList(relation));
    if (OidIsValid(relation->rd_rel->reltoastrelid))
        parts = add_parts(parts, relation->rd_rel->reltoastrelid);
    table_close(relation, AccessShareLock);
    return parts;
}

}  // namespace

void KnownView::watch_catalogs() {
    HASHCTL control{};
    control.keysize = sizeof(int32);
    control.entrysize = sizeof(Entry);
    entries = hash_create("rowmatch known views", 64, &control, HASH_ELEM | HASH_BLOBS);

    static constexpr auto relation_changed = [](Oid relation) {
        changes_seen++;
        for_each_entry([&](const Entry& entry) {
            KnownView& known = *entry.known;
            known.is_valid_ = known.is_valid_ && OidIsValid(relation) &&
                              !list_member_oid(known.relations_, relation);
        });
    };
    watch_relations(relation_changed);
    for (const int catalog :
         {ATTNUM, AUTHOID, AUTHMEMROLEMEM, COLLOID, ENUMOID, NAMESPACEOID, OPEROID, PROCOID,
          RULERELNAME, TSCONFIGMAP, TSCONFIGOID, TSDICTOID, TYPEOID})
        CacheRegisterSyscacheCallback(
            catalog, [](Datum, int, uint32) { relation_changed(InvalidOid); }, 0);
}

// A caller may still be using it.
void KnownView::discard() {
    MemoryContextSetParent(context_, TopTransactionContext);
    hash_search(entries, &view_->id, HASH_REMOVE, nullptr);
}

void KnownView::sweep() {
    if (entries == nullptr)
        return;
    for_each_entry([](const Entry& entry) {
        if (!entry.known->is_valid_)
            entry.known->discard();
    });
}

KnownView* KnownView::find(int32 id) {
    if (entries == nullptr)
        watch_catalogs();
    if (const auto* entry = static_cast<Entry*>(hash_search(entries, &id, HASH_FIND, nullptr))) {
        if (entry->known->is_valid_)
            return entry->known;
        entry->known->discard();
    }

    const uint64 changes_before = changes_seen;
    const Matview* view = find_matview_by_id(id);
    if (view == nullptr)
        return nullptr;
    MemoryContext context =
        AllocSetContextCreate(TopTransactionContext, "rowmatch known view", ALLOCSET_SMALL_SIZES);
    KnownView* known = nullptr;
    in_context(context, [&] {
        known = make<KnownView>();
        known->context_ = context;
        known->view_ = make<Matview>(*view);
        known->view_->known_options = nullptr;
        known->relations_ = list_make1_oid(view->table);
    });

    List* relations = NIL;
    List* beneath = NIL;
    const ErrorData* damage = attempt([&] {
        for (const char* name : side_relation_names)
            relations = lappend_oid(relations, find_side_relation(*view, name));
        const List* read = relations_beneath(stored_definition(*view));
        for (int i = 0; i < list_length(read); i++) {
            relations =
                list_concat(relations, find_all_inheritors(list_nth_oid(read, i), NoLock, nullptr));
            if (const Matview* source = find_matview(list_nth_oid(read, i)))
                beneath = lappend_int(beneath, source->id);
        }
    });
    in_context(context, [&] {
        known->relations_ = list_concat(known->relations_, relations);
        known->beneath_ = list_copy(beneath);
    });
    known->is_valid_ = damage == nullptr && !view->is_format_1 && changes_seen == changes_before;
    static_cast<Entry*>(hash_search(entries, &id, HASH_ENTER, nullptr))->known = known;
    MemoryContextSetParent(context, CacheMemoryContext);
    return known;
}

const ViewQuery& KnownView::keys() {
    if (keys_ != nullptr)
        return *keys_;
    const ViewQuery& whole = query_of(*view_);
    const auto copy = [](const KeyType& key) {
        return make<KeyType>(key.type, key.collation, key.descending, key.nulls_first);
    };
    in_context(context_, [&] {
        auto* keys = make<ViewQuery>();
        keys->position = copy(*whole.position);
        for (int i = 0; i < whole.partition.count; i++)
            keys->partition = keys->partition.followed_by(copy(whole.partition[i]));
        keys_ = keys;
    });
    return *keys_;
}

const char* KnownView::text() {
    if (text_ == nullptr)
        text_ = MemoryContextStrdup(context_, runnable_text(*view_));
    return text_;
}

StreamKind KnownView::input_kind() {
    if (!input_kind_)
        input_kind_ = views::input_kind(stored_definition(*view_));
    return *input_kind_;
}

const List* KnownView::shared_logs() {
    if (shared_logs_)
        return *shared_logs_;
    const List* keys = shares_logs(*view_) ? shared_logs_of(*view_, query_of(*view_)) : NIL;
    in_context(context_, [&] {
        List* copies = NIL;
        for (const char* key : each<char>(keys)) {
            copies = lappend(copies, pstrdup(key));
            relations_ = lappend_oid(relations_, shared_log_named(key));
        }
        shared_logs_ = copies;
    });
    return *shared_logs_;
}

int64 KnownView::state_bytes() {
    if (parts_ == NIL) {
        List* parts = NIL;
        for (const char* name : side_relation_names) {
            if (const Oid table = find_side_relation(*view_, name);
                get_rel_relkind(table) == RELKIND_RELATION)
                parts = add_parts(parts, table);
        }
        for (const char* key : each<char>(shared_logs()))
            parts = add_parts(parts, shared_log_named(key));
        in_context(context_, [&] { parts_ = list_copy(parts); });
    }
    const Datum fork = CStringGetTextDatum("main");
    int64 bytes = 0;
    for (int i = 0; i < list_length(parts_); i++)
        bytes += DatumGetInt64(
            DirectFunctionCall2(pg_relation_size, ObjectIdGetDatum(list_nth_oid(parts_, i)), fork));
    return bytes;
}

void KnownView::check_storage(const ViewState& state) {
    if (storage_fits_)
        check_not_overwritten(*view_, state);
    else
        views::check_storage(*view_, kind_of(*view_), query_of(*view_), state);
    storage_fits_ = true;
}

std::optional<bool> KnownView::is_stale_with_empty_log() {
    const ViewState state = read_state(*view_);
    const bool is_ready = state.populated && !state.rebuilding;
    if (is_ready && state.generation == fresh_generation_)
        return false;
    shared_logs();  // a change to one of them counts too
    const ViewKind& kind = kind_of(*view_);
    const ViewQuery& view_query = query_of(*view_);
    std::optional<bool> stale;
    as_owner(*view_, [&] {
        stale = query_to_define_again(*view_) != nullptr ? true
                                                         : kind.is_stale(*view_, view_query, state);
    });
    // A refresh in this transaction may yet be rolled back.
    if (is_ready && stale == false && !kind.can_age(*view_, view_query) &&
        !TransactionIdIsValid(GetTopTransactionIdIfAny()))
        fresh_generation_ = state.generation;
    return stale;
}

}  // namespace rowmatch::views

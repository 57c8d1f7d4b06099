#include "views/capture/sharing.h"

#include "views/access/inheritance.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/capture/append.h"
#include "views/capture/slots.h"
#include "views/capture/trigger.h"

namespace rowmatch::views {
namespace {

const char* argument(const StoredTrigger& trigger, int number) {
    return static_cast<char*>(list_nth(trigger.arguments, number));
}

List* readers_of(const Membership& membership) {
    return readers_of_log(membership.trigger->table, membership.log.key());
}

void trim(const Membership& membership) {
    membership.log.trim([&] {
        InvalidateCatalogSnapshot();
        List* views = NIL;
        for (const LogReader* reader : each<LogReader>(readers_of(membership))) {
            if (Matview* view = find_matview_by_id(reader->view))
                views = lappend(views, view);
        }
        return views;
    });
}

}  // namespace

char* shared_trigger_name(const char* key) {
    return psprintf("rowmatch_shared_%s", key);
}

List* readers_among(const List* triggers, const char* key) {
    const Oid function = capture_function();
    List* readers = NIL;
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers)) {
        const int count = list_length(trigger->arguments);
        if (trigger->function == function && count >= 3 &&
            (key == nullptr || strcmp(argument(*trigger, 2), key) == 0))
            readers = lappend(readers, make<LogReader>(LogReader{
                                           atoi(argument(*trigger, 0)), atoi(argument(*trigger, 1)),
                                           argument(*trigger, 2),
                                           count > 3 ? argument(*trigger, 3) : nullptr, trigger}));
    }
    return readers;
}

bool is_log_read(const char* key) {
    return readers_among(triggers_calling(capture_function()), key) != NIL;
}

// Anyone can name a view in a trigger on a table of their own.
List* own_logs_of(const List* readers) {
    List* logs = NIL;
    for (const LogReader* reader : each<LogReader>(readers)) {
        const Matview* view = find_matview_by_id(reader->view);
        const Query* query = view ? stored_query(find_side_relation(*view, "definition")) : nullptr;
        if (query != nullptr && list_member_oid(relations_in(query), reader->trigger->table))
            logs = lappend_oid(logs, find_side_relation(*view, "log"));
    }
    return logs;
}

bool shares_logs(const Matview& view) {
    return !view.is_format_1 && view.options().kind != Kind::recomputed;
}

List* readers_of_log(Oid table, const char* key) {
    List* readers = readers_among(triggers_on(table), key);
    if (readers != NIL)
        return readers;
    for_each_parent(table, [&](Oid parent, HeapTuple) {
        readers = readers != NIL ? readers : readers_of_log(parent, key);
    });
    return readers;
}

const LogReader* find_reader(int32 view, Oid table, int branch) {
    for (const LogReader* reader : each<LogReader>(readers_among(triggers_on(table), nullptr))) {
        if (reader->view == view && reader->branch == branch)
            return reader;
    }
    return nullptr;
}

Membership* find_membership(const Matview& view, const ViewQuery& view_query, int branch) {
    const LogReader* reader =
        shares_logs(view) ? find_reader(view.id, view_query.branch(branch).table, branch) : nullptr;
    return reader != nullptr ? membership_of(view, view_query, *reader) : nullptr;
}

Membership* membership_of(const Matview& view, const ViewQuery& view_query,
                          const LogReader& reader) {
    if (!shares_logs(view) || view_query.obstacle != nullptr || reader.branch < 0 ||
        reader.branch >= list_length(view_query.sources) ||
        view_query.branch(reader.branch).table != reader.trigger->table)
        return nullptr;
    BranchLayout layout = branch_layout(view, view_query, reader.branch);
    layout.first_column = SharedLog::first_value_column;
    if (layout.copies_rows != (reader.slots != nullptr))
        return nullptr;
    if (layout.copies_rows) {
        layout.slots = parse_slots(reader.slots);
        if (list_length(layout.slots) != layout.width())
            return nullptr;
    }
    const SharedLog log(view, reader.key, &layout);
    return log.is_intact() ? make<Membership>(Membership{log, layout, reader.trigger}) : nullptr;
}

List* memberships_of(const Matview& view, const ViewQuery& view_query) {
    List* memberships = NIL;
    for (int branch = 0; branch < list_length(view_query.sources); branch++) {
        if (Membership* membership = find_membership(view, view_query, branch))
            memberships = lappend(memberships, membership);
    }
    return memberships;
}

List* memberships_to_read(const Matview& view, const ViewQuery& view_query) {
    List* memberships = NIL;
    for (Membership* membership : each<Membership>(memberships_of(view, view_query))) {
        if (membership->log.has_pages())
            memberships = lappend(memberships, membership);
    }
    return memberships;
}

void move_place(const Matview& view, const List* memberships, int64 rows) {
    List* logs = NIL;
    for (Membership* membership : each<Membership>(memberships))
        logs = lappend(logs, &membership->log);
    const bool trims = rows >= rows_between_trimmings;
    LogPlace::advance(view, SharedLog::state_of_other_runs(logs), trims ? 0 : rows);
    for (const auto* membership : each<Membership>(trims ? memberships : NIL))
        trim(*membership);
}

// A log's only reader gets its rows directly, so no new ones would ever lead to trimming the old.
void finish_reading(const Matview& view, const List* memberships, const LogPlace& place,
                    int64 rows) {
    if (rows > 0) {
        move_place(view, memberships, place.rows_since_trimming() + rows);
        return;
    }
    for (const Membership* membership : each<Membership>(memberships)) {
        if (list_length(readers_of(*membership)) == 1)
            trim(*membership);
    }
}

const StoredTrigger* find_shared_trigger(Oid table, const char* key, char firing) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (trigger->type == for_rows && trigger->firing == firing && !trigger->is_restricted &&
            list_length(trigger->arguments) == 1 && strcmp(argument(*trigger, 0), key) == 0 &&
            trigger->function == capture_function())
            return trigger;
    }
    return nullptr;
}

List* own_logs_of_readers(Oid table, const char* key) {
    return own_logs_of(readers_of_log(table, key));
}

List* own_logs_of_readers(const char* key) {
    return own_logs_of(readers_among(triggers_calling(capture_function()), key));
}

void warn_other_readers(const Matview& view, Oid table, const char* key) {
    List* others = NIL;
    for (LogReader* reader : each<LogReader>(readers_of_log(table, key))) {
        if (reader->view != view.id && reader->slots != nullptr)
            others = lappend(others, reader);
    }
    note_unknown_changes(own_logs_of(others));
}

// One whose source is busy can wait for another time, since its trigger logs nothing.
void drop_unread_logs() {
    const List* keys = own_shared_logs();
    const List* triggers = triggers_calling(capture_function());
    for (const char* key : each<char>(keys)) {
        if (readers_among(triggers, key) == NIL)
            drop_log_if_unread(key);
    }
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers)) {
        if (trigger->is_clone || list_length(trigger->arguments) != 1)
            continue;
        const char* key = argument(*trigger, 0);
        if (strcmp(trigger->name, shared_trigger_name(key)) == 0 &&
            readers_among(triggers, key) == NIL &&
            ConditionalLockRelationOid(trigger->table, AccessExclusiveLock) &&
            triggers_with_oid(trigger->oid) != NIL) {
            drop_object(TriggerRelationId, trigger->oid);
            drop_log_if_unread(key);
        }
    }
}

void drop_log_if_unread(const char* key) {
    const Oid log = shared_log_named(key);
    if (get_rel_relkind(log) == RELKIND_RELATION && !is_log_read(key))
        drop_object(RelationRelationId, log);
}

}  // namespace rowmatch::views

#include "views/capture/trigger.h"

#include "views/access/role.h"
#include "views/capture/hypertable.h"
#include "views/capture/log_choice.h"
#include "views/capture/shared_rows.h"
#include "views/capture/sources.h"
#include "views/catalog/extension.h"

namespace rowmatch::views {
namespace {

constexpr int16 for_truncate = TRIGGER_TYPE_BEFORE | TRIGGER_TYPE_TRUNCATE;

// 0 if it is no view's own capture trigger.
int32 view_of(const StoredTrigger& trigger) {
    return list_length(trigger.arguments) >= 2 && trigger.function == capture_function()
               ? atoi(static_cast<char*>(linitial(trigger.arguments)))
               : 0;
}

const StoredTrigger* find_trigger(Oid table, int32 id, int branch, int16 type,
                                  char firing = TRIGGER_FIRES_ALWAYS) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (trigger->type == type && trigger->firing == firing && !trigger->is_restricted &&
            view_of(*trigger) == id &&
            atoi(static_cast<char*>(lsecond(trigger->arguments))) == branch)
            return trigger;
    }
    return nullptr;
}

// A partition gets its row trigger from its parent, and an inheritance child does not.
List* tables_lacking_triggers(const Matview& view, const ViewQuery& view_query, int number) {
    const Branch& branch = view_query.branch(number);
    const Membership* membership = find_membership(view, view_query, number);
    List* lacking = NIL;
    const List* tables = tables_of(branch);
    for (int i = 0; i < list_length(tables); i++) {
        const Oid table = list_nth_oid(tables, i);
        if (get_rel_relkind(table) != RELKIND_FOREIGN_TABLE &&
            find_capture_trigger(table, view.id, number, membership) == nullptr)
            lacking = list_append_unique_oid(lacking,
                                             get_rel_relispartition(table) ? branch.table : table);
    }
    return find_trigger(branch.table, view.id, number, for_truncate) != nullptr
               ? lacking
               : list_append_unique_oid(lacking, branch.table);
}

// A view that 0.1.0 made has one.
bool has_own_row_trigger(const Matview& view, Oid table, int branch) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (view_of(*trigger) == view.id && TRIGGER_FOR_ROW(trigger->type) &&
            atoi(static_cast<char*>(lsecond(trigger->arguments))) == branch)
            return true;
    }
    return false;
}

// As the extension's owner, since the view's needs no privilege on a table's partitions.
// `shared_log` has the words that name the one that the branch reads, if any. The arguments are
// then given as one, since each statement on the table copies every argument of every reader.
void create_own_trigger(const Matview& view, Oid table, int branch, int16 type,
                        const char* shared_log = nullptr) {
    List* arguments = shared_log != nullptr
                          ? list_make1(psprintf("%d %d %s", view.id, branch, shared_log))
                          : list_make2(psprintf("%d", view.id), psprintf("%d", branch));
    const char* name =
        psprintf("rowmatch_%d_%d%s", view.id, branch, type == for_truncate ? "_truncate" : "");
    as_role(extension_owner(),
            [&] { create_trigger(table, name, capture_function(), arguments, type); });
}

// A final view must not take the rows that are in its new log already. It has one place for all its
// logs, so it first withdraws what it has yet to take from the others.
template <class Join>
void join_at_end(const Matview& view, const ViewQuery& view_query, Join join) {
    with_latest_snapshot([&] {
        withdraw_shared_rows(view, view_query);
        join();
        move_place(view, memberships_of(view, view_query), 0);
    });
}

void share_log(const Matview& view, const ViewQuery& view_query, int branch, bool has_new_keys) {
    const Oid table = view_query.branch(branch).table;
    const LogReader* old = find_reader(view.id, table, branch);
    const bool stays = !has_new_keys && find_membership(view, view_query, branch) != nullptr;
    as_role(view.owner, [&] {
        const char* log = find_or_begin_log(view, view_query, branch, has_new_keys);
        const auto join = [&] { create_own_trigger(view, table, branch, for_truncate, log); };
        if (stays || !copies_rows(view))
            join();
        else
            join_at_end(view, view_query, join);
    });
    if (old != nullptr) {
        drop_log_if_unread(old->key);
        drop_unread_logs();
    }
}

}  // namespace

Oid capture_function() {
    return extension_function("_capture");
}

const StoredTrigger* find_capture_trigger(Oid table, int32 id, int branch,
                                          const Membership* membership, char firing) {
    if (membership != nullptr) {
        const StoredTrigger* shared = find_shared_trigger(table, membership->log.key(), firing);
        if (shared != nullptr || table == membership->trigger->table ||
            get_rel_relispartition(table))
            return shared;
    }
    return find_trigger(table, id, branch, for_rows, firing);
}

void check_capture_privileges(const ViewQuery& view_query) {
    for (const Branch* branch : each<Branch>(view_query.sources)) {
        for (AclMode mode : {ACL_SELECT, ACL_TRIGGER}) {
            if (pg_class_aclcheck(branch->table, GetUserId(), mode) != ACLCHECK_OK)
                ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                        errmsg("permission denied for table %s", get_rel_name(branch->table)),
                        errdetail("A materialized view needs the SELECT and TRIGGER privileges on "
                                  "its sources."));
        }
    }
}

bool lacks_capture_triggers(const Matview& view, const ViewQuery& view_query) {
    for (int number = 0; number < list_length(view_query.sources); number++) {
        if (tables_lacking_triggers(view, view_query, number) != NIL)
            return true;
    }
    return false;
}

void create_capture_triggers(const Matview& view, const ViewQuery& view_query, Oid top) {
    const List* wanted = OidIsValid(top) ? tables_of({top, true, NIL, nullptr}) : NIL;
    for (int number = 0; number < list_length(view_query.sources); number++) {
        const Oid source = view_query.branch(number).table;
        const List* tables = tables_lacking_triggers(view, view_query, number);
        if (wanted != NIL)
            tables = list_difference_oid(tables, list_difference_oid(tables, wanted));
        const bool shares = shares_logs(view) && !has_own_row_trigger(view, source, number);
        if (shares && tables != NIL && is_hypertable(source))
            tables = list_make1_oid(source);
        for (int i = 0; i < list_length(tables); i++) {
            const Oid table = list_nth_oid(tables, i);
            if (table == source && shares) {
                share_log(view, view_query, number, false);
                continue;
            }
            create_own_trigger(view, table, number, for_rows);
            if (table == source)
                create_own_trigger(view, table, number, for_truncate);
        }
    }
}

void choose_shared_logs_again(const Matview& view, const ViewQuery& view_query) {
    for (int number = 0; number < list_length(view_query.sources); number++) {
        if (find_reader(view.id, view_query.branch(number).table, number) != nullptr)
            share_log(view, view_query, number, true);
    }
}

// The table is locked before its triggers are read again, so the last to leave a log knows it.
void drop_capture_triggers(int32 id) {
    List* keys = NIL;
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_calling(capture_function()))) {
        if (trigger->is_clone || view_of(*trigger) != id)
            continue;
        drop_object(TriggerRelationId, trigger->oid);
        if (list_length(trigger->arguments) > 2)
            keys = lappend(keys, lthird(trigger->arguments));
    }
    drop_unread_logs();
    for (const char* key : each<char>(keys))
        drop_log_if_unread(key);
}

List* views_reading(Oid table) {
    List* ids = NIL;
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (const int32 id = view_of(*trigger))
            ids = list_append_unique_int(ids, id);
    }
    List* views = NIL;
    for (int i = 0; i < list_length(ids); i++) {
        if (Matview* view = find_matview_by_id(list_nth_int(ids, i)))
            views = lappend(views, view);
    }
    return views;
}

}  // namespace rowmatch::views

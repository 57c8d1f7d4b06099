#include "views/capture/trigger.h"

#include "views/access/role.h"
#include "views/capture/sources.h"
#include "views/catalog/extension.h"

extern "C" {
#include "commands/trigger.h"
}

namespace rowmatch::views {
namespace {

constexpr int16 for_rows = TRIGGER_TYPE_ROW | TRIGGER_TYPE_AFTER | TRIGGER_TYPE_INSERT |
                           TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE;
constexpr int16 for_truncate = TRIGGER_TYPE_BEFORE | TRIGGER_TYPE_TRUNCATE;

Oid capture_function() {
    return extension_function("_capture");
}

// 0 if it is no capture trigger.
int32 view_of(const StoredTrigger& trigger) {
    return list_length(trigger.arguments) == 2 && trigger.function == capture_function()
               ? atoi(static_cast<char*>(linitial(trigger.arguments)))
               : 0;
}

const StoredTrigger* find_trigger(Oid table, int32 id, int branch, int16 type) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (trigger->type == type && trigger->firing == TRIGGER_FIRES_ALWAYS &&
            !trigger->is_restricted && view_of(*trigger) == id &&
            atoi(static_cast<char*>(lsecond(trigger->arguments))) == branch)
            return trigger;
    }
    return nullptr;
}

// A partition gets its row trigger from its parent, and an inheritance child does not.
List* tables_lacking_triggers(const Matview& view, const Branch& branch, int number) {
    List* lacking = NIL;
    const List* tables = tables_of(branch);
    for (int i = 0; i < list_length(tables); i++) {
        const Oid table = list_nth_oid(tables, i);
        if (get_rel_relkind(table) != RELKIND_FOREIGN_TABLE &&
            find_capture_trigger(table, view.id, number) == nullptr)
            lacking = list_append_unique_oid(lacking,
                                             get_rel_relispartition(table) ? branch.table : table);
    }
    return find_trigger(branch.table, view.id, number, for_truncate) != nullptr
               ? lacking
               : list_append_unique_oid(lacking, branch.table);
}

}  // namespace

const StoredTrigger* find_capture_trigger(Oid table, int32 id, int branch) {
    return find_trigger(table, id, branch, for_rows);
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
        if (tables_lacking_triggers(view, view_query.branch(number), number) != NIL)
            return true;
    }
    return false;
}

// As the extension's owner, since the view's needs no privilege on a table's partitions.
void create_capture_triggers(const Matview& view, const ViewQuery& view_query, Oid top) {
    const List* wanted = OidIsValid(top) ? tables_of({top, true, NIL, nullptr}) : NIL;
    as_role(extension_owner(), [&] {
        for (int number = 0; number < list_length(view_query.sources); number++) {
            const Branch& branch = view_query.branch(number);
            List* arguments = list_make2(psprintf("%d", view.id), psprintf("%d", number));
            const char* name = psprintf("rowmatch_%d_%d", view.id, number);
            const List* tables = tables_lacking_triggers(view, branch, number);
            if (wanted != NIL)
                tables = list_difference_oid(tables, list_difference_oid(tables, wanted));
            for (int i = 0; i < list_length(tables); i++)
                create_trigger(list_nth_oid(tables, i), name, capture_function(), arguments,
                               for_rows);
            if (list_member_oid(tables, branch.table))
                create_trigger(branch.table, psprintf("%s_truncate", name), capture_function(),
                               arguments, for_truncate);
        }
    });
}

void drop_capture_triggers(int32 id) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_calling(capture_function()))) {
        if (!trigger->is_clone && view_of(*trigger) == id)
            drop_object(TriggerRelationId, trigger->oid);
    }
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

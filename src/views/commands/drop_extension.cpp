// A view's parts depend on the extension, so that dropping it takes them too. A dump leaves those
// dependencies out, and the trigger that follows a DROP goes with the extension. So this event
// trigger records them again just before a DROP EXTENSION.
#include "views/access/table.h"
#include "views/catalog/matview.h"

extern "C" {
#include "catalog/dependency.h"
#include "catalog/pg_extension.h"
#include "commands/event_trigger.h"
#include "commands/extension.h"
}

namespace rowmatch::views {
namespace {

bool drops_this_extension(Node* statement) {
    return IsA(statement, DropStmt) &&
           castNode(DropStmt, statement)->removeType == OBJECT_EXTENSION &&
           list_member(castNode(DropStmt, statement)->objects, makeString(pstrdup("rowmatch")));
}

void tie_parts_to_extension(int32 id) {
    const ObjectAddress extension{ExtensionRelationId, get_extension_oid("rowmatch", false), 0};
    for (Part part : all_parts) {
        const ObjectAddress relation{RelationRelationId, find_part(id, part), 0};
        if (!OidIsValid(relation.objectId))
            continue;
        LockRelationOid(relation.objectId, AccessShareLock);
        if (find_part(id, part) == relation.objectId)
            recordDependencyOn(&relation, &extension, DEPENDENCY_AUTO);
    }
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_before_drop_extension) {
    if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("event trigger function was not called by an event trigger"));
    // The server refuses anyone but the owner, after this.
    if (!drops_this_extension(castNode(EventTriggerData, fcinfo->context)->parsetree) ||
        !has_privs_of_role(GetUserId(), extension_owner()))
        PG_RETURN_VOID();

    Table catalog(catalog_oid(), AccessShareLock);
    catalog.scan([](TupleTableSlot* row) {
        tie_parts_to_extension(DatumGetInt32(column_of(row, 0).datum));
        return true;
    });
    catalog.close();
    PG_RETURN_VOID();
}

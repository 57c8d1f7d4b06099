// The functions of the event triggers.
#include "views/catalog/extension.h"
#include "views/lifecycle/column_changes.h"
#include "views/lifecycle/ddl.h"
#include "views/lifecycle/migrate.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "commands/event_trigger.h"
}

namespace rowmatch::views {
namespace {

Node* statement_of(FunctionCallInfo fcinfo) {
    if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("event trigger function was not called by an event trigger"));
    return castNode(EventTriggerData, fcinfo->context)->parsetree;
}

bool drops_this_extension(Node* statement) {
    return IsA(statement, DropStmt) &&
           castNode(DropStmt, statement)->removeType == OBJECT_EXTENSION &&
           list_member(castNode(DropStmt, statement)->objects, makeString(pstrdup("rowmatch")));
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_before_table_command) {
    before_table_command(statement_of(fcinfo));
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_after_alter) {
    follow_column_changes(statement_of(fcinfo));
    after_alter_table(statement_of(fcinfo));
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_after_create) {
    Node* statement = statement_of(fcinfo);
    if (IsA(statement, CreateTrigStmt))
        after_create_trigger(*castNode(CreateTrigStmt, statement));
    else if (IsA(statement, CreateStmt))
        after_create_table(*castNode(CreateStmt, statement));
    else if (IsA(statement, ViewStmt) && castNode(ViewStmt, statement)->replace)
        wake_worker_at_commit();
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_after_drop) {
    statement_of(fcinfo);
    after_drop();
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_before_drop_extension) {
    // The server refuses anyone but the owner, after this.
    if (drops_this_extension(statement_of(fcinfo)) &&
        has_privs_of_role(GetUserId(), extension_owner()))
        tie_format_1_to_extension();
    PG_RETURN_VOID();
}

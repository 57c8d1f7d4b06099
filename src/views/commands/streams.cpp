// rowmatch.declare_stream and rowmatch.stream_kind
#include "pg/lower/lower.h"
#include "views/access/role.h"
#include "views/capture/trigger.h"
#include "views/catalog/stream_kind.h"
#include "views/commands/arguments.h"

extern "C" {
#include "catalog/dependency.h"
#include "catalog/pg_trigger.h"
#include "commands/trigger.h"
#include "tcop/utility.h"
}

namespace rowmatch::views {
namespace {

void check_declarable(Oid table) {
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(table));
    if (!HeapTupleIsValid(tuple))
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("relation with OID %u does not exist", table));
    const FormData_pg_class form = *reinterpret_cast<Form_pg_class>(GETSTRUCT(tuple));
    ReleaseSysCache(tuple);

    const char* name = NameStr(form.relname);
    if (!has_privs_of_role(GetUserId(), form.relowner))
        aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, name);
    if (form.relkind != RELKIND_RELATION && form.relkind != RELKIND_PARTITIONED_TABLE)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is not a table", name));
    if (find_matview(table) != nullptr)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("cannot declare the stream kind of materialized view \"%s\"", name),
                errdetail("A view's kind follows from what it emits."));
}

void check_readers(Oid table, StreamKind kind) {
    for (const Matview* view : each<Matview>(views_reading(table))) {
        if (table_kind(view->table) == StreamKind::append_only && kind != StreamKind::append_only)
            ereport(
                ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
                errmsg("cannot change the stream kind of table \"%s\"", get_rel_name(table)),
                errdetail("Materialized view \"%s\" needs it to be append-only.", view->name()));
    }
}

void declare(Oid table, StreamKind kind) {
    check_declarable(table);  // so that a stranger cannot queue for the lock
    LockRelationOid(table, ShareRowExclusiveLock);
    check_declarable(table);
    StreamKind before{};
    const ObjectAddress old{TriggerRelationId, declaration_of(table, &before), 0};
    if (before == kind)
        return;
    check_readers(table, kind);
    if (OidIsValid(old.objectId)) {
        performDeletion(&old, DROP_RESTRICT, 0);
        CommandCounterIncrement();
    }
    if (kind == StreamKind::retract)
        return;

    const char* name = qualified_name(table);
    run_statement(
        psprintf("CREATE TRIGGER rowmatch_stream BEFORE UPDATE ON %s FOR EACH ROW "
                 "EXECUTE FUNCTION rowmatch._stream('%s')",
                 name, name_of(kind)));
    run_statement(psprintf("ALTER TABLE %s ENABLE ALWAYS TRIGGER rowmatch_stream", name));
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_declare_stream) {
    PreventCommandIfReadOnly("rowmatch.declare_stream");
    require_all_arguments(fcinfo, "rowmatch.declare_stream");
    declare(PG_GETARG_OID(0), stream_kind_named(text_to_cstring(PG_GETARG_TEXT_PP(1))));
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_stream_kind) {
    const Query* query = rowmatch::analyze_query(text_to_cstring(PG_GETARG_TEXT_PP(0)));
    PG_RETURN_TEXT_P(cstring_to_text(name_of(input_kind(query))));
}

ROWMATCH_FUNCTION(rowmatch_stream) {
    const auto* data = reinterpret_cast<TriggerData*>(fcinfo->context);
    if (!CALLED_AS_TRIGGER(fcinfo) || data->tg_trigger->tgnargs != 1 ||
        !TRIGGER_FIRED_BY_UPDATE(data->tg_event))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("stream trigger must be fired for UPDATE, with one argument"));
    if (stream_kind_named(data->tg_trigger->tgargs[0]) == StreamKind::append_only)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("cannot update append-only table \"%s\"",
                       RelationGetRelationName(data->tg_relation)),
                errhint("Insert a new row, or declare the table \"retract\" with "
                        "rowmatch.declare_stream."));
    return PointerGetDatum(data->tg_newtuple);
}

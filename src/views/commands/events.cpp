// The event triggers that follow a DROP and an ALTER TABLE.
#include "views/access/role.h"
#include "views/final/final_view.h"
#include "views/lifecycle/storage.h"
#include "views/output/view_writer.h"

extern "C" {
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "commands/event_trigger.h"
#include "executor/spi.h"
}

namespace rowmatch::views {
namespace {

// Calls `visit` with the first column of each row, which is an integer or an oid.
template <class Visit>
void for_each_id(FunctionCallInfo fcinfo, const char* sql, Visit visit) {
    if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("event trigger function was not called by an event trigger"));
    SPI_connect();
    with_settings([&] {
        set_setting("search_path", "pg_catalog, pg_temp");
        if (SPI_execute(sql, false, 0) != SPI_OK_SELECT)
            elog(ERROR, "could not run \"%s\"", sql);
    });
    const SPITupleTable* rows = SPI_tuptable;
    for (uint64 i = 0; i < rows->numvals; i++) {
        bool null = false;
        visit(SPI_getbinval(rows->vals[i], rows->tupdesc, 1, &null));
    }
    SPI_finish();
}

// A DROP ... CASCADE of something that the query needs has taken the definition.
void drop_orphan(const Matview& view) {
    ereport(NOTICE, errmsg("drop cascades to materialized view \"%s\"", view.name()));
    const ObjectAddress table{RelationRelationId, view.table, 0};
    performDeletion(&table, DROP_CASCADE, 0);
    CommandCounterIncrement();
}

// Returns whether it dropped a table, which can orphan more views.
bool follow_drops(FunctionCallInfo fcinfo) {
    for_each_id(fcinfo,
                "SELECT objid FROM pg_event_trigger_dropped_objects() "
                "WHERE classid = 'pg_class'::regclass AND objsubid = 0 AND object_type = 'table'",
                [](Datum table) {
                    if (const Matview* view = find_matview(DatumGetObjectId(table)))
                        drop_matview(*view);
                });
    bool again = false;
    for_each_id(fcinfo,
                "SELECT substr(object_name, 12)::int FROM pg_event_trigger_dropped_objects() "
                "WHERE object_type = 'view' AND schema_name = 'rowmatch' AND NOT original "
                "AND object_name ~ '^definition_[0-9]{1,9}$'",
                [&](Datum id) {
                    const Matview* view = find_matview_by_id(DatumGetInt32(id));
                    if (view != nullptr && view->name() != nullptr) {
                        drop_orphan(*view);
                        drop_matview(*view);
                        again = true;
                    }
                });
    return again;
}

void check_if_matview(Oid table) {
    if (const Matview* view = find_matview(table))
        check_contents_layout(*view);
}

void follow_command(const RangeVar* target, const AlterTableCmd& command) {
    if (command.subtype == AT_AttachPartition) {
        const Oid partition =
            RangeVarGetRelid(castNode(PartitionCmd, command.def)->name, AccessShareLock, true);
        if (OidIsValid(partition)) {
            check_if_matview(partition);
            warn_of_attached_rows(partition);
        }
    } else if (command.subtype == AT_EnableTrig || command.subtype == AT_EnableTrigAll ||
               command.subtype == AT_EnableTrigUser) {
        if (const Oid table = RangeVarGetRelid(target, AccessShareLock, true))
            make_triggers_fire_always(table, target->inh);
    }
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_after_drop) {
    while (follow_drops(fcinfo))
        CHECK_FOR_INTERRUPTS();
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_after_alter) {
    for_each_id(fcinfo,
                "SELECT objid FROM pg_event_trigger_ddl_commands() "
                "WHERE classid = 'pg_class'::regclass",
                [](Datum table) { check_if_matview(DatumGetObjectId(table)); });
    Node* statement = castNode(EventTriggerData, fcinfo->context)->parsetree;
    if (IsA(statement, AlterTableStmt)) {
        const auto* alter = castNode(AlterTableStmt, statement);
        for (const AlterTableCmd* command : each<AlterTableCmd>(alter->cmds))
            follow_command(alter->relation, *command);
    }
    PG_RETURN_VOID();
}

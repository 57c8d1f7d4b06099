#include "views/lifecycle/ddl.h"

#include "views/access/attempt.h"
#include "views/access/stored_query.h"
#include "views/capture/capture.h"
#include "views/capture/hypertable.h"
#include "views/capture/sharing.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"
#include "views/catalog/format_1.h"
#include "views/final/final_view.h"
#include "views/lifecycle/column_changes.h"
#include "views/lifecycle/dependencies.h"
#include "views/lifecycle/migrate.h"
#include "views/lifecycle/streams.h"
#include "views/output/consumers.h"

extern "C" {
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "commands/trigger.h"
#include "executor/spi.h"
}

namespace rowmatch::views {
namespace {

// Calls `visit` with the first column of each row, which is an integer, an oid or a key.
template <class Visit>
void for_each_id(const char* sql, Visit visit) {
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

// Null unless it is one. The statement itself reports a name that is wrong.
const Matview* matview_named(const RangeVar* name) {
    const Oid table = RangeVarGetRelid(name, NoLock, true);
    return OidIsValid(table) ? find_matview(table) : nullptr;
}

// pg_upgrade, unlike a restore, fires no event trigger.
void tie_if_owned(const Matview* view) {
    if (view != nullptr && !is_tied(*view) && has_privs_of_role(GetUserId(), view->owner))
        tie_together(*view);
}

// A DROP ... CASCADE of something that the query needs has taken the definition. Returns whether
// this took a table in turn, which can orphan more views.
bool follow_definition(int32 id) {
    const Matview* view = find_matview_by_id(id);
    if (view != nullptr && !view->is_format_1 && !OidIsValid(find_side_relation(*view, "options")))
        return false;
    if (view != nullptr) {
        ereport(NOTICE, errmsg("drop cascades to materialized view \"%s\"", view->name()));
        const ObjectAddress table{RelationRelationId, view->table, 0};
        performDeletion(&table, DROP_CASCADE, 0);
        CommandCounterIncrement();
    }
    if (view != nullptr && view->is_format_1)
        drop_format_1_remains(id);
    else
        drop_remains(id, true);
    return view != nullptr;
}

bool follow_drops() {
    for_each_id("SELECT objid FROM pg_event_trigger_dropped_objects() WHERE object_type = 'table'",
                [](Datum table) {
                    if (const int32 id = format_1::id_of_table(DatumGetObjectId(table)))
                        drop_format_1_remains(id);
                });
    bool again = false;
    for_each_id(
        "SELECT substr(object_name, 12)::int FROM pg_event_trigger_dropped_objects() "
        "WHERE object_type = 'view' AND schema_name IN ('rowmatch', 'rowmatch_state') "
        "AND NOT original AND object_name ~ '^definition_[0-9]{1,9}$'",
        [&](Datum id) { again |= follow_definition(DatumGetInt32(id)); });
    // A guard that went with its table tells of a view that had no definition, or no tie to it.
    for_each_id(
        "SELECT substr(address_names[3], 16)::int FROM pg_event_trigger_dropped_objects() "
        "WHERE object_type = 'trigger' AND NOT original AND NOT normal "
        "AND address_names[3] ~ '^rowmatch_guard_[0-9]{1,9}$'",
        [](Datum id) {
            if (find_matview_by_id(DatumGetInt32(id)) == nullptr)
                drop_remains(DatumGetInt32(id), false);
        });
    for_each_id(
        "SELECT DISTINCT substr(address_names[3], 17) FROM pg_event_trigger_dropped_objects() "
        "WHERE object_type = 'trigger' AND NOT original "
        "AND address_names[3] ~ '^rowmatch_shared_[0-9]+_[0-9]+$'",
        [](Datum key) { drop_log_if_unread(TextDatumGetCString(key)); });
    return again;
}

void follow_if_matview(Oid table) {
    const Matview* view = find_matview(table);
    if (view == nullptr)
        return;
    follow_owner(*view);
    if (const Query* definition = stored_query(find_side_relation(*view, "definition")))
        check_contents_layout(*view, definition);
}

// The extension's triggers must fire for replication too. ENABLE TRIGGER ALL, the usual sequel to
// DISABLE TRIGGER ALL, makes them ordinary ones; this undoes that.
void make_triggers_fire_always(Oid table, bool in_partitions) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (trigger->firing == TRIGGER_FIRES_ON_ORIGIN &&
            get_func_namespace(trigger->function) == extension_schema())
            run_statement(psprintf("ALTER TABLE %s %s ENABLE ALWAYS TRIGGER %s",
                                   in_partitions ? "" : "ONLY", qualified_name(table),
                                   quote_identifier(trigger->name)));
    }
}

void prepare_command(const RangeVar* target, const AlterTableCmd& command) {
    if (command.subtype == AT_AttachPartition)
        prepare_to_attach(
            RangeVarGetRelid(target, NoLock, true),
            RangeVarGetRelid(castNode(PartitionCmd, command.def)->name, NoLock, true));
    else
        check_column_change(target, command);
}

// The table is empty if a restore of its rows is about to follow.
void warn_if_unguarded(const Matview* view) {
    if (view == nullptr || view->is_format_1 || find_guard(*view) != nullptr)
        return;
    bool has_consumers = false;
    with_latest_snapshot([&] {
        attempt([&] { has_consumers = has_rows(view->table) && read_consumers(*view) != NIL; });
    });
    if (has_consumers)
        ereport(WARNING,
                errmsg("consumers will not hear of direct changes to materialized view \"%s\"",
                       view->name()),
                errdetail("After such a change, their records no longer add up to the view."),
                errhint("If you make one, refresh the view, and then have each consumer "
                        "unsubscribe and subscribe again."));
}

// Final views take in the rows that the table brings along, and any other sees a new leaf.
void follow_new_member(Oid table) {
    const List* tables = find_all_inheritors(table, AccessShareLock, nullptr);
    with_latest_snapshot([&] {
        for (int i = 0; i < list_length(tables); i++)
            capture_present_rows(list_nth_oid(tables, i), tables);
    });
}

// A damaged view must not stand in the way; it will report that the child is not captured. A
// hypertable passes its triggers on by itself.
void follow_new_child(const RangeVar* parent_name, Oid child) {
    const Oid parent = RangeVarGetRelid(parent_name, AccessShareLock, true);
    if (!OidIsValid(parent) || !OidIsValid(child) || is_hypertable(parent))
        return;
    inherit_declaration(parent, child);
    for (const Matview* view : each<Matview>(views_reading(parent))) {
        attempt([&] {
            const ViewQuery& view_query = query_of(*view);
            as_role(view->owner, [&] { check_capture_privileges(view_query); });
            create_capture_triggers(*view, view_query, child);
        });
    }
}

void follow_command(const RangeVar* target, const AlterTableCmd& command) {
    if (command.subtype == AT_AttachPartition) {
        const Oid partition =
            RangeVarGetRelid(castNode(PartitionCmd, command.def)->name, AccessShareLock, true);
        if (OidIsValid(partition)) {
            follow_if_matview(partition);
            follow_new_member(partition);
        }
    } else if (command.subtype == AT_AddInherit) {
        if (const Oid child = RangeVarGetRelid(target, AccessShareLock, true)) {
            follow_new_child(castNode(RangeVar, command.def), child);
            follow_new_member(child);
        }
    } else if (command.subtype == AT_EnableTrig || command.subtype == AT_EnableTrigAll ||
               command.subtype == AT_EnableTrigUser) {
        if (const Oid table = RangeVarGetRelid(target, AccessShareLock, true))
            make_triggers_fire_always(table, target->inh);
        format_1::dump_records_if_any();
    } else if (command.subtype == AT_DisableTrig || command.subtype == AT_DisableTrigAll ||
               command.subtype == AT_DisableTrigUser) {
        warn_if_unguarded(matview_named(target));
    }
}

}  // namespace

void before_table_command(Node* statement) {
    if (IsA(statement, AlterTableStmt)) {
        const auto* alter = castNode(AlterTableStmt, statement);
        tie_if_owned(matview_named(alter->relation));
        for (const AlterTableCmd* command : each<AlterTableCmd>(alter->cmds))
            prepare_command(alter->relation, *command);
    } else if (IsA(statement, DropStmt)) {
        for (List* name : each<List>(castNode(DropStmt, statement)->objects))
            tie_if_owned(matview_named(makeRangeVarFromNameList(name)));
    }
}

void after_alter_table(Node* statement) {
    for_each_id(
        "SELECT objid FROM pg_event_trigger_ddl_commands() WHERE classid = 'pg_class'::regclass",
        [](Datum table) { follow_if_matview(DatumGetObjectId(table)); });
    if (IsA(statement, AlterTableStmt)) {
        const auto* alter = castNode(AlterTableStmt, statement);
        for (const AlterTableCmd* command : each<AlterTableCmd>(alter->cmds))
            follow_command(alter->relation, *command);
    } else if (IsA(statement, RenameStmt) &&
               castNode(RenameStmt, statement)->renameType == OBJECT_COLUMN) {
        const auto* rename = castNode(RenameStmt, statement);
        if (const Oid table = RangeVarGetRelid(rename->relation, AccessShareLock, true))
            follow_renamed_column(table, rename->subname, rename->newname);
    }
}

void after_create_table(const CreateStmt& statement) {
    for (const RangeVar* parent :
         each<RangeVar>(statement.partbound ? NIL : statement.inhRelations))
        follow_new_child(parent, RangeVarGetRelid(statement.relation, AccessShareLock, true));
}

// A restore has made a view's guard, and so the view. It grants privileges only afterwards, so any
// that the side relations have are the defaults of this database.
void after_create_trigger(const CreateTrigStmt& statement) {
    if (const Oid table = RangeVarGetRelid(statement.relation, NoLock, true);
        key_of_shared_log(table) != nullptr &&
        strcmp(strVal(llast(statement.funcname)), "_guard_side_table") == 0)
        as_role(owner_of(table), [&] { revoke_from_others(table); });
    if (strcmp(strVal(llast(statement.funcname)), "_guard") != 0)
        return;
    announce_options_changed();
    format_1::dump_records_if_any();
    const Matview* view = matview_named(statement.relation);
    if (view == nullptr || view->is_format_1 || is_tied(*view))
        return;
    tie_together(*view);
    as_role(view->owner, [&] {
        for (const char* name : side_relation_names)
            revoke_from_others(find_side_relation(*view, name));
    });
}

void after_drop() {
    while (follow_drops())
        CHECK_FOR_INTERRUPTS();
}

}  // namespace rowmatch::views

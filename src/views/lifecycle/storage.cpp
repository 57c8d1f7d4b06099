// Parts depend on the view's table, so that one DROP can take a view and its source together. A
// dump leaves such dependencies out, so drop_matview, which an event trigger calls, finds the
// parts by name.
#include "views/lifecycle/storage.h"

#include "views/access/role.h"
#include "views/capture/log.h"
#include "views/capture/trigger.h"
#include "views/output/changelog.h"
#include "views/output/failures.h"
#include "views/output/view_writer.h"
#include "views/updates/rebuild/progress.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "catalog/dependency.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_trigger.h"
#include "catalog/toasting.h"
#include "commands/extension.h"
#include "commands/tablecmds.h"
#include "commands/trigger.h"
#include "commands/view.h"
#include "utils/fmgroids.h"
}

namespace rowmatch::views {
namespace {

void depend(Oid catalog, Oid object, Oid on_catalog, Oid on_object, DependencyType type) {
    const ObjectAddress dependent{catalog, object, 0};
    const ObjectAddress referenced{on_catalog, on_object, 0};
    recordDependencyOn(&dependent, &referenced, type);
}

Oid define_relation(RangeVar* name, char kind, List* columns, List* options) {
    CreateStmt* statement = makeNode(CreateStmt);
    statement->relation = name;
    statement->tableElts = columns;
    statement->options = options;
    if (kind == RELKIND_RELATION)
        statement->accessMethod = pstrdup("heap");
    const Oid oid = DefineRelation(statement, kind, InvalidOid, nullptr, nullptr).objectId;
    CommandCounterIncrement();
    if (kind == RELKIND_RELATION)
        NewRelationCreateToastTable(oid, 0);
    return oid;
}

Oid define_part(const Matview& view, Part part, char kind, List* columns, List* options = NIL) {
    RangeVar* name = makeRangeVar(pstrdup("rowmatch"), part_name(view.id, part), -1);
    const Oid oid = define_relation(name, kind, columns, options);
    depend(RelationRelationId, oid, ExtensionRelationId, get_extension_oid("rowmatch", false),
           DEPENDENCY_AUTO);
    // DROP locks the dependents before it waits for the source's writers, and they need the log in
    // order to commit.
    if (part != Part::log)
        depend(RelationRelationId, oid, RelationRelationId, view.table, DEPENDENCY_AUTO);
    return oid;
}

// Row security keeps the rows private whatever default privileges there are, and lets the right
// to read follow the view to a new owner.
void create_side_table(const Matview& view, Part part, List* columns, bool owner_reads) {
    define_part(view, part, RELKIND_RELATION, columns);
    const char* name = part_name(view.id, part);
    run_statement(psprintf("ALTER TABLE rowmatch.%s ENABLE ROW LEVEL SECURITY", name));
    if (!owner_reads)
        return;
    run_statement(
        psprintf("CREATE POLICY owner ON rowmatch.%s FOR SELECT "
                 "USING ((SELECT rowmatch._owns(%d)))",
                 name, view.id));
    run_statement(psprintf("GRANT SELECT ON rowmatch.%s TO PUBLIC", name));
}

Oid create_trigger(Oid table, const char* name, const char* function, List* arguments, bool row,
                   int16 timing, int16 events, char firing) {
    CreateTrigStmt* statement = makeNode(CreateTrigStmt);
    statement->trigname = pstrdup(name);
    statement->relation =
        makeRangeVar(get_namespace_name(get_rel_namespace(table)), get_rel_name(table), -1);
    statement->funcname =
        list_make2(makeString(pstrdup("rowmatch")), makeString(pstrdup(function)));
    statement->args = arguments;
    statement->row = row;
    statement->timing = timing;
    statement->events = events;
    const Oid oid =
        CreateTriggerFiringOn(statement, nullptr, table, InvalidOid, InvalidOid, InvalidOid,
                              InvalidOid, InvalidOid, nullptr, false, false, firing)
            .objectId;
    CommandCounterIncrement();
    return oid;
}

void create_capture(const Matview& view, Oid table, int branch) {
    constexpr int16 writes = TRIGGER_TYPE_INSERT | TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE;
    List* arguments =
        list_make2(makeString(psprintf("%d", view.id)), makeString(psprintf("%d", branch)));
    const char* name = psprintf("rowmatch_%d_%d", view.id, branch);
    for (Oid trigger :
         {create_trigger(table, name, "_capture", arguments, true, TRIGGER_TYPE_AFTER, writes,
                         TRIGGER_FIRES_ALWAYS),
          create_trigger(table, psprintf("%s_truncate", name), "_capture", arguments, false,
                         TRIGGER_TYPE_BEFORE, TRIGGER_TYPE_TRUNCATE, TRIGGER_FIRES_ALWAYS)})
        depend(TriggerRelationId, trigger, RelationRelationId, view.table, DEPENDENCY_AUTO);
}

void drop_object(Oid catalog, Oid oid) {
    const ObjectAddress object{catalog, oid, 0};
    performDeletion(&object, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
    CommandCounterIncrement();
}

void drop_capture(const Matview& view) {
    ScanKeyData key;
    ScanKeyInit(&key, Anum_pg_trigger_tgfoid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(capture_function()));
    Relation catalog = table_open(TriggerRelationId, AccessShareLock);
    SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, nullptr, 1, &key);
    List* triggers = NIL;
    while (HeapTuple tuple = systable_getnext(scan)) {
        const auto* trigger = reinterpret_cast<Form_pg_trigger>(GETSTRUCT(tuple));
        if (!OidIsValid(trigger->tgparentid) && captures_for(catalog, tuple, view.id))
            triggers = lappend_oid(triggers, trigger->oid);
    }
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
    for (int i = 0; i < list_length(triggers); i++)
        drop_object(TriggerRelationId, list_nth_oid(triggers, i));
}

}  // namespace

Oid create_contents(RangeVar* name, const Query* query) {
    return define_relation(name, RELKIND_RELATION, content_columns(query), NIL);
}

void add_primary_key(const Matview& view) {
    as_role(view.owner(), [&] {
        run_statement(psprintf("ALTER TABLE %s ADD PRIMARY KEY (_partition, _match)",
                               qualified_name(view.table)));
    });
}

Oid create_definition(const Matview& view, const Query* query) {
    List* columns = content_columns(query);
    columns = list_truncate(columns, list_length(columns) - row_key_columns);
    List* options = list_make1(makeDefElem(pstrdup("security_invoker"), nullptr, -1));
    Oid oid = InvalidOid;
    as_role(extension_owner(), [&] {
        oid = define_part(view, Part::definition, RELKIND_VIEW, columns, options);
        StoreViewQuery(oid, copyObject(query), false);
    });
    CommandCounterIncrement();
    return oid;
}

void create_side_tables(const Matview& view, const ViewQuery& view_query) {
    const Query* query = stored_query(part_oid(view, Part::definition));
    as_role(extension_owner(), [&] {
        create_side_table(view, Part::log, log_columns(view_query), false);
        create_side_table(view, Part::segments, Segment::columns(view_query), false);
        create_side_table(view, Part::failures, Failure::columns(view_query), false);
        create_side_table(view, Part::staging, add_row_key_columns(NIL), true);
        create_side_table(view, Part::pending, content_columns(query), true);
        create_side_table(view, Part::progress, LoadProgress::columns(view_query), true);
        run_statement(segment_index_statement(view.id, view_query));
        run_statement(psprintf("ALTER TABLE rowmatch.%s ADD PRIMARY KEY (vnode)",
                               part_name(view.id, Part::progress)));
    });
}

void create_changelog(const Matview& view) {
    const Query* query = stored_query(part_oid(view, Part::definition));
    as_role(extension_owner(), [&] {
        create_side_table(view, Part::changelog, record_columns(content_columns(query)), false);
        create_side_table(view, Part::consumers, Consumer::columns(), false);
        run_statement(psprintf("ALTER TABLE rowmatch.%s ADD PRIMARY KEY (seq)",
                               part_name(view.id, Part::changelog)));
        run_statement(psprintf("ALTER TABLE rowmatch.%s ADD PRIMARY KEY (consumer)",
                               part_name(view.id, Part::consumers)));
    });
}

void create_private_table(const Matview& view, Part part, List* columns) {
    as_role(extension_owner(), [&] { create_side_table(view, part, columns, false); });
}

void create_triggers(const Matview& view, const ViewQuery& view_query) {
    as_role(extension_owner(), [&] {
        // RefreshContext, like logical replication, fires no statement trigger.
        create_trigger(
            view.table, "rowmatch_guard", "_guard", NIL, false, TRIGGER_TYPE_BEFORE,
            TRIGGER_TYPE_INSERT | TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE | TRIGGER_TYPE_TRUNCATE,
            TRIGGER_FIRES_ALWAYS);
        if (!view.incremental)
            return;
        int number = 0;
        for (const Branch* branch : each<Branch>(view_query.branches)) {
            create_capture(view, branch->table, number++);
            depend(RelationRelationId, view.table, RelationRelationId, branch->table,
                   DEPENDENCY_NORMAL);
        }
    });
}

void make_triggers_fire_always(Oid table, bool in_partitions) {
    for (const Trigger* trigger : each<Trigger>(triggers_of(table))) {
        if (trigger->tgenabled == TRIGGER_FIRES_ON_ORIGIN &&
            get_func_namespace(trigger->tgfoid) == schema_oid())
            run_statement(psprintf("ALTER TABLE %s %s ENABLE ALWAYS TRIGGER %s",
                                   in_partitions ? "" : "ONLY", qualified_name(table),
                                   quote_identifier(trigger->tgname)));
    }
}

void drop_matview(const Matview& view) {
    drop_capture(view);
    for (Part part : all_parts) {
        if (const Oid oid = find_part(view.id, part))
            drop_object(RelationRelationId, oid);
    }
    remove_background_view(view);
    delete_matview(view);
}

}  // namespace rowmatch::views

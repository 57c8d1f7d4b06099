#include "views/access/objects.h"

#include "views/access/role.h"
#include "views/access/values.h"

extern "C" {
#include "catalog/pg_db_role_setting.h"
#include "catalog/pg_proc.h"
#include "catalog/toasting.h"
#include "commands/tablecmds.h"
#include "commands/trigger.h"
#include "commands/view.h"
#include "utils/ruleutils.h"
}

namespace rowmatch::views {
namespace {

template <class Result, class Read>
Result read_class(Oid relation, Read read) {
    HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
    if (!HeapTupleIsValid(row))
        return {};
    const Result result = read(row);
    ReleaseSysCache(row);
    return result;
}

Oid define_relation(RangeVar* name, char kind, List* columns) {
    CreateStmt* statement = makeNode(CreateStmt);
    statement->relation = name;
    statement->tableElts = copyObject(columns);
    if (kind == RELKIND_RELATION)
        statement->accessMethod = pstrdup("heap");
    const Oid oid = DefineRelation(statement, kind, InvalidOid, nullptr, nullptr).objectId;
    CommandCounterIncrement();
    return oid;
}

List* add_words(List* words, const char* argument) {
    char* rest = pstrdup(argument);
    while (char* word = strsep(&rest, " "))
        words = lappend(words, word);
    return words;
}

StoredTrigger* read_trigger(HeapTuple row, Relation catalog) {
    const auto* form = reinterpret_cast<Form_pg_trigger>(GETSTRUCT(row));
    bool null = false;
    const char* argument = VARDATA_ANY(DatumGetByteaPP(
        heap_getattr(row, Anum_pg_trigger_tgargs, RelationGetDescr(catalog), &null)));
    List* arguments = NIL;
    for (int i = 0; i < form->tgnargs; i++, argument += strlen(argument) + 1)
        arguments = add_words(arguments, argument);
    const bool is_restricted = form->tgattr.dim1 > 0 || !heap_attisnull(row, Anum_pg_trigger_tgqual,
                                                                        RelationGetDescr(catalog));
    return make<StoredTrigger>(
        StoredTrigger{form->oid, form->tgrelid, pstrdup(NameStr(form->tgname)), form->tgfoid,
                      arguments, form->tgtype, form->tgenabled, OidIsValid(form->tgparentid),
                      is_restricted, RowVersion::of(row)});
}

List* add_triggers(List* triggers, Oid index, OidKey key) {
    scan_catalog(TriggerRelationId, index, {key}, [&](HeapTuple row, Relation catalog) {
        triggers = lappend(triggers, read_trigger(row, catalog));
    });
    return triggers;
}

List* read_dependencies(Oid index, OidKey catalog, OidKey object) {
    List* found = NIL;
    scan_catalog(DependRelationId, index, {catalog, object}, [&](HeapTuple row, Relation) {
        found = lappend(
            found, make<FormData_pg_depend>(*reinterpret_cast<Form_pg_depend>(GETSTRUCT(row))));
    });
    return found;
}

}  // namespace

Oid owner_of(Oid relation) {
    return read_class<Oid>(relation, [](HeapTuple row) {
        return reinterpret_cast<Form_pg_class>(GETSTRUCT(row))->relowner;
    });
}

RowVersion version_of(Oid relation) {
    return read_class<RowVersion>(relation, RowVersion::of);
}

bool is_virtual_column(Oid table, AttrNumber column) {
    const char generated = get_attgenerated(table, column);
    return generated != '\0' && generated != ATTRIBUTE_GENERATED_STORED;
}

char* qualified_name(Oid relation) {
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)),
                                      get_rel_name(relation));
}

Oid define_table(RangeVar* name, List* columns) {
    const Oid oid = define_relation(name, RELKIND_RELATION, columns);
    NewRelationCreateToastTable(oid, 0);
    return oid;
}

Oid define_view(RangeVar* name, const Query* query) {
    const Oid oid = define_relation(name, RELKIND_VIEW, output_columns(query));
    StoreViewQuery(oid, copyObject(query), false);
    CommandCounterIncrement();
    return oid;
}

void add_table_columns(Oid table, const List* columns) {
    StringInfoData additions;
    initStringInfo(&additions);
    for (const ColumnDef* column : each<ColumnDef>(columns)) {
        const Oid type = column->typeName->typeOid;
        appendStringInfo(
            &additions, "%s ADD %s %s", additions.len > 0 ? "," : "",
            quote_identifier(column->colname),
            format_type_extended(type, column->typeName->typemod,
                                 FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY));
        if (OidIsValid(column->collOid) && type_is_collatable(type))
            appendStringInfo(&additions, " COLLATE %s", generate_collation_name(column->collOid));
        if (get_typtype(type) == TYPTYPE_DOMAIN)
            appendStringInfoString(&additions, " DEFAULT NULL");
    }
    if (columns != NIL)
        run_statement(psprintf("ALTER TABLE %s %s", qualified_name(table), additions.data));
}

List* output_columns(const Query* query) {
    List* columns = NIL;
    for (const TargetEntry* output : each<TargetEntry>(query->targetList)) {
        const Node* value = as_node(output->expr);
        if (!output->resjunk)
            columns = lappend(columns, makeColumnDef(output->resname, exprType(value),
                                                     exprTypmod(value), exprCollation(value)));
    }
    return columns;
}

const char* stored_setting(Oid database, Oid role, const char* name) {
    List* pairs = NIL;
    scan_catalog(
        DbRoleSettingRelationId, DbRoleSettingDatidRolidIndexId,
        {{Anum_pg_db_role_setting_setdatabase, database}, {Anum_pg_db_role_setting_setrole, role}},
        [&](HeapTuple row, Relation catalog) {
            bool null = false;
            const Datum settings = heap_getattr(row, Anum_pg_db_role_setting_setconfig,
                                                RelationGetDescr(catalog), &null);
            pairs = null ? NIL : strings_of(settings);
        });
    return value_named(pairs, name);
}

List* arguments_of(const Trigger& trigger) {
    List* arguments = NIL;
    for (int i = 0; i < trigger.tgnargs; i++)
        arguments = add_words(arguments, trigger.tgargs[i]);
    return arguments;
}

List* triggers_on(Oid table) {
    return add_triggers(NIL, TriggerRelidNameIndexId, {Anum_pg_trigger_tgrelid, table});
}

List* triggers_with_oid(Oid oid) {
    return OidIsValid(oid) ? add_triggers(NIL, TriggerOidIndexId, {Anum_pg_trigger_oid, oid}) : NIL;
}

List* triggers_calling(Oid function) {
    List* triggers = NIL;
    for (const auto* dependent :
         each<FormData_pg_depend>(dependents_of(ProcedureRelationId, function))) {
        if (dependent->classid == TriggerRelationId)
            triggers =
                add_triggers(triggers, TriggerOidIndexId, {Anum_pg_trigger_oid, dependent->objid});
    }
    return triggers;
}

Oid create_trigger(Oid table, const char* name, Oid function, List* arguments, int16 type) {
    CreateTrigStmt* statement = makeNode(CreateTrigStmt);
    statement->replace = true;
    statement->trigname = pstrdup(name);
    statement->relation =
        makeRangeVar(get_namespace_name(get_rel_namespace(table)), get_rel_name(table), -1);
    statement->funcname = list_make1(makeString(get_func_name(function)));
    for (char* argument : each<char>(arguments))
        statement->args = lappend(statement->args, makeString(argument));
    statement->row = TRIGGER_FOR_ROW(type) != 0;
    statement->timing = static_cast<int16>(type & TRIGGER_TYPE_TIMING_MASK);
    statement->events = static_cast<int16>(type & TRIGGER_TYPE_EVENT_MASK);
    const Oid oid =
        CreateTriggerFiringOn(statement, nullptr, table, InvalidOid, InvalidOid, InvalidOid,
                              function, InvalidOid, nullptr, false, false, TRIGGER_FIRES_ALWAYS)
            .objectId;
    CommandCounterIncrement();
    return oid;
}

List* dependencies_of(Oid catalog, Oid object) {
    return read_dependencies(DependDependerIndexId, {Anum_pg_depend_classid, catalog},
                             {Anum_pg_depend_objid, object});
}

List* dependents_of(Oid catalog, Oid object) {
    return read_dependencies(DependReferenceIndexId, {Anum_pg_depend_refclassid, catalog},
                             {Anum_pg_depend_refobjid, object});
}

void depend(Oid catalog, Oid object, Oid on_catalog, Oid on_object, DependencyType type) {
    for (const auto* known : each<FormData_pg_depend>(dependencies_of(catalog, object))) {
        if (known->refclassid == on_catalog && known->refobjid == on_object &&
            known->deptype == type)
            return;
    }
    const ObjectAddress dependent{catalog, object, 0};
    const ObjectAddress referenced{on_catalog, on_object, 0};
    recordDependencyOn(&dependent, &referenced, type);
    CommandCounterIncrement();
}

void drop_object(Oid catalog, Oid object, DropBehavior behavior) {
    const ObjectAddress address{catalog, object, 0};
    performDeletion(&address, behavior, PERFORM_DELETION_INTERNAL);
    CommandCounterIncrement();
}

}  // namespace rowmatch::views

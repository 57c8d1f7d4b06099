#include "views/lifecycle/column_changes.h"

#include "views/access/attempt.h"
#include "views/capture/buffer.h"
#include "views/capture/replace.h"
#include "views/capture/trigger.h"
#include "views/catalog/locks.h"
#include "views/lifecycle/kinds.h"
#include "views/query/tie_columns.h"

extern "C" {
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_rewrite.h"
#include "commands/view.h"
#include "parser/parse_type.h"
#include "rewrite/rewriteSupport.h"
}

namespace rowmatch::views {
namespace {

// Null unless the rule is that of a view's definition.
const Matview* view_with_rule(Oid rule) {
    Oid relation = InvalidOid;
    scan_catalog(RewriteRelationId, RewriteOidIndexId, {{Anum_pg_rewrite_oid, rule}},
                 [&](HeapTuple row, Relation) {
                     relation = reinterpret_cast<Form_pg_rewrite>(GETSTRUCT(row))->ev_class;
                 });
    const char* name = get_rel_name(relation);
    const int32 id = name != nullptr ? id_in_name(name, "definition") : 0;
    const Matview* view = id != 0 ? find_matview_by_id(id) : nullptr;
    return view != nullptr && find_side_relation(*view, "definition") == relation ? view : nullptr;
}

// The views that read the column or, without one, the table.
List* views_using(Oid table, const char* column = nullptr) {
    const AttrNumber number = column != nullptr ? get_attnum(table, column) : InvalidAttrNumber;
    List* rules = NIL;
    for (const auto* dependency :
         each<FormData_pg_depend>(dependents_of(RelationRelationId, table))) {
        if (dependency->classid == RewriteRelationId &&
            (column == nullptr || (number > 0 && dependency->refobjsubid == number)))
            rules = list_append_unique_oid(rules, dependency->objid);
    }
    List* views = NIL;
    for (int i = 0; i < list_length(rules); i++) {
        if (const Matview* view = view_with_rule(list_nth_oid(rules, i)))
            views = lappend(views, const_cast<Matview*>(view));
    }
    return sorted_by_id(views);
}

bool is_integer(Oid type) {
    return type == INT2OID || type == INT4OID || type == INT8OID;
}

// The definition that the view has after the command. Null unless it can follow that.
Query* following_definition(const Matview& view, Oid table, const AlterTableCmd& command) {
    const auto* column = reinterpret_cast<ColumnDef*>(command.def);
    const AttrNumber number = get_attnum(table, command.name);
    if (command.subtype != AT_AlterColumnType || column->raw_default != nullptr ||
        view.is_format_1 || !is_integer(get_atttype(table, number)))
        return nullptr;
    const Oid type = typenameTypeId(nullptr, column->typeName);
    bool is_final = false;
    attempt([&] { is_final = view.options().kind == Kind::final; });
    Query* definition = is_final && is_integer(type) ? stored_definition(view) : nullptr;
    return definition && retype_tie_column(definition, table, number, type) ? definition : nullptr;
}

// So that the server allows the change. Storing the new definition records the dependency again.
void release_column(const Matview& view, Oid table, const char* column) {
    lock_changes(view.table);
    flush_changes();
    const Oid rule =
        get_rewrite_oid(find_side_relation(view, "definition"), ViewSelectRuleName, false);
    scan_catalog(DependRelationId, DependDependerIndexId,
                 {{Anum_pg_depend_classid, RewriteRelationId}, {Anum_pg_depend_objid, rule}},
                 [&](HeapTuple row, Relation catalog) {
                     const auto* on = reinterpret_cast<Form_pg_depend>(GETSTRUCT(row));
                     if (on->refclassid == RelationRelationId && on->refobjid == table &&
                         on->refobjsubid == get_attnum(table, column))
                         CatalogTupleDelete(catalog, &row->t_self);
                 });
    CommandCounterIncrement();
}

// That rewrites them, so a refresh under an older snapshot must fail. Saving the state sees to it.
void retype_side_tables(const Matview& view) {
    for (const SideTable* description :
         each<SideTable>(side_tables_of(view, kind_of(view), query_of(view)))) {
        const Oid table = find_side_relation(view, description->name);
        for (const ColumnDef* column : each<ColumnDef>(description->columns)) {
            const Oid stored = get_atttype(table, get_attnum(table, column->colname));
            const Oid wanted = column->typeName->typeOid;
            if (stored != wanted && is_integer(stored) && is_integer(wanted))
                run_statement(psprintf("ALTER TABLE %s ALTER %s TYPE %s", qualified_name(table),
                                       quote_identifier(column->colname), format_type_be(wanted)));
        }
    }
    if (ViewState state = read_state(view); state.is_stored && !state.is_overwritten)
        save_state(view, state);
}

// An inheritance child may keep a column that its parent drops.
List* tables_changed(Oid table, const RangeVar* target, const AlterTableCmd& command) {
    const bool recurses = target->inh && (command.subtype == AT_AlterColumnType ||
                                          get_rel_relkind(table) == RELKIND_PARTITIONED_TABLE);
    return recurses ? find_all_inheritors(table, NoLock, nullptr) : list_make1_oid(table);
}

void refuse_if_used(Oid table, const AlterTableCmd& command) {
    List* views = NIL;
    for (Matview* view : each<Matview>(views_using(table, command.name))) {
        if (following_definition(*view, table, command) != nullptr)
            release_column(*view, table, command.name);
        else
            views = lappend(views, view);
    }
    if (views == NIL)
        return;
    StringInfoData detail;
    initStringInfo(&detail);
    for (const Matview* view : each<Matview>(views))
        appendStringInfo(&detail, "%sMaterialized view \"%s\" depends on column \"%s\".",
                         detail.len > 0 ? "\n" : "", view->name(), command.name);

    if (command.subtype == AT_AlterColumnType)
        ereport(
            ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot alter type of a column used by a view or rule"),
            errdetail_internal("%s", detail.data),
            errhint("Add a column of the new type and move the view to it with "
                    "rowmatch.alter_matview, or drop the view and create it again afterwards."));
    ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
            errmsg("cannot drop column %s of table %s because other objects depend on it",
                   command.name, OidOutputFunctionCall(F_REGCLASSOUT, table)),
            errdetail_internal("%s", detail.data),
            errhint("Use DROP ... CASCADE to drop the dependent objects too."));
}

bool only_drops_domain(Oid table, const AlterTableCmd& command) {
    const Oid type = get_atttype(table, get_attnum(table, command.name));
    const auto* column = reinterpret_cast<ColumnDef*>(command.def);
    return command.subtype == AT_AlterColumnType && column->raw_default == nullptr &&
           get_typtype(type) == TYPTYPE_DOMAIN &&
           typenameTypeId(nullptr, column->typeName) == getBaseType(type);
}

void follow_column_change(const RangeVar* target, const AlterTableCmd& command) {
    const Oid named = RangeVarGetRelid(target, AccessShareLock, true);
    const List* tables = OidIsValid(named) ? tables_changed(named, target, command) : NIL;
    for (int i = 0; i < list_length(tables); i++) {
        const Oid table = list_nth_oid(tables, i);
        for (const Matview* view : each<Matview>(views_using(table))) {
            Query* definition = following_definition(*view, table, command);
            if (definition == nullptr)
                continue;
            prepare_to_leave_logs(*view, query_of(*view));
            as_role(view->owner, [&] {
                StoreViewQuery(find_side_relation(*view, "definition"), definition, true);
                CommandCounterIncrement();
                retype_side_tables(*view);
            });
            choose_shared_logs_again(*view, query_of(*view));
        }
    }
}

}  // namespace

void check_column_change(const RangeVar* target, const AlterTableCmd& command) {
    if (command.subtype != AT_AlterColumnType &&
        (command.subtype != AT_DropColumn || command.behavior == DROP_CASCADE))
        return;
    // The statement itself reports a wrong name, or the wrong role.
    const Oid table = RangeVarGetRelid(target, NoLock, true);
    if (!OidIsValid(owner_of(table)) || !has_privs_of_role(GetUserId(), owner_of(table)))
        return;

    // With USING, even the same type would do to overwrite it.
    if (const Matview* view = find_matview(table); view && !only_drops_domain(table, command))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("cannot change the columns of materialized view \"%s\"", view->name()),
                errhint("To add a column, give the view a new query with rowmatch.alter_matview."));

    const List* tables = tables_changed(table, target, command);
    for (int i = 0; i < list_length(tables); i++)
        refuse_if_used(list_nth_oid(tables, i), command);
}

void follow_column_changes(Node* statement) {
    if (!IsA(statement, AlterTableStmt))
        return;
    const auto* alter = castNode(AlterTableStmt, statement);
    for (const AlterTableCmd* command : each<AlterTableCmd>(alter->cmds)) {
        if (command->subtype == AT_AlterColumnType)
            follow_column_change(alter->relation, *command);
    }
}

}  // namespace rowmatch::views

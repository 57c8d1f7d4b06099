#include "views/lifecycle/column_changes.h"

#include "views/catalog/matview.h"

extern "C" {
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_rewrite.h"
#include "parser/parse_type.h"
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

List* views_using(Oid table, const char* column) {
    const AttrNumber number = get_attnum(table, column);
    List* views = NIL;
    for (const FormData_pg_depend* dependency :
         each<FormData_pg_depend>(number > 0 ? dependents_of(RelationRelationId, table) : NIL)) {
        if (dependency->classid != RewriteRelationId || dependency->refobjsubid != number)
            continue;
        if (const Matview* view = view_with_rule(dependency->objid))
            views = lappend(views, const_cast<Matview*>(view));
    }
    return sorted_by_id(views);
}

void refuse_if_used(Oid table, const AlterTableCmd& command) {
    const List* views = views_using(table, command.name);
    if (views == NIL)
        return;
    StringInfoData detail;
    initStringInfo(&detail);
    for (const Matview* view : each<Matview>(views))
        appendStringInfo(&detail, "%sMaterialized view \"%s\" depends on column \"%s\".",
                         detail.len > 0 ? "\n" : "", view->name(), command.name);

    if (command.subtype == AT_AlterColumnType)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot alter type of a column used by a view or rule"),
                errdetail_internal("%s", detail.data),
                errhint("Drop the view, and create it again afterwards."));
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

    const List* tables =
        target->inh ? find_all_inheritors(table, NoLock, nullptr) : list_make1_oid(table);
    for (int i = 0; i < list_length(tables); i++) {
        // An inheritance child may keep a column that its parent drops.
        const Oid each_table = list_nth_oid(tables, i);
        if (i == 0 || command.subtype == AT_AlterColumnType || get_rel_relispartition(each_table))
            refuse_if_used(each_table, command);
    }
}

}  // namespace rowmatch::views

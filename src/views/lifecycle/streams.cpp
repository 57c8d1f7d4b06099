#include "views/lifecycle/streams.h"

#include "views/access/role.h"
#include "views/capture/change_log.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"

extern "C" {
#include "access/sysattr.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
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

// An update that moves a row to another partition is a delete and an insert.
bool is_partition_key(Oid table, const char* column) {
    bool found = false;
    const List* tables = find_all_inheritors(table, AccessShareLock, nullptr);
    for (int i = 0; i < list_length(tables) && !found; i++) {
        Relation relation = table_open(list_nth_oid(tables, i), NoLock);
        const int number = get_attnum(RelationGetRelid(relation), column);
        found = has_partition_attrs(
            relation, bms_make_singleton(number - FirstLowInvalidHeapAttributeNumber), nullptr);
        table_close(relation, NoLock);
    }
    return found;
}

void check_mutable_columns(Oid table, StreamKind kind, const List* columns) {
    if (columns != NIL && kind != StreamKind::append_only)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"mutable\" is only for an append_only stream"));
    for (const char* column : each<char>(columns)) {
        if (get_attnum(table, column) <= 0)
            ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                    errmsg("column \"%s\" of relation \"%s\" does not exist", column,
                           get_rel_name(table)));
        if (is_partition_key(table, column))
            ereport(
                ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("column \"%s\" cannot be mutable, since table \"%s\" is partitioned by it",
                       column, get_rel_name(table)));
    }
}

constexpr const char* trigger_name = "rowmatch_stream";

// Null if the table has none, or only its parent's.
const char* own_trigger_name(Oid table) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (trigger->function == extension_function("_stream") && !trigger->is_clone)
            return trigger->name;
    }
    return nullptr;
}

// A partition keeps a declaration of its own, for when it is detached.
void make_way_for_parents_trigger(const List* partitions) {
    for (int i = 0; i < list_length(partitions); i++) {
        const Oid table = list_nth_oid(partitions, i);
        const char* name = get_rel_relkind(table) != '\0' ? own_trigger_name(table) : nullptr;
        if (name == nullptr || strcmp(name, trigger_name) != 0)
            continue;
        as_role(extension_owner(), [&] {
            run_statement(psprintf("ALTER TRIGGER %s ON %s RENAME TO %s_%u", name,
                                   qualified_name(table), name, table));
        });
    }
}

void write_declaration(Oid table, StreamKind kind, List* mutable_columns) {
    if (get_rel_relkind(table) == RELKIND_PARTITIONED_TABLE)
        make_way_for_parents_trigger(
            list_delete_first(find_all_inheritors(table, ShareRowExclusiveLock, nullptr)));
    const char* name = own_trigger_name(table);
    as_role(extension_owner(), [&] {
        create_trigger(table, name != nullptr ? name : trigger_name, extension_function("_stream"),
                       lcons(pstrdup(name_of(kind)), list_copy(mutable_columns)),
                       TRIGGER_TYPE_ROW | TRIGGER_TYPE_BEFORE | TRIGGER_TYPE_UPDATE);
    });
}

// Unlike partitions, they do not get their parent's triggers by themselves.
List* inheritance_children(Oid table) {
    List* tables = NIL;
    const List* children = get_rel_relkind(table) == RELKIND_RELATION
                               ? find_inheritance_children(table, AccessShareLock)
                               : NIL;
    for (int i = 0; i < list_length(children); i++) {
        if (get_rel_relkind(list_nth_oid(children, i)) == RELKIND_RELATION)
            tables = lappend_oid(tables, list_nth_oid(children, i));
    }
    return tables;
}

}  // namespace

void inherit_declaration(Oid parent, Oid child) {
    const Declaration declaration = declaration_of(parent);
    if (declaration.kind == StreamKind::append_only && get_rel_relkind(child) == RELKIND_RELATION)
        declare_stream(child, declaration.kind, declaration.mutable_columns);
}

void declare_stream(Oid table, StreamKind kind, List* mutable_columns) {
    check_declarable(table);  // so that a stranger cannot queue for the lock
    LockRelationOid(table, ShareRowExclusiveLock);
    check_declarable(table);
    check_mutable_columns(table, kind, mutable_columns);
    const List* children = inheritance_children(table);
    for (int i = 0; i < list_length(children); i++)
        declare_stream(list_nth_oid(children, i), kind, mutable_columns);
    const Declaration old = declaration_of(table);
    if (old.kind == kind && old.mutable_columns == NIL && mutable_columns == NIL)
        return;
    check_readers(table, kind);
    if (kind != StreamKind::retract)
        write_declaration(table, kind, mutable_columns);
    else
        drop_object(TriggerRelationId, old.trigger);
    for (const Matview* view : each<Matview>(mutable_columns != NIL ? views_reading(table) : NIL))
        check_reads_no_mutable_column(*view);
}

void prepare_to_attach(Oid parent, Oid partition) {
    const auto is_owned = [](Oid table) {
        return OidIsValid(owner_of(table)) && has_privs_of_role(GetUserId(), owner_of(table));
    };
    if (is_owned(parent) && is_owned(partition) &&
        get_rel_relkind(parent) == RELKIND_PARTITIONED_TABLE &&
        OidIsValid(declaration_of(parent).trigger))
        make_way_for_parents_trigger(find_all_inheritors(partition, NoLock, nullptr));
}

void follow_renamed_column(Oid table, const char* old_name, const char* new_name) {
    const List* children = inheritance_children(table);
    for (int i = 0; i < list_length(children); i++)
        follow_renamed_column(list_nth_oid(children, i), old_name, new_name);
    const Declaration declaration = declaration_of(table);
    if (!declaration.is_mutable(old_name))
        return;
    List* columns = NIL;
    for (const char* column : each<char>(declaration.mutable_columns))
        columns = lappend(columns, pstrdup(strcmp(column, old_name) == 0 ? new_name : column));
    write_declaration(table, declaration.kind, columns);
}

void check_reads_no_mutable_column(const Matview& view) {
    if (view.options().kind != Kind::final)
        return;
    const ViewQuery& view_query = query_of(view);
    for (int number = 0; number < list_length(view_query.branches); number++) {
        const Oid table = view_query.branch(number).table;
        const Declaration declaration = declaration_of(table);
        for (const Var* column : each<Var>(branch_layout(view, view_query, number).sources)) {
            const char* name = get_attname(table, column->varattno, false);
            if (declaration.is_mutable(name))
                ereport(
                    ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("materialized view \"%s\" cannot read mutable column \"%s\" of table "
                           "\"%s\"",
                           view.name(), name, get_rel_name(table)),
                    errdetail("A view that emits final matches sees a row only as it was "
                              "inserted. It reads the primary key too, to order ties."));
        }
    }
}

}  // namespace rowmatch::views

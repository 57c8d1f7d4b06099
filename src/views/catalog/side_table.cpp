#include "views/catalog/side_table.h"

#include "views/access/attempt.h"
#include "views/access/role.h"
#include "views/catalog/extension.h"
#include "views/catalog/format_1.h"

extern "C" {
#include "catalog/indexing.h"
#include "catalog/pg_am.h"
#include "commands/trigger.h"
#include "storage/bufmgr.h"
#include "utils/inval.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

Oid table_being_cleared = InvalidOid;

AttrNumber find_column(TupleDesc stored, const char* name) {
    for (int i = 0; i < stored->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(stored, i);
        if (!column->attisdropped && namestrcmp(&column->attname, name) == 0)
            return column->attnum;
    }
    return InvalidAttrNumber;
}

bool column_fits(TupleDesc stored, AttrNumber number, const ColumnDef& wanted) {
    if (number == InvalidAttrNumber)
        return false;
    const FormData_pg_attribute* column = TupleDescAttr(stored, number - 1);
    const Oid type = wanted.typeName->typeOid;
    return (column->atttypid == type || getBaseType(column->atttypid) == type) &&
           column->attgenerated == '\0' &&
           (column->atttypmod < 0 || column->atttypmod == wanted.typeName->typemod);
}

int position_of(const SideTable& table, const char* name) {
    int position = 0;
    while (strcmp(list_nth_node(ColumnDef, table.columns, position)->colname, name) != 0)
        position++;
    return position;
}

bool index_fits(Relation index, const SideTable& table, const AttrNumber* numbers,
                const SideIndex& wanted) {
    const int count = list_length(wanted.columns);
    if (index->rd_rel->relam != BTREE_AM_OID || !index->rd_index->indisvalid ||
        IndexRelationGetNumberOfKeyAttributes(index) != count ||
        (!wanted.omits_nulls &&
         !heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr)))
        return false;
    for (int i = 0; i < count; i++) {
        const int position = position_of(table, static_cast<char*>(list_nth(wanted.columns, i)));
        const auto* column = list_nth_node(ColumnDef, table.columns, position);
        const int order = i < count - 1 ? 0
                                        : (wanted.descending ? INDOPTION_DESC : 0) |
                                              (wanted.nulls_first ? INDOPTION_NULLS_FIRST : 0);
        if (index->rd_index->indkey.values[i] != numbers[position] ||
            index->rd_indoption[i] != order ||
            (OidIsValid(column->collOid) && index->rd_indcollation[i] != column->collOid) ||
            index->rd_opfamily[i] !=
                lookup_type_cache(column->typeName->typeOid, TYPECACHE_BTREE_OPFAMILY)->btree_opf)
            return false;
    }
    return true;
}

Oid find_index(Relation relation, const SideTable& table, const AttrNumber* numbers,
               const SideIndex& wanted) {
    Oid found = InvalidOid;
    const List* indexes = RelationGetIndexList(relation);
    for (int i = 0; i < list_length(indexes) && !OidIsValid(found); i++) {
        Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
        if (index_fits(index, table, numbers, wanted))
            found = RelationGetRelid(index);
        index_close(index, AccessShareLock);
    }
    return found;
}

char* missing_index_problem(Relation relation) {
    return psprintf("Table %s lacks an index.", qualified_name(RelationGetRelid(relation)));
}

// Null if it is missing.
Relation try_open(const Matview& view, const SideTable& description, LOCKMODE mode) {
    const Oid oid = find_side_relation(view, description.name);
    return get_rel_relkind(oid) == RELKIND_RELATION ? try_table_open(oid, mode) : nullptr;
}

Relation open(const Matview& view, const SideTable& description, LOCKMODE mode) {
    Relation relation = try_open(view, description, mode);
    if (relation == nullptr)
        raise_damaged(view, Damage::to_state, missing_relation_problem(view, description.name));
    return relation;
}

void create_index(Oid table, const SideIndex& index) {
    StringInfoData keys;
    initStringInfo(&keys);
    for (const char* column : each<char>(index.columns))
        appendStringInfo(&keys, "%s%s", keys.len > 0 ? ", " : "", quote_identifier(column));
    if (index.is_primary) {
        run_statement(
            psprintf("ALTER TABLE %s ADD PRIMARY KEY (%s)", qualified_name(table), keys.data));
        return;
    }
    const auto* last = static_cast<char*>(llast(index.columns));
    run_statement(psprintf("CREATE INDEX %s_%s ON %s (%s %s NULLS %s) %s", get_rel_name(table),
                           index.name, qualified_name(table), keys.data,
                           index.descending ? "DESC" : "ASC", index.nulls_first ? "FIRST" : "LAST",
                           index.omits_nulls ? psprintf("WHERE %s IS NOT NULL", last) : ""));
}

}  // namespace

const SideTable* table_named(const List* tables, const char* name) {
    for (const SideTable* table : each<SideTable>(tables)) {
        if (strcmp(table->name, name) == 0)
            return table;
    }
    return nullptr;
}

List* column_names(const char* prefix, int count, const char* last) {
    List* names = NIL;
    for (int i = 1; i <= count; i++)
        names = lappend(names, psprintf("%s_%d", prefix, i));
    return lappend(names, pstrdup(last));
}

AttrNumber* find_columns(const Matview& view, Relation relation, const SideTable& description,
                         const char** problem) {
    const Oid oid = RelationGetRelid(relation);
    if (relation->rd_rel->relam != HEAP_TABLE_AM_OID || !RelationIsPermanent(relation)) {
        *problem = psprintf("Table %s is not a logged heap table.", qualified_name(oid));
        return nullptr;
    }
    TupleDesc stored = RelationGetDescr(relation);
    auto* numbers = make_array<AttrNumber>(list_length(description.columns));
    int count = 0;
    for (const ColumnDef* column : each<ColumnDef>(description.columns))
        numbers[count++] = find_column(stored, column->colname);
    if (view.is_format_1)
        format_1::match_numbered_columns(stored, description.columns, numbers);

    count = 0;
    for (const ColumnDef* column : each<ColumnDef>(description.columns)) {
        if (!column_fits(stored, numbers[count++], *column)) {
            *problem = psprintf("Table %s has no column \"%s\" of type %s.", qualified_name(oid),
                                column->colname, format_type_be(column->typeName->typeOid));
            return nullptr;
        }
    }
    return numbers;
}

const char* side_table_problem(const Matview& view, const SideTable& description) {
    Relation relation = try_open(view, description, AccessShareLock);
    if (relation == nullptr)
        return missing_relation_problem(view, description.name);
    const char* problem = nullptr;
    const AttrNumber* numbers = find_columns(view, relation, description, &problem);
    for (const SideIndex* index : each<SideIndex>(description.indexes)) {
        if (problem == nullptr && !OidIsValid(find_index(relation, description, numbers, *index)))
            problem = missing_index_problem(relation);
    }
    table_close(relation, AccessShareLock);
    return problem;
}

SideRelation::SideRelation(const Matview& view, const SideTable& description, LOCKMODE mode)
    : Table(open(view, description, mode), mode), view_(view), description_(description) {
    const char* problem = nullptr;
    numbers_ = find_columns(view, relation(), description, &problem);
    if (problem != nullptr)
        raise_damaged(view, Damage::to_state, problem);

    bool in_order = descriptor()->natts == list_length(description.columns);
    for (int i = 0; in_order && i < descriptor()->natts; i++)
        in_order = numbers_[i] == i + 1;
    if (!in_order)
        present_as(descriptor_of(description.columns), numbers_);
}

Oid SideRelation::index(int number) const {
    const auto* wanted = static_cast<SideIndex*>(list_nth(description_.indexes, number));
    const Oid oid = find_index(relation(), description_, numbers_, *wanted);
    if (!OidIsValid(oid))
        raise_damaged(view_, Damage::to_state, missing_index_problem(relation()));
    return oid;
}

bool has_rows(const Matview& view, const SideTable& description) {
    SideRelation table(view, description, AccessShareLock);
    const bool found = table.has_rows();
    table.close();
    return found;
}

void clear_side_table(const Matview& view, const SideTable& description) {
    SideRelation table(view, description);
    const Oid oid = RelationGetRelid(table.relation());
    const bool truncates = RelationGetNumberOfBlocks(table.relation()) > 0 &&
                           ConditionalLockRelationOid(oid, AccessExclusiveLock);
    if (!truncates)
        table.remove_all();
    table.close();
    if (truncates) {
        table_being_cleared = oid;
        const bool cleared =
            succeeds([&] { run_statement(psprintf("TRUNCATE ONLY %s", qualified_name(oid))); });
        table_being_cleared = InvalidOid;
        if (!cleared)
            rowmatch_rethrow();
    }
    see_own_writes();
}

bool is_clearing(Oid table) {
    return table == table_being_cleared;
}

Oid create_side_table(const Matview& view, const SideTable& description) {
    const Oid oid = define_table(new_side_relation(view, description.name), description.columns);
    for (const SideIndex* index : each<SideIndex>(description.indexes))
        create_index(oid, *index);
    protect_side_table(oid, description);
    CacheInvalidateRelcacheByRelid(view.table);  // for those that remember what the view has
    return oid;
}

void create_missing_indexes(const Matview& view, const SideTable& description) {
    for (const SideIndex* index : each<SideIndex>(description.indexes)) {
        Relation relation = open(view, description, AccessShareLock);
        const Oid table = RelationGetRelid(relation);
        const char* problem = nullptr;
        const AttrNumber* numbers = find_columns(view, relation, description, &problem);
        const bool is_missing =
            problem == nullptr && !OidIsValid(find_index(relation, description, numbers, *index));
        table_close(relation, NoLock);
        if (is_missing)
            create_index(table, *index);
    }
}

void replace_side_table(const Matview& view, const SideTable& description) {
    if (const Oid old = find_side_relation(view, description.name))
        drop_object(RelationRelationId, old);
    create_side_table(view, description);
}

void revoke_from_others(Oid relation) {
    HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(relation));
    bool null = true;
    const Datum privileges = row ? SysCacheGetAttr(RELOID, row, Anum_pg_class_relacl, &null) : 0;
    if (null)
        return;
    const char* name = qualified_name(relation);
    Oid* roles = nullptr;
    const int count = aclmembers(DatumGetAclP(privileges), &roles);
    run_statement(psprintf("REVOKE ALL ON %s FROM PUBLIC CASCADE", name));
    for (int i = 0; i < count; i++) {
        if (roles[i] != GetUserId())
            run_statement(psprintf("REVOKE ALL ON %s FROM %s CASCADE", name,
                                   quote_identifier(GetUserNameFromId(roles[i], false))));
    }
    run_statement(psprintf("GRANT ALL ON %s TO CURRENT_USER", name));
}

// Row security with no policy shuts out even pg_read_all_data, which the sources' policies bind.
// The server refuses to update a published table that has no replica identity.
void protect_side_table(Oid table, const SideTable& description) {
    revoke_from_others(table);
    if (description.is_documented)
        run_statement(psprintf("GRANT SELECT ON %s TO PUBLIC", qualified_name(table)));

    LockRelationOid(table, AccessExclusiveLock);
    Relation catalog = table_open(RelationRelationId, RowExclusiveLock);
    HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(table));
    auto* form = reinterpret_cast<Form_pg_class>(GETSTRUCT(row));
    form->relrowsecurity = true;
    if (description.has_one_row)
        form->relreplident = REPLICA_IDENTITY_FULL;
    CatalogTupleUpdate(catalog, &row->t_self, row);
    table_close(catalog, RowExclusiveLock);
    CommandCounterIncrement();

    as_role(extension_owner(), [&] {
        create_trigger(table, "rowmatch_guard", extension_function("_guard_side_table"), NIL,
                       TRIGGER_TYPE_AFTER | TRIGGER_TYPE_EVENT_MASK);
    });
}

const StoredTrigger* find_side_guard(Oid table) {
    const Oid function = extension_function("_guard_side_table");
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (trigger->function == function && trigger->firing == TRIGGER_FIRES_ALWAYS)
            return trigger;
    }
    return nullptr;
}

}  // namespace rowmatch::views

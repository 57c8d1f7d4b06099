// A view finds its rows through an index on their transactions, so one that is far behind costs the
// others nothing but disk. Nobody changes a row: readers keep their own LogPlaces, and now and then
// one of them deletes what all have applied.
#include "views/capture/shared_log.h"

#include <algorithm>
#include <string_view>

#include "views/catalog/extension.h"

extern "C" {
#include "catalog/pg_am.h"
#include "optimizer/plancat.h"
}

namespace rowmatch::views {
namespace {

constexpr std::string_view prefix = "shared_";

char* relation_name(const char* key) {
    return psprintf("%s%s", prefix.data(), key);
}

bool is_plain_index(Relation index, AttrNumber transaction, AttrNumber command) {
    const FormData_pg_index& form = *index->rd_index;
    return index->rd_rel->relam == BTREE_AM_OID && form.indnatts == 2 &&
           form.indkey.values[0] == transaction && form.indkey.values[1] == command &&
           heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr);
}

// False if a view's place cannot be read just now, or at all.
bool add_unapplied(const Matview& view, List** ranges) {
    const Oid table = find_side_relation(view, place_table().name);
    if (!OidIsValid(table) || !ConditionalLockRelationOid(table, AccessShareLock))
        return false;
    const bool is_intact = side_table_problem(view, place_table()) == nullptr;
    if (is_intact)
        *ranges = list_concat(*ranges, LogPlace::read(view).unapplied());
    UnlockRelationOid(table, AccessShareLock);
    return is_intact;
}

// The transactions before `end` that are in none of the ranges.
List* complement(List* ranges, int64 end) {
    list_sort(ranges, [](const ListCell* left, const ListCell* right) {
        const int64 a = static_cast<TransactionRange*>(lfirst(left))->first;
        const int64 b = static_cast<TransactionRange*>(lfirst(right))->first;
        return (a > b) - (a < b);
    });
    List* gaps = NIL;
    int64 from = 0;
    for (const TransactionRange* range : each<TransactionRange>(ranges)) {
        if (from < std::min(range->first, end))
            gaps = lappend(
                gaps, make<TransactionRange>(TransactionRange{from, std::min(range->first, end)}));
        from = std::max(from, range->end);
    }
    return gaps;
}

}  // namespace

SharedLog::SharedLog(const Matview& view, const char* key, const BranchLayout* layout) : key_(key) {
    const char* number = strrchr(key, '_');
    holder_ = make<Matview>(Matview{number ? atoi(number + 1) : 0, view.table, view.owner});

    List* columns = add_column(add_column(NIL, "transaction", INT8OID), "command", INT8OID);
    columns = add_column(columns, "logged_at", TIMESTAMPTZOID);
    for (int i = 0; layout != nullptr && i < layout->width(); i++) {
        const auto* source =
            list_nth_node(Var, layout->sources, std::min(i, list_length(layout->sources) - 1));
        columns = add_column(columns, psprintf("value_%d", i), getBaseType(source->vartype));
    }
    const SideIndex order{"order", list_make2(pstrdup("transaction"), pstrdup("command"))};
    description_ = {relation_name(psprintf("%d", atoi(key))), columns,
                    list_make1(make<SideIndex>(order))};
}

bool SharedLog::is_intact() const {
    if (side_table_problem(*holder_, description_) != nullptr ||
        relation() != shared_log_named(key_) || find_side_guard(relation()) == nullptr)
        return false;
    SideRelation& table = *open(AccessShareLock);
    Relation index = index_open(table.index(), AccessShareLock);
    const bool is_maintained = is_plain_index(index, table.stored_number(transaction_column),
                                              table.stored_number(command_column));
    index_close(index, AccessShareLock);
    table.close();
    return is_maintained;
}

int64 SharedLog::estimate_rows() const {
    SideRelation& table = *open(AccessShareLock);
    BlockNumber pages = 0;
    double rows = 0;
    double all_visible = 0;
    estimate_rel_size(table.relation(), nullptr, &pages, &rows, &all_visible);
    table.close();
    return static_cast<int64>(rows);
}

SideRelation* SharedLog::open(LOCKMODE mode) const {
    return make<SideRelation>(*holder_, description_, mode);
}

void SharedLog::seek(IndexCursor& cursor, const TransactionRange& range) {
    ScanKeyData keys[2];
    if (range.first_command > 0) {
        ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(range.first));
        ScanKeyInit(&keys[1], 2, BTGreaterEqualStrategyNumber, F_INT8GE,
                    Int64GetDatum(range.first_command));
    } else {
        ScanKeyInit(&keys[0], 1, BTGreaterEqualStrategyNumber, F_INT8GE,
                    Int64GetDatum(range.first));
        ScanKeyInit(&keys[1], 1, BTLessStrategyNumber, F_INT8LT, Int64GetDatum(range.end));
    }
    cursor.seek(keys, 2);
}

void SharedLog::remove_applied(const List* views) const {
    // The snapshot can see a row of a transaction that has yet to begin only if it was restored.
    const int64 next = next_transaction();
    List* removed = list_make1(make<TransactionRange>(TransactionRange{next, PG_INT64_MAX}));

    List* unapplied = NIL;
    bool is_known = true;
    for (const Matview* view : each<Matview>(views))
        is_known = is_known && add_unapplied(*view, &unapplied);
    if (is_known)
        removed = list_concat(removed, complement(unapplied, next));

    SideRelation& table = *open(RowExclusiveLock);
    scan(table, removed, [&](TupleTableSlot* row) {
        table.remove(row);
        return true;
    });
    table.close();
}

Oid shared_log_named(const char* key) {
    return get_relname_relid(relation_name(key), state_schema());
}

List* own_shared_logs() {
    NameData bounds[2];
    ScanKeyData range[2];
    namestrcpy(&bounds[0], relation_name("0"));
    namestrcpy(&bounds[1], relation_name(":"));  // which follows the digits
    ScanKeyInit(&range[0], Anum_pg_class_relname, BTGreaterEqualStrategyNumber, F_NAMEGE,
                NameGetDatum(&bounds[0]));
    ScanKeyInit(&range[1], Anum_pg_class_relname, BTLessStrategyNumber, F_NAMELT,
                NameGetDatum(&bounds[1]));
    List* keys = NIL;
    Relation catalog = table_open(RelationRelationId, AccessShareLock);
    SysScanDesc scan = systable_beginscan(catalog, ClassNameNspIndexId, true, nullptr, 2, range);
    while (HeapTuple row = systable_getnext(scan)) {
        const auto* form = reinterpret_cast<Form_pg_class>(GETSTRUCT(row));
        if (form->relnamespace == state_schema() && form->relkind == RELKIND_RELATION &&
            has_privs_of_role(GetUserId(), form->relowner))
            keys = lappend(keys, pstrdup(NameStr(form->relname) + prefix.size()));
    }
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
    return keys;
}

const char* key_of_shared_log(Oid relation) {
    const char* name = get_rel_name(relation);
    return name != nullptr && get_rel_namespace(relation) == state_schema() &&
                   std::string_view(name).starts_with(prefix)
               ? name + prefix.size()
               : nullptr;
}

// REINDEX CONCURRENTLY makes a second.
List* open_order_indexes(Relation log, AttrNumber transaction, AttrNumber command) {
    List* result = NIL;
    const List* indexes = RelationGetIndexList(log);
    for (int i = 0; i < list_length(indexes); i++) {
        Relation index = index_open(list_nth_oid(indexes, i), RowExclusiveLock);
        if (index->rd_index->indisready && is_plain_index(index, transaction, command))
            result = lappend(result, index);
        else
            index_close(index, RowExclusiveLock);
    }
    return result;
}

}  // namespace rowmatch::views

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
#include "storage/bufmgr.h"
}

namespace rowmatch::views {
namespace {

constexpr std::string_view prefix = "shared_";

char* relation_name(const char* key) {
    return psprintf("%s%s", prefix.data(), key);
}

char* value_name(int number) {
    return psprintf("value_%d", number);
}

bool is_plain_index(Relation index, const AttrNumber* columns) {
    const FormData_pg_index& form = *index->rd_index;
    bool is_plain = index->rd_rel->relam == BTREE_AM_OID &&
                    form.indnatts == SharedLog::order_columns &&
                    heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr);
    for (int i = 0; is_plain && i < SharedLog::order_columns; i++)
        is_plain = form.indkey.values[i] == columns[i];
    return is_plain;
}

// Null if a view's place cannot be read just now, or at all.
LogPlace* try_read_place(const Matview& view) {
    const Oid table = find_side_relation(view, place_table().name);
    if (!OidIsValid(table) || !ConditionalLockRelationOid(table, AccessShareLock))
        return nullptr;
    LogPlace* place = side_table_problem(view, place_table()) == nullptr
                          ? make<LogPlace>(LogPlace::read(view))
                          : nullptr;
    UnlockRelationOid(table, AccessShareLock);
    return place;
}

// The transactions of that run that are in none of the ranges.
List* complement(List* ranges, int64 run) {
    ranges =
        lappend(ranges, make<TransactionRange>(TransactionRange{run, PG_INT64_MAX, PG_INT64_MAX}));
    list_sort(ranges, [](const ListCell* left, const ListCell* right) {
        const int64 a = static_cast<TransactionRange*>(lfirst(left))->first;
        const int64 b = static_cast<TransactionRange*>(lfirst(right))->first;
        return (a > b) - (a < b);
    });
    List* gaps = NIL;
    int64 from = 0;
    for (const TransactionRange* range : each<TransactionRange>(ranges)) {
        if (from < range->first)
            gaps = lappend(gaps, make<TransactionRange>(TransactionRange{run, from, range->first}));
        from = std::max(from, range->end);
    }
    return gaps;
}

}  // namespace

SharedLog::SharedLog(const Matview& view, const char* key, const BranchLayout* layout) : key_(key) {
    const char* number = strrchr(key, '_');
    holder_ = make<Matview>(Matview{number ? atoi(number + 1) : 0, view.table, view.owner});

    SideIndex order{"order", NIL};
    List* columns = NIL;
    for (const char* name : {"run", "transaction", "command"}) {
        order.columns = lappend(order.columns, pstrdup(name));
        columns = add_column(columns, name, INT8OID);
    }
    columns = add_column(columns, "logged_at", TIMESTAMPTZOID);
    for (int i = 0; layout != nullptr && i < layout->width(); i++) {
        const auto* source =
            list_nth_node(Var, layout->sources, std::min(i, list_length(layout->sources) - 1));
        const int number = layout->slots != NIL ? list_nth_int(layout->slots, i) : i;
        columns = add_column(columns, value_name(number), getBaseType(source->vartype));
    }
    description_ = {relation_name(psprintf("%d", atoi(key))), columns,
                    list_make1(make<SideIndex>(order))};
}

bool SharedLog::is_intact() const {
    if (side_table_problem(*holder_, description_) != nullptr ||
        relation() != shared_log_named(key_) || find_side_guard(relation()) == nullptr)
        return false;
    SideRelation& table = *open(AccessShareLock);
    Relation index = index_open(table.index(), AccessShareLock);
    const AttrNumber columns[] = {table.stored_number(0), table.stored_number(1),
                                  table.stored_number(2)};
    const bool is_maintained = is_plain_index(index, columns);
    index_close(index, AccessShareLock);
    table.close();
    return is_maintained;
}

bool SharedLog::has_pages() const {
    SideRelation& table = *open(AccessShareLock);
    const bool found = RelationGetNumberOfBlocks(table.relation()) > 0;
    table.close();
    return found;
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

List* SharedLog::value_types() const {
    const Oid table = relation();
    List* types = NIL;
    while (const AttrNumber column = get_attnum(table, value_name(list_length(types))))
        types = lappend_oid(types, get_atttype(table, column));
    return types;
}

SideRelation* SharedLog::open(LOCKMODE mode) const {
    return make<SideRelation>(*holder_, description_, mode);
}

void SharedLog::seek(IndexCursor& cursor, const TransactionRange& range) {
    ScanKeyData keys[3];
    ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(range.run));
    if (range.first_command > 0) {
        ScanKeyInit(&keys[1], 2, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(range.first));
        ScanKeyInit(&keys[2], 3, BTGreaterEqualStrategyNumber, F_INT8GE,
                    Int64GetDatum(range.first_command));
    } else {
        ScanKeyInit(&keys[1], 2, BTGreaterEqualStrategyNumber, F_INT8GE,
                    Int64GetDatum(range.first));
        ScanKeyInit(&keys[2], 2, BTLessStrategyNumber, F_INT8LT, Int64GetDatum(range.end));
    }
    cursor.seek(keys, 3);
}

// It steps around the current run, whose entries may start with many that are dead.
List* SharedLog::runs_in(SideRelation& table) {
    List* runs = NIL;
    IndexCursor cursor(table, table.index());
    for (auto [after, before] : {std::pair<int64, int64>{PG_INT64_MIN, current_run()},
                                 std::pair<int64, int64>{current_run(), PG_INT64_MAX}}) {
        for (;;) {
            ScanKeyData keys[2];
            ScanKeyInit(&keys[0], 1, BTGreaterStrategyNumber, F_INT8GT, Int64GetDatum(after));
            ScanKeyInit(&keys[1], 1, BTLessStrategyNumber, F_INT8LT, Int64GetDatum(before));
            cursor.seek(keys, 2);
            TupleTableSlot* row = cursor.next();
            if (row == nullptr)
                break;
            after = int8_in(row, 0);
            runs = lappend(runs, make<int64>(after));
        }
    }
    cursor.close();
    return lappend(runs, make<int64>(current_run()));
}

bool SharedLog::has_rows_in(TransactionRange range) const {
    bool found = false;
    SideRelation& table = *open(AccessShareLock);
    scan(table, list_make1(&range), [&](TupleTableSlot*) { return !(found = true); });
    table.close();
    return found;
}

// A prepared transaction is among the running ones. If rows with its id can be seen already, they
// are from another cluster.
List* SharedLog::state_of_other_runs(const List* logs) {
    List* ranges = NIL;
    const auto is_listed = [&](int64 run) {
        bool listed = run == current_run();
        for (const TransactionRange* range : each<TransactionRange>(ranges))
            listed |= range->run == run;
        return listed;
    };
    const auto add_unless_seen = [&](const TransactionRange& range) {
        for (const SharedLog* log : each<SharedLog>(logs)) {
            if (log->has_rows_in(range))
                return;
        }
        ranges = lappend(ranges, make<TransactionRange>(range));
    };
    for (const SharedLog* log : each<SharedLog>(logs)) {
        SideRelation& table = *log->open(AccessShareLock);
        for (const int64* run : each<int64>(runs_in(table))) {
            if (is_listed(*run))
                continue;
            ranges = lappend(ranges, make<TransactionRange>(TransactionRange{*run, 0, 1}));
            for (const int64 id : running_transactions())
                add_unless_seen({*run, id, id + 1});
        }
        table.close();
    }
    return ranges;
}

void SharedLog::remove_applied(const List* views) const {
    List* places = NIL;
    for (const Matview* view : each<Matview>(views)) {
        places = lappend(places, try_read_place(*view));
        if (llast(places) == nullptr)
            return;
    }

    SideRelation& table = *open(RowExclusiveLock);
    List* removed = NIL;
    for (const int64* run : each<int64>(runs_in(table))) {
        List* unapplied = NIL;
        for (const LogPlace* place : each<LogPlace>(places))
            unapplied = list_concat(unapplied, place->unapplied(*run));
        removed = list_concat(removed, complement(unapplied, *run));
    }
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
List* open_order_indexes(Relation log, const AttrNumber* columns) {
    List* result = NIL;
    const List* indexes = RelationGetIndexList(log);
    for (int i = 0; i < list_length(indexes); i++) {
        Relation index = index_open(list_nth_oid(indexes, i), RowExclusiveLock);
        if (index->rd_index->indisready && is_plain_index(index, columns))
            result = lappend(result, index);
        else
            index_close(index, RowExclusiveLock);
    }
    return result;
}

}  // namespace rowmatch::views

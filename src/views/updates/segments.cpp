#include "views/updates/segments.h"

extern "C" {
#include "utils/fmgroids.h"
}

namespace rowmatch::views {
namespace {

Value number(int64 value) {
    return value_of(Int64GetDatum(value));
}

int64 number_in(TupleTableSlot* slot, int column) {
    return DatumGetInt64(column_of(slot, column).datum);
}

char* index_name(int32 id) {
    return psprintf("%s_order", part_name(id, Part::segments));
}

Oid index_oid(const Matview& view) {
    const Oid oid = get_relname_relid(index_name(view.id), schema_oid());
    if (!OidIsValid(oid))
        elog(ERROR, "index \"rowmatch.%s\" is missing", index_name(view.id));
    return oid;
}

void compare_with(ScanKey key, int column, const KeyType& type, int strategy, Value value) {
    if (value.null) {
        ScanKeyEntryInitialize(key, SK_ISNULL | SK_SEARCHNULL, column + 1, InvalidStrategy,
                               InvalidOid, InvalidOid, InvalidOid, 0);
    } else {
        ScanKeyEntryInitialize(key, 0, column + 1, type.value_strategy(strategy), InvalidOid,
                               type.collation, get_opcode(type.operator_for(strategy)),
                               value.datum);
    }
}

}  // namespace

List* ResumePoint::add_columns(List* columns, const ViewQuery& view_query) {
    columns = add_column(columns, "order_key", *view_query.position);
    columns = add_column(columns, "look_behind", *view_query.position);
    columns = add_column(columns, "reach", *view_query.position);
    columns = add_column(columns, "row_digest", INT8OID);
    return add_column(columns, "matches", INT8OID);
}

ResumePoint ResumePoint::read(TupleTableSlot* slot, int first_column, const ViewQuery& view_query) {
    return {view_query.position->copy(column_of(slot, first_column)),
            view_query.position->copy(column_of(slot, first_column + 1)),
            view_query.position->copy(column_of(slot, first_column + 2)),
            number_in(slot, first_column + 3), number_in(slot, first_column + 4)};
}

void ResumePoint::write(TupleTableSlot* slot, int first_column) const {
    for (Value value : {position, look_behind, reach, number(row), number(matches)})
        set_column(slot, first_column++, value);
}

List* Segment::columns(const ViewQuery& view_query) {
    List* columns = add_column(NIL, "generation", INT8OID);
    columns = views::add_columns(columns, "partition", view_query.partition);
    columns = ResumePoint::add_columns(columns, view_query);
    columns = add_column(columns, "partition_hash", INT8OID);
    columns = add_column(columns, "keys", UUIDARRAYOID);
    columns = add_column(columns, "source_rows", INT8OID);
    columns = add_column(columns, "checksum", INT8OID);
    return add_column(columns, "skip_degradations", INT8OID);
}

Segment Segment::read(TupleTableSlot* slot, const ViewQuery& view_query) {
    const int rest = 1 + view_query.partition.count + ResumePoint::columns;
    return {view_query.partition.read(slot, 1),
            ResumePoint::read(slot, 1 + view_query.partition.count, view_query),
            number_in(slot, rest),
            DatumGetArrayTypePCopy(column_of(slot, rest + 1).datum),
            number_in(slot, rest + 2),
            number_in(slot, rest + 3),
            number_in(slot, rest + 4)};
}

void Segment::write(TupleTableSlot* slot, const ViewQuery& view_query, int64 generation) const {
    const int rest = 1 + view_query.partition.count + ResumePoint::columns;
    set_column(slot, 0, number(generation));
    view_query.partition.write(slot, 1, partition);
    point.write(slot, 1 + view_query.partition.count);
    set_column(slot, rest, number(partition_hash));
    set_column(slot, rest + 1, value_of(PointerGetDatum(keys)));
    set_column(slot, rest + 2, number(source_rows));
    set_column(slot, rest + 3, number(checksum));
    set_column(slot, rest + 4, number(skip_degradations));
}

void Segment::set_keys(const pg_uuid_t* matches, int count) {
    auto* elements = make_array<Datum>(count);
    for (int i = 0; i < count; i++)
        elements[i] = UUIDPGetDatum(&matches[i]);
    keys = construct_array(elements, count, UUIDOID, UUID_LEN, false, TYPALIGN_CHAR);
}

char* segment_index_statement(int32 id, const ViewQuery& view_query) {
    StringInfoData sql;
    initStringInfo(&sql);
    appendStringInfo(&sql, "CREATE INDEX %s ON rowmatch.%s (generation", index_name(id),
                     part_name(id, Part::segments));
    for (int i = 0; i < view_query.partition.count; i++)
        appendStringInfo(&sql, ", partition_%d", i + 1);
    appendStringInfo(&sql, ", order_key %s NULLS FIRST)",
                     view_query.position->descending ? "DESC" : "ASC");
    return sql.data;
}

SegmentStore::SegmentStore(const Matview& view, const ViewQuery& view_query, int64 generation)
    : view_query_(view_query),
      generation_(generation),
      table_(part_oid(view, Part::segments)),
      cursor_(table_, index_oid(view)) {}

void SegmentStore::close() {
    cursor_.close();
    table_.close();
}

void SegmentStore::insert(const Segment& segment) {
    if (!segment.is_needed())
        return;
    TupleTableSlot* row = table_.new_row();
    segment.write(row, view_query_, generation_);
    table_.insert(row);
}

void SegmentStore::remove(ItemPointer row) {
    simple_table_tuple_delete(table_.relation(), row, GetActiveSnapshot());
}

// A NULL position stands for no bound.
void SegmentStore::seek(const Value* partition, Value position, int strategy) {
    ScanKeyData keys[INDEX_MAX_KEYS];
    ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(generation_));
    int count = 1;
    for (int i = 0; i < view_query_.partition.count; i++, count++)
        compare_with(&keys[count], count, view_query_.partition[i], BTEqualStrategyNumber,
                     partition[i]);
    if (!position.null) {
        compare_with(&keys[count], count, *view_query_.position, strategy, position);
        count++;
    }
    cursor_.seek(keys, count);
}

ResumePoint SegmentStore::last_point_before(const Value* partition, Value change) {
    if (change.null && view_query_.position->nulls_first)
        return {};
    seek(partition, change, BTLessStrategyNumber);
    const int first_column = 1 + view_query_.partition.count;
    while (TupleTableSlot* row = cursor_.next(BackwardScanDirection)) {
        const ResumePoint bare{column_of(row, first_column), {}, column_of(row, first_column + 2)};
        if (!bare.depends_on(change, view_query_))
            return ResumePoint::read(row, first_column, view_query_);
    }
    return {};
}

void SegmentStore::seek_first() {
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(generation_));
    cursor_.seek(&key, 1);
}

void SegmentStore::seek(const Value* partition, const ResumePoint& point) {
    seek(partition, point.position, BTGreaterEqualStrategyNumber);
}

bool SegmentStore::next(Segment* segment, ItemPointer row) {
    TupleTableSlot* slot = cursor_.next();
    if (slot == nullptr)
        return false;
    *segment = Segment::read(slot, view_query_);
    *row = slot->tts_tid;
    return true;
}

}  // namespace rowmatch::views

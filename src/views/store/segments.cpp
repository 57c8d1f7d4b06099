#include "views/store/segments.h"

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

List* Point::add_columns(List* columns, const Shape& shape) {
    columns = add_column(columns, "order_key", *shape.position);
    columns = add_column(columns, "look_behind", *shape.position);
    columns = add_column(columns, "reach", *shape.position);
    columns = add_column(columns, "row_digest", INT8OID);
    return add_column(columns, "matches", INT8OID);
}

Point Point::read(TupleTableSlot* slot, int first_column, const Shape& shape) {
    return {shape.position->copy(column_of(slot, first_column)),
            shape.position->copy(column_of(slot, first_column + 1)),
            shape.position->copy(column_of(slot, first_column + 2)),
            number_in(slot, first_column + 3), number_in(slot, first_column + 4)};
}

void Point::write(TupleTableSlot* slot, int first_column) const {
    for (Value value : {position, look_behind, reach, number(row), number(matches)})
        set_column(slot, first_column++, value);
}

List* Segment::columns(const Shape& shape) {
    List* columns = add_column(NIL, "generation", INT8OID);
    columns = views::add_columns(columns, "partition", shape.partition);
    columns = Point::add_columns(columns, shape);
    columns = add_column(columns, "partition_hash", INT8OID);
    columns = add_column(columns, "keys", UUIDARRAYOID);
    columns = add_column(columns, "source_rows", INT8OID);
    columns = add_column(columns, "checksum", INT8OID);
    return add_column(columns, "skip_degradations", INT8OID);
}

Segment Segment::read(TupleTableSlot* slot, const Shape& shape) {
    const int rest = 1 + shape.partition.count + Point::columns;
    return {shape.partition.read(slot, 1), Point::read(slot, 1 + shape.partition.count, shape),
            number_in(slot, rest),         DatumGetArrayTypePCopy(column_of(slot, rest + 1).datum),
            number_in(slot, rest + 2),     number_in(slot, rest + 3),
            number_in(slot, rest + 4)};
}

void Segment::write(TupleTableSlot* slot, const Shape& shape, int64 generation) const {
    const int rest = 1 + shape.partition.count + Point::columns;
    set_column(slot, 0, number(generation));
    shape.partition.write(slot, 1, partition);
    point.write(slot, 1 + shape.partition.count);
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

char* segment_index_statement(int32 id, const Shape& shape) {
    StringInfoData sql;
    initStringInfo(&sql);
    appendStringInfo(&sql, "CREATE INDEX %s ON rowmatch.%s (generation", index_name(id),
                     part_name(id, Part::segments));
    for (int i = 0; i < shape.partition.count; i++)
        appendStringInfo(&sql, ", partition_%d", i + 1);
    appendStringInfo(&sql, ", order_key %s NULLS FIRST)",
                     shape.position->descending ? "DESC" : "ASC");
    return sql.data;
}

SegmentStore::SegmentStore(const Matview& view, const Shape& shape, int64 generation)
    : shape_(shape),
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
    segment.write(row, shape_, generation_);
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
    for (int i = 0; i < shape_.partition.count; i++, count++)
        compare_with(&keys[count], count, shape_.partition[i], BTEqualStrategyNumber, partition[i]);
    if (!position.null) {
        compare_with(&keys[count], count, *shape_.position, strategy, position);
        count++;
    }
    cursor_.seek(keys, count);
}

Point SegmentStore::last_point_before(const Value* partition, Value change) {
    if (change.null && shape_.position->nulls_first)
        return {};
    seek(partition, change, BTLessStrategyNumber);
    const int first_column = 1 + shape_.partition.count;
    while (TupleTableSlot* row = cursor_.next(BackwardScanDirection)) {
        const Point bare{column_of(row, first_column), {}, column_of(row, first_column + 2)};
        if (!bare.depends_on(change, shape_))
            return Point::read(row, first_column, shape_);
    }
    return {};
}

void SegmentStore::seek_first() {
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(generation_));
    cursor_.seek(&key, 1);
}

void SegmentStore::seek(const Value* partition, const Point& point) {
    seek(partition, point.position, BTGreaterEqualStrategyNumber);
}

bool SegmentStore::next(Segment* segment, ItemPointer row) {
    TupleTableSlot* slot = cursor_.next();
    if (slot == nullptr)
        return false;
    *segment = Segment::read(slot, shape_);
    *row = slot->tts_tid;
    return true;
}

}  // namespace rowmatch::views

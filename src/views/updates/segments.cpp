#include "views/updates/segments.h"

namespace rowmatch::views {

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
            int8_in(slot, first_column + 3), int8_in(slot, first_column + 4)};
}

void ResumePoint::write(TupleTableSlot* slot, int first_column) const {
    for (Value value : {position, look_behind, reach, int8_value(row), int8_value(matches)})
        set_column(slot, first_column++, value);
}

SideTable segments_table(const ViewQuery& view_query) {
    List* columns = add_column(NIL, "generation", INT8OID);
    columns = add_columns(columns, "partition", view_query.partition);
    columns = ResumePoint::add_columns(columns, view_query);
    columns = add_column(columns, "partition_hash", INT8OID);
    columns = add_column(columns, "keys", UUIDARRAYOID);
    columns = add_column(columns, "skip_degradations", INT8OID);
    for (const char* name : {"low", "high", "last_matched"})
        columns = add_column(columns, name, *view_query.position);
    columns = add_column(add_column(columns, "matches_at_end", INT8OID), "is_floor", BOOLOID);

    List* keys = column_names("partition", view_query.partition.count, "order_key");
    const SideIndex order{.name = "order",
                          .columns = lcons(pstrdup("generation"), keys),
                          .descending = view_query.position->descending,
                          .nulls_first = true};
    return {"segments", columns, list_make1(make<SideIndex>(order))};
}

Segment Segment::read(TupleTableSlot* slot, const ViewQuery& view_query) {
    const int point = 1 + view_query.partition.count;
    const int rest = point + ResumePoint::columns;
    const Value keys = column_of(slot, rest + 1);
    Segment segment{view_query.partition.read(slot, 1), ResumePoint::read(slot, point, view_query),
                    int8_in(slot, rest), keys.null ? nullptr : DatumGetArrayTypePCopy(keys.datum),
                    int8_in(slot, rest + 2)};
    if (keys.null || ARR_HASNULL(segment.keys))
        segment.set_keys(nullptr, 0);
    const auto position = [&](int column) {
        return view_query.position->copy(column_of(slot, rest + column));
    };
    segment.extent = {position(3), position(4)};
    segment.last_matched = position(5);
    segment.matches_at_end = int8_in(slot, rest + 6);
    segment.is_floor = !column_of(slot, rest + 7).null;
    return segment;
}

void Segment::write(TupleTableSlot* slot, const ViewQuery& view_query, int64 generation) const {
    const int rest = 1 + view_query.partition.count + ResumePoint::columns;
    set_column(slot, 0, int8_value(generation));
    view_query.partition.write(slot, 1, partition);
    point.write(slot, 1 + view_query.partition.count);
    set_column(slot, rest, int8_value(partition_hash));
    set_column(slot, rest + 1, value_of(PointerGetDatum(keys)));
    set_column(slot, rest + 2, int8_value(skip_degradations));
    set_column(slot, rest + 3, extent.low);
    set_column(slot, rest + 4, extent.high);
    set_column(slot, rest + 5, last_matched);
    set_column(slot, rest + 6, last_matched.null ? Value{} : int8_value(matches_at_end));
    set_column(slot, rest + 7, is_floor ? value_of(BoolGetDatum(true)) : Value{});
}

void Segment::set_keys(const pg_uuid_t* matches, int count) {
    auto* elements = make_array<Datum>(count);
    for (int i = 0; i < count; i++)
        elements[i] = UUIDPGetDatum(&matches[i]);
    keys = construct_array(elements, count, UUIDOID, UUID_LEN, false, TYPALIGN_CHAR);
}

SegmentStore::SegmentStore(const Matview& view, const ViewQuery& view_query, int64 generation,
                           LOCKMODE mode)
    : view_query_(view_query),
      generation_(generation),
      table_(view, segments_table(view_query), mode),
      cursor_(table_, table_.index()) {}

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

// A NULL position stands for no bound.
void SegmentStore::seek(const Value* partition, Value position, int strategy) {
    ScanKeyData keys[INDEX_MAX_KEYS];
    ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(generation_));
    int count = 1;
    for (int i = 0; i < view_query_.partition.count; i++, count++)
        set_scan_key(&keys[count], count, view_query_.partition[i], BTEqualStrategyNumber,
                     partition[i]);
    if (!position.null) {
        set_scan_key(&keys[count], count, *view_query_.position, strategy, position);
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

ResumePoint SegmentStore::first_point(const Value* partition) {
    seek(partition, {});
    Segment first;
    int64 location = 0;
    return next(&first, &location) && first.is_floor ? first.point : ResumePoint{};
}

std::optional<Range> SegmentStore::extent_of(const Value* partition) {
    Range extent;
    for (const auto& [direction, end] : {std::pair{ForwardScanDirection, &Range::low},
                                         std::pair{BackwardScanDirection, &Range::high}}) {
        seek(partition, {});
        TupleTableSlot* row = cursor_.next(direction);
        if (row == nullptr)
            return std::nullopt;
        extent.*end = Segment::read(row, view_query_).extent.*end;
    }
    return extent;
}

void SegmentStore::seek(const Value* partition, const ResumePoint& point) {
    seek(partition, point.position, BTGreaterEqualStrategyNumber);
}

bool SegmentStore::next(Segment* segment, int64* location) {
    TupleTableSlot* slot = cursor_.next();
    if (slot == nullptr)
        return false;
    *segment = Segment::read(slot, view_query_);
    *location = location_of(slot);
    return true;
}

}  // namespace rowmatch::views

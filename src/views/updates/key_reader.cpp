#include "views/updates/key_reader.h"

namespace rowmatch::views {
namespace {

template <class Read>
Value* read_values(int count, Read read) {
    // One allocation for the three arrays, since this runs for every match.
    auto* values =
        static_cast<Value*>(palloc(count * (sizeof(Value) + sizeof(Datum) + sizeof(bool))));
    auto* datums = reinterpret_cast<Datum*>(values + count);
    auto* nulls = reinterpret_cast<bool*>(datums + count);
    read(datums, nulls);
    for (int i = 0; i < count; i++)
        values[i] = {datums[i], nulls[i]};
    return values;
}

Value* read_order_key(ObservedRows& rows, int64 row, int count) {
    return read_values(
        count, [&](Datum* datums, bool* nulls) { rows.order_key(row, count, datums, nulls); });
}

}  // namespace

KeyReader::KeyReader(RefreshContext& refresh, bool whole_rows)
    : view_query_(refresh.view_query),
      row_order_(refresh.plans().row_order()),
      ends_with_partition_(whole_rows || planner_drops_partition_keys),
      scratch_(new_context()) {}

const Value* KeyReader::partition_key(ObservedRows& rows) const {
    const int count = view_query_.partition.count;
    if (ends_with_partition_)
        return read_order_key(rows, 0, row_order_.count + count) + row_order_.count;
    return read_values(count,
                       [&](Datum* datums, bool* nulls) { rows.partition_key(datums, nulls); });
}

const Value* KeyReader::order_key(ObservedRows& rows, int64 row) const {
    return read_order_key(rows, row, row_order_.count);
}

Value KeyReader::position(ObservedRows& rows, int64 row) const {
    Value value;
    if (view_query_.ordered)
        rows.order_key(row, 1, &value.datum, &value.null);
    return value;
}

Value KeyReader::position_in(const Value* order_key) const {
    return view_query_.ordered ? order_key[0] : Value{};
}

uint64 KeyReader::digest_of(const Value* order_key) {
    digest_.reset();
    digest_.add(row_order_, order_key);
    return digest_.hash();
}

bool KeyReader::find(ObservedRows& rows, const ResumePoint& point, int64* row) {
    bool found = false;
    for (int order = 0; rows.has_row(*row); ++*row) {
        in_scratch(scratch_, [&] {
            const Value* key = order_key(rows, *row);
            order = view_query_.position->compare(position_in(key), point.position);
            found = order == 0 && digest_of(key) == static_cast<uint64>(point.row);
        });
        if (found || order > 0)
            break;
    }
    return found;
}

}  // namespace rowmatch::views

// Without an index, a scan for each partition would be quadratic. So one pass sorts the rows'
// locations by partition, and that serves as the index.
#include "views/updates/scan_input.h"

#include "views/access/attempt.h"

namespace rowmatch::views {
namespace {

// A partition with more rows is found by a scan of its own.
constexpr int max_locations = 65536;

// NULL keys come last.
List* ranges_after(const Place& place, const ViewQuery& view_query) {
    const auto range = [](const Slice& slice) { return make<ScanRange>(ScanRange{slice, {}}); };
    const int count = view_query.partition.count;
    if (place.partition == nullptr)
        return list_make1(range({make_array<Value>(count)}));

    List* ranges = NIL;
    if (!place.point.is_start())
        ranges = lappend(ranges, ScanRange::of(place.partition, place.point, view_query));
    for (int i = count - 1; i >= 0; i--) {
        if (place.partition[i].null)
            continue;
        Value* with_null = view_query.partition.copy(place.partition);
        with_null[i] = {};
        ranges = lappend(ranges, range({place.partition, i, BTGreaterStrategyNumber}));
        ranges = lappend(ranges, range({with_null, i + 1}));
    }
    return ranges;
}

}  // namespace

SourceInput::SourceInput(Plans& plans, const ViewQuery& view_query, const Place& place)
    : plans_(plans),
      view_query_(view_query),
      ranges_(ranges_after(place, view_query)),
      keys_(descriptor_of(add_columns(NIL, "key", view_query.partition))) {}

void SourceInput::close() {
    keys_.close();
    if (rows_ != nullptr)
        std::exchange(rows_, nullptr)->close();
}

void SourceInput::locate_rows(const Slice& slice) {
    if (rows_ != nullptr)
        std::exchange(rows_, nullptr)->close();
    in_context(context_, [&] {
        List* columns = add_columns(NIL, "key", view_query_.partition);
        rows_ = make<Sorter>(descriptor_of(add_column(columns, "location", TIDOID)),
                             view_query_.partition);
    });
    plans_.locate_rows(slice, *rows_);
    next_row_ = rows_->next();
}

ScanRange* SourceInput::next_located_partition() {
    const KeyTypes& keys = view_query_.partition;
    ScanRange* range = ScanRange::of(keys.read(next_row_, 0), {}, view_query_);
    List* locations = NIL;
    for (; next_row_ != nullptr && keys.compare(next_row_, range->slice.keys) == 0;
         next_row_ = rows_->next()) {
        const Pointer location = DatumGetPointer(column_of(next_row_, keys.count).datum);
        if (list_length(locations) <= max_locations)
            locations =
                lappend(locations, make<ItemPointerData>(*reinterpret_cast<ItemPointer>(location)));
    }
    range->slice.locations = list_length(locations) <= max_locations ? locations : NIL;
    return range;
}

// If the input's filters fail there may be too many.
void SourceInput::list_partitions(const Slice& slice) {
    keys_.clear();
    if (attempt([&] { plans_.list_partitions(slice, true, keys_); }) != nullptr) {
        keys_.clear();
        plans_.list_partitions(slice, false, keys_);
    }
}

ScanRange* SourceInput::next_single_partition() {
    for (;;) {
        if (TupleTableSlot* key = keys_.next())
            return ScanRange::of(view_query_.partition.read(key, 0), {}, view_query_);
        if (next_row_ != nullptr)
            return next_located_partition();
        if (next_range_ == list_length(ranges_))
            return nullptr;
        auto* range = static_cast<ScanRange*>(list_nth(ranges_, next_range_++));
        if (range->slice.equal == view_query_.partition.count)
            return range;
        if (plans_.is_indexed())
            list_partitions(range->slice);
        else
            locate_rows(range->slice);
    }
}

}  // namespace rowmatch::views

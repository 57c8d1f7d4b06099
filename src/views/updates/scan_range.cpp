#include "views/updates/scan_range.h"

#include "views/access/role.h"

namespace rowmatch::views {
namespace {

struct StoredRows final : RowReceiver {
    void receive(TupleTableSlot* row) override { tuplestore_puttupleslot(rows, row); }
    Tuplestorestate* rows = tuplestore_begin_heap(false, false, work_mem);
};

}  // namespace

// NULL keys come last.
List* ranges_after(const Place& place, const ViewQuery& view_query) {
    const int count = view_query.partition.count;
    if (place.partition == nullptr)
        return list_make1(make<ScanRange>(ScanRange{{make_array<Value>(count)}, {}}));

    List* ranges = NIL;
    if (!place.point.is_start())
        ranges = lappend(ranges,
                         make<ScanRange>(ScanRange::of(place.partition, place.point, view_query)));
    for (int i = count - 1; i >= 0; i--) {
        if (place.partition[i].null)
            continue;
        Value* with_null = view_query.partition.copy(place.partition);
        with_null[i] = {};
        ranges = lappend(
            ranges, make<ScanRange>(ScanRange{{place.partition, i, BTGreaterStrategyNumber}, {}}));
        ranges = lappend(ranges, make<ScanRange>(ScanRange{{with_null, i + 1}, {}}));
    }
    return ranges;
}

Tuplestorestate* partitions_of(Plans& plans, const Slice& slice) {
    StoredRows keys;
    if (attempt([&] { plans.list_partitions(slice, true, keys); }) != nullptr) {
        tuplestore_clear(keys.rows);
        plans.list_partitions(slice, false, keys);
    }
    return keys.rows;
}

}  // namespace rowmatch::views

#include "views/upkeep/legs.h"

#include "views/base/guard.h"

namespace rowmatch::views {
namespace {

struct StoredRows final : RowReceiver {
    void receive(TupleTableSlot* row) override { tuplestore_puttupleslot(rows, row); }
    Tuplestorestate* rows = tuplestore_begin_heap(false, false, work_mem);
};

}  // namespace

// NULL keys come last.
List* legs_after(const Place& place, const Shape& shape) {
    const int count = shape.partition.count;
    if (place.partition == nullptr)
        return list_make1(make<Leg>(Leg{{make_array<Value>(count)}, {}}));

    List* legs = NIL;
    if (!place.point.is_start())
        legs = lappend(legs, make<Leg>(Leg::of(place.partition, place.point, shape)));
    for (int i = count - 1; i >= 0; i--) {
        if (place.partition[i].null)
            continue;
        Value* with_null = shape.partition.copy(place.partition);
        with_null[i] = {};
        legs = lappend(legs, make<Leg>(Leg{{place.partition, i, BTGreaterStrategyNumber}, {}}));
        legs = lappend(legs, make<Leg>(Leg{{with_null, i + 1}, {}}));
    }
    return legs;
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

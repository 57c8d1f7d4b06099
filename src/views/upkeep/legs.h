// Cuts what is left of a pass over the source into slices that a query can ask for.
#pragma once

#include "views/store/progress.h"
#include "views/upkeep/plans.h"

namespace rowmatch::views {

struct Leg {
    Slice slice;
    Point start;

    // One partition, from that point on.
    static Leg of(const Value* partition, const Point& start, const Shape& shape) {
        return {{partition, shape.partition.count}, start};
    }
};

// The legs that follow a place, in order.
List* legs_after(const Place& place, const Shape& shape);

// The keys of the slice's partitions, in order. If the input's filters fail there may be too many.
Tuplestorestate* partitions_of(Plans& plans, const Slice& slice);

// Calls `visit` with a leg for each partition of `leg`, in order, until it returns false.
template <class Visit>
void for_each_partition(Plans& plans, const Shape& shape, const Leg& leg, Visit visit) {
    if (leg.slice.equal == shape.partition.count) {
        visit(leg);
        return;
    }
    Tuplestorestate* keys = partitions_of(plans, leg.slice);
    TupleTableSlot* key = MakeSingleTupleTableSlot(
        descriptor_of(add_columns(NIL, "key", shape.partition)), &TTSOpsMinimalTuple);
    MemoryContext scratch = new_context();
    for (bool more = true; more && fetch_stored(keys, key);)
        in_scratch(scratch,
                   [&] { more = visit(Leg::of(shape.partition.read(key, 0), {}, shape)); });
    tuplestore_end(keys);
}

}  // namespace rowmatch::views

// Cuts what is left of a pass over the source into slices that a query can ask for.
#pragma once

#include "views/query/plans.h"
#include "views/updates/rebuild/progress.h"

namespace rowmatch::views {

struct ScanRange {
    Slice slice;
    ResumePoint start;

    // One partition, from that point on.
    static ScanRange of(const Value* partition, const ResumePoint& start,
                        const ViewQuery& view_query) {
        return {{partition, view_query.partition.count}, start};
    }
};

// The ranges that follow a place, in order.
List* ranges_after(const Place& place, const ViewQuery& view_query);

// The keys of the slice's partitions, in order. If the input's filters fail there may be too many.
Tuplestorestate* partitions_of(Plans& plans, const Slice& slice);

// Calls `visit` with a range for each partition of `range`, in order, until it returns false.
template <class Visit>
void for_each_partition(Plans& plans, const ViewQuery& view_query, const ScanRange& range,
                        Visit visit) {
    if (range.slice.equal == view_query.partition.count) {
        visit(range);
        return;
    }
    Tuplestorestate* keys = partitions_of(plans, range.slice);
    TupleTableSlot* key = MakeSingleTupleTableSlot(
        descriptor_of(add_columns(NIL, "key", view_query.partition)), &TTSOpsMinimalTuple);
    MemoryContext scratch = new_context();
    for (bool more = true; more && fetch_stored(keys, key);)
        in_scratch(scratch, [&] {
            more = visit(ScanRange::of(view_query.partition.read(key, 0), {}, view_query));
        });
    tuplestore_end(keys);
}

}  // namespace rowmatch::views

#include "views/updates/generation.h"

#include <algorithm>

namespace rowmatch::views {
namespace {

// Calls `visit` with each segment of a partition and its location, and adds their hashes to the
// list.
template <class Visit>
List* visit_segments(SegmentStore& store, const Value* partition, List* hashes, Visit visit) {
    MemoryContext context = CurrentMemoryContext;
    store.seek(partition, {});
    repeat_in_scratch([&] {
        Segment segment;
        int64 location = 0;
        if (!store.next(&segment, &location))
            return false;
        visit(segment, location);
        if (hashes == NIL || *static_cast<int64*>(llast(hashes)) != segment.partition_hash)
            in_context(context,
                       [&] { hashes = lappend(hashes, make<int64>(segment.partition_hash)); });
        return true;
    });
    return hashes;
}

List* carry_over_failed(const RefreshContext& refresh) {
    const Matview& view = refresh.view;
    SegmentStore old_segments(view, refresh.view_query, refresh.state.generation);
    SegmentStore new_segments(view, refresh.view_query, refresh.state.generation + 1);
    FailureStore failures(view, refresh.view_query, refresh.state.generation + 1);
    List* hashes = NIL;
    for (int i = 0; i < failures.count(); i++) {
        // A rebuild may have loaded part of the partition before it failed.
        hashes = visit_segments(new_segments, failures.partition(i), hashes,
                                [&](const Segment&, int64 row) { new_segments.remove(row); });
        hashes = visit_segments(old_segments, failures.partition(i), hashes,
                                [&](const Segment& old, int64) { new_segments.insert(old); });
    }
    failures.close();
    new_segments.close();
    old_segments.close();
    see_own_writes();
    return hashes;
}

int64 count_degradations(const RefreshContext& refresh) {
    int64 count = 0;
    SideRelation segments(refresh.view, segments_table(refresh.view_query));
    const int column = segments.column("skip_degradations");
    segments.for_each([&](TupleTableSlot* row) { count += int8_in(row, column); });
    segments.close();
    return count;
}

}  // namespace

void keep_only_generation(const RefreshContext& refresh, int64 generation) {
    for (const SideTable& description :
         {segments_table(refresh.view_query), failures_table(refresh.view_query),
          sources_table(refresh.view_query)}) {
        SideRelation table(refresh.view, description);
        table.for_each([&](TupleTableSlot* row) {
            if (generation_of(row) != generation || generation < 0)
                table.remove(row);
        });
        table.close();
    }
    see_own_writes();
}

void begin_generation(const RefreshContext& refresh) {
    keep_only_generation(refresh, refresh.state.generation);
    record_sources(refresh.view, refresh.sources, refresh.state.generation + 1);
}

GenerationWriter::GenerationWriter(RefreshContext& refresh)
    : view_query_(refresh.view_query),
      generation_(refresh.state.generation + 1),
      segments_(refresh.view, segments_table(view_query_)),
      inserter_(segments_),
      failures_(refresh.view, view_query_, generation_) {
    if (const ErrorData* error = refresh.plans().keyless_error())
        failures_.add_keyless(*error);
}

void GenerationWriter::close() {
    failures_.close();
    inserter_.close();
    segments_.close();
    see_own_writes();
}

void GenerationWriter::add(const ScanResult& result) {
    if (result.kind == ScanResult::Kind::failure) {
        failures_.add({result.segment.partition, result.sqlstate, result.message});
    } else if (result.kind == ScanResult::Kind::segment && result.segment.is_needed()) {
        TupleTableSlot* row = segments_.new_row();
        result.segment.write(row, view_query_, generation_);
        inserter_.receive(row);
    }
}

FailedPartitions::FailedPartitions(List* hashes)
    : hashes_(make_array<int64>(list_length(hashes))), count_(list_length(hashes)) {
    for (int i = 0; i < count_; i++)
        hashes_[i] = *static_cast<int64*>(list_nth(hashes, i));
    std::sort(hashes_, hashes_ + count_);
}

bool FailedPartitions::contain(const RowKey& key) const {
    return std::binary_search(hashes_, hashes_ + count_, key.partition);
}

FailedPartitions install_generation(RefreshContext& refresh) {
    const FailedPartitions failed(carry_over_failed(refresh));
    keep_only_generation(refresh, ++refresh.state.generation);
    refresh.state.skip_degradations = count_degradations(refresh);
    refresh.totals.skip_degradations = 0;
    return failed;
}

}  // namespace rowmatch::views

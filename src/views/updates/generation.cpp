#include "views/updates/generation.h"

#include <algorithm>

namespace rowmatch::views {
namespace {

// Calls `visit` with each segment of a partition, and adds their hashes to the list.
template <class Visit>
List* visit_segments(SegmentStore& store, const Value* partition, List* hashes, Visit visit) {
    MemoryContext context = CurrentMemoryContext;
    store.seek(partition, {});
    store.for_each_next([&](const Segment& segment, ItemPointer row) {
        visit(segment, row);
        if (hashes == NIL || *static_cast<int64*>(llast(hashes)) != segment.partition_hash)
            in_context(context,
                       [&] { hashes = lappend(hashes, make<int64>(segment.partition_hash)); });
    });
    return hashes;
}

List* carry_over_failed(const RefreshContext& refresh) {
    const Matview& view = refresh.view;
    SegmentStore old_segments(view, *refresh.view_query, view.generation);
    SegmentStore new_segments(view, *refresh.view_query, view.generation + 1);
    FailureStore failures(view, *refresh.view_query, view.generation + 1);
    List* hashes = NIL;
    for (int i = 0; i < failures.count(); i++) {
        // A rebuild may have loaded part of the partition before it failed.
        hashes = visit_segments(new_segments, failures.partition(i), hashes,
                                [&](const Segment&, ItemPointer row) { new_segments.remove(row); });
        hashes = visit_segments(old_segments, failures.partition(i), hashes,
                                [&](const Segment& old, ItemPointer) { new_segments.insert(old); });
    }
    failures.close();
    new_segments.close();
    old_segments.close();
    see_own_writes();
    return hashes;
}

int64 count_degradations(const Matview& view) {
    int64 count = 0;
    Table segments(part_oid(view, Part::segments));
    segments.scan([&](TupleTableSlot* row) {
        count += DatumGetInt64(column_of(row, segments.descriptor()->natts - 1).datum);
        return true;
    });
    segments.close();
    return count;
}

}  // namespace

GenerationWriter::GenerationWriter(const RefreshContext& refresh)
    : view_query_(*refresh.view_query),
      generation_(refresh.view.generation + 1),
      segments_(part_oid(refresh.view, Part::segments)),
      inserter_(segments_),
      failures_(refresh.view, view_query_, generation_) {
    if (const ErrorData* error = refresh.plans->keyless_error())
        failures_.add_keyless(*error);
}

void GenerationWriter::close() {
    failures_.close();
    inserter_.close();
    segments_.close();
    see_own_writes();
}

void GenerationWriter::add(const Piece& piece) {
    if (piece.kind == Piece::Kind::failure) {
        failures_.add({piece.segment.partition, piece.sqlstate, piece.message});
    } else if (piece.kind == Piece::Kind::segment && piece.segment.is_needed()) {
        TupleTableSlot* row = segments_.new_row();
        piece.segment.write(row, view_query_, generation_);
        inserter_.add(row);
    }
}

FailedPartitions::FailedPartitions(List* hashes)
    : hashes_(make_array<int64>(list_length(hashes))), count_(list_length(hashes)) {
    for (int i = 0; i < count_; i++)
        hashes_[i] = *static_cast<int64*>(list_nth(hashes, i));
    std::sort(hashes_, hashes_ + count_);
}

bool FailedPartitions::contains(const RowKey& key) const {
    return std::binary_search(hashes_, hashes_ + count_, key.partition);
}

FailedPartitions install_generation(RefreshContext& refresh) {
    Matview& view = refresh.view;
    const FailedPartitions held(carry_over_failed(refresh));
    discard_generation(view, view.generation++);
    view.skip_degradations = count_degradations(view);
    refresh.totals.skip_degradations = 0;
    view.fingerprint = refresh.sources.fingerprint;
    return held;
}

void discard_generation(const Matview& view, int64 generation) {
    for (Part part : {Part::segments, Part::failures}) {
        Table table(part_oid(view, part));
        table.scan([&](TupleTableSlot* row) {
            if (generation_of(row) == generation)
                table.remove(row);
            return true;
        });
        table.close();
    }
    see_own_writes();
}

}  // namespace rowmatch::views

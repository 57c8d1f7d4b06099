// It first tries one scan for all partitions. If that fails, it starts again with a scan for each,
// so that an error is put down to the right one, even an error in the input's filter. Partitions
// whose rows' locations are known go in groups, and singly only if their group fails.
//
// Where order does not matter, it first sets aside the partition that was being matched, and tries
// the others together again.
#include "views/updates/full_scan.h"

#include "views/access/attempt.h"
#include "views/updates/segment_builder.h"

namespace rowmatch::views {
namespace {

constexpr int64 no_budget = -1;
constexpr int max_set_aside = 2;
constexpr int group_partitions = 256;
constexpr int group_rows = 16384;

// A batch is a List of ScanRange.
class FullScan final : SegmentBuilder, BatchJob<List*> {
  public:
    FullScan(RefreshContext& refresh, ScanInput& input, int64 budget, ResultBuffer& results)
        : SegmentBuilder(refresh, input.has_feed()),
          input_(input),
          budget_(budget),
          results_(results) {}

    // Returns whether it reached the end.
    bool scan();

  private:
    void put_row(TupleTableSlot* row, Value) override { results_.rows.receive(row); }
    void put_segment(const Segment& segment) override;
    bool stops_at(const ResumePoint& point, int64 segment_rows) override;
    bool stops_between_partitions() override { return paused_ = is_spent(rows_); }
    bool skips_partition(const Value* partition) override;

    // The log names the row, so the repair at the end of a rebuild mends the seam.
    bool survives_lost_start() override { return true; }

    void run(List* ranges) override;
    void keep(List*) override {}
    void discard(List*) override;
    bool remove_obstacle() override;
    void split(List*) override;
    void fail(List* range, const ErrorData& error) override;

    void try_group(List* group);
    bool is_spent(int64 rows) const { return budget_ != no_budget && rows >= budget_; }

    ScanInput& input_;
    int64 budget_;
    ResultBuffer& results_;
    int64 rows_ = 0;
    bool paused_ = false;
    ResumePoint pause_point_;
    List* set_aside_ = NIL;  // ScanRanges of one partition each
    List* group_ = NIL;      // likewise, and in order, while they are scanned together

    // As they were before the latest run.
    ResultBuffer::Mark old_results_{};
    RefreshTotals old_totals_;
    int64 old_rows_ = 0;
};

void FullScan::put_segment(const Segment& segment) {
    results_.add({ScanResult::Kind::segment, segment});
    rows_ += segment.source_rows;
    refresh_.totals.partitions += segment.point.is_start() && !segment.is_continued;
    if (paused_)
        results_.add({ScanResult::Kind::pause, {segment.partition, pause_point_}});
}

bool FullScan::stops_at(const ResumePoint& point, int64 segment_rows) {
    pause_point_ = point;
    return paused_ = is_spent(rows_ + segment_rows);
}

bool FullScan::skips_partition(const Value* partition) {
    // A location does not say which table it is in, so a group's scan can meet others' rows.
    if (group_ != NIL) {
        const auto order = [&](void* range) {
            return view_query_.partition.compare(partition,
                                                 static_cast<ScanRange*>(range)->slice.keys);
        };
        return order(linitial(group_)) < 0 || order(llast(group_)) > 0;
    }
    for (const ScanRange* range : each<ScanRange>(set_aside_)) {
        if (view_query_.partition.compare(range->slice.keys, partition) == 0)
            return true;
    }
    return false;
}

void FullScan::run(List* ranges) {
    old_results_ = results_.mark();
    old_totals_ = refresh_.totals;
    old_rows_ = rows_;
    for (const ScanRange* range : each<ScanRange>(ranges)) {
        const bool is_one =
            range->slice.equal > 0 && range->slice.equal == view_query_.partition.count;
        if (!paused_)
            track(range->slice, range->start, budget_ != no_budget || is_one,
                  input_.feed_for(*range));
    }
}

void FullScan::discard(List*) {
    results_.roll_back_to(old_results_);
    refresh_.totals = old_totals_;
    rows_ = old_rows_;
    paused_ = false;
}

bool FullScan::remove_obstacle() {
    if (group_ != NIL)
        return false;
    if (input_.remove_obstacle())
        return true;
    if (budget_ != no_budget || list_length(set_aside_) == max_set_aside ||
        current_partition() == nullptr)
        return false;
    set_aside_ = lappend(set_aside_, ScanRange::of(view_query_.partition.copy(current_partition()),
                                                   {}, view_query_));
    return true;
}

void FullScan::try_group(List* group) {
    if (group == NIL)
        return;
    ScanRange all{{make_array<Value>(view_query_.partition.count)}, {}};
    for (const ScanRange* range : each<ScanRange>(group))
        all.slice.locations = list_concat(all.slice.locations, range->slice.locations);
    group_ = group;
    try_together_then_singly(list_make1(&all));
    group_ = NIL;
}

void FullScan::split(List*) {
    if (group_ != NIL) {
        for (ScanRange* range : each<ScanRange>(std::exchange(group_, NIL)))
            try_alone(list_make1(range));
        return;
    }
    set_aside_ = NIL;
    repeat_in_scratch([&] {
        List* group = NIL;
        ScanRange* range = input_.next_single_partition();
        for (int rows = 0; range != nullptr && range->slice.locations != NIL &&
                           list_length(group) < group_partitions && rows < group_rows;
             range = input_.next_single_partition()) {
            group = lappend(group, range);
            rows += list_length(range->slice.locations);
        }
        try_group(group);
        if (range != nullptr)
            try_alone(list_make1(range));
        return range != nullptr && !paused_;
    });
}

void FullScan::fail(List* range, const ErrorData& error) {
    const Failure failure =
        Failure::of(static_cast<ScanRange*>(linitial(range))->slice.keys, error);
    results_.add(
        {ScanResult::Kind::failure, {failure.partition, {}}, failure.sqlstate, failure.message});
    refresh_.totals.partitions++;
}

bool FullScan::scan() {
    try_together_then_singly(input_.all_ranges());
    for (ScanRange* range : each<ScanRange>(std::exchange(set_aside_, NIL)))
        try_alone(list_make1(range));
    return !paused_;
}

}  // namespace

void match_all(RefreshContext& refresh, ResultBuffer& results) {
    SourceInput input(refresh.plans(), refresh.view_query, {});
    FullScan(refresh, input, no_budget, results).scan();
    input.close();
}

bool match_batch(RefreshContext& refresh, ScanInput& input, int64 budget, ResultBuffer& results) {
    return FullScan(refresh, input, budget, results).scan();
}

}  // namespace rowmatch::views

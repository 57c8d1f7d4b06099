// A pass first tries one scan for all partitions. If that fails, it starts again with a scan for
// each, so that an error is put down to the right one, even an error in the input's filter.
//
// Without an index a scan for each is quadratic. So a pass with no budget first tries the partition
// that was being matched alone and, if it fails again, repeats the one scan without it.
#include "views/updates/full_scan.h"

#include "views/updates/scan_range.h"
#include "views/updates/segment_builder.h"

namespace rowmatch::views {
namespace {

constexpr int64 no_budget = -1;
constexpr int max_skipped = 32;

class FullScan final : SegmentBuilder {
  public:
    FullScan(RefreshContext& refresh, ResultBuffer& results, int64 budget)
        : SegmentBuilder(refresh, budget != no_budget),
          results_(results),
          trial_(view_query_, refresh.row_descriptor),
          budget_(budget) {}

    // Each returns whether it reached the end.
    bool run(List* ranges);
    bool run(InputCursor& input, const Place& place);

  private:
    void put_row(TupleTableSlot* row, Value) override { target_->add_row(row); }
    void put_segment(const Segment& segment) override;
    bool stops_at(const ResumePoint& point, int64 segment_rows) override;
    bool stops_between_partitions() override { return paused_ = is_spent(rows_); }
    bool skips_partition(const Value* partition) override;

    // The log names the row, so the repair at the end of a rebuild mends the seam.
    bool survives_lost_start() override { return true; }

    bool is_spent(int64 rows) const { return budget_ != no_budget && rows >= budget_; }
    ErrorData* try_ranges(List* ranges, ResultBuffer& target);
    bool try_together(List* ranges);
    bool convict(const Value* partition);
    void run_alone(ScanRange range);
    void add_failure(ResultBuffer& target, const Failure& failure);

    ResultBuffer& results_;
    ResultBuffer trial_;
    ResultBuffer* target_ = nullptr;
    int64 budget_;
    InputCursor* input_ = nullptr;
    int64 rows_ = 0;
    bool paused_ = false;
    ResumePoint pause_point_;
    List* skipped_ = NIL;  // of Failure
};

void FullScan::put_segment(const Segment& segment) {
    target_->add_piece({Piece::Kind::segment, segment}, view_query_);
    rows_ += segment.source_rows;
    refresh_.totals.partitions += segment.point.is_start();
    if (paused_)
        target_->add_piece({Piece::Kind::pause, {segment.partition, pause_point_}}, view_query_);
}

bool FullScan::stops_at(const ResumePoint& point, int64 segment_rows) {
    pause_point_ = point;
    return paused_ = is_spent(rows_ + segment_rows);
}

void FullScan::add_failure(ResultBuffer& target, const Failure& failure) {
    target.add_piece(
        {Piece::Kind::failure, {failure.partition, {}}, failure.sqlstate, failure.message},
        view_query_);
    refresh_.totals.partitions++;
}

bool FullScan::skips_partition(const Value* partition) {
    for (const Failure* failure : each<Failure>(skipped_)) {
        if (view_query_.partition.compare(failure->partition, partition) == 0) {
            add_failure(*target_, *failure);
            return true;
        }
    }
    return false;
}

// After an error it leaves `target` empty.
ErrorData* FullScan::try_ranges(List* ranges, ResultBuffer& target) {
    const RefreshTotals totals = refresh_.totals;
    const int64 rows = rows_;
    target_ = &target;
    ErrorData* error = attempt([&] {
        for (const ScanRange* range : each<ScanRange>(ranges)) {
            const bool is_one =
                range->slice.equal > 0 && range->slice.equal == view_query_.partition.count;
            if (input_ != nullptr)
                input_->limit_to(is_one ? range->slice.keys : nullptr);
            if (!paused_)
                track(range->slice, range->start, budget_ != no_budget || is_one, input_);
        }
    });
    if (error != nullptr) {
        target.clear();
        refresh_.totals = totals;
        rows_ = rows;
        paused_ = false;
    }
    return error;
}

// Adds the partition to those skipped if it fails by itself.
bool FullScan::convict(const Value* partition) {
    partition = view_query_.partition.copy(partition);
    ScanRange alone = ScanRange::of(partition, {}, view_query_);
    const RefreshTotals totals = refresh_.totals;
    const ErrorData* error = try_ranges(list_make1(&alone), trial_);
    trial_.clear();
    refresh_.totals = totals;
    rows_ = 0;
    if (error != nullptr)
        skipped_ = lappend(skipped_, make<Failure>(Failure::of(partition, error)));
    return error != nullptr;
}

bool FullScan::try_together(List* ranges) {
    while (try_ranges(ranges, results_) != nullptr) {
        if (refresh_.plans->exclude_keyless_rows())
            continue;
        if (budget_ != no_budget || list_length(skipped_) == max_skipped ||
            current_partition() == nullptr || !convict(current_partition())) {
            skipped_ = NIL;
            return false;
        }
    }
    return true;
}

void FullScan::run_alone(ScanRange range) {
    if (const ErrorData* error = try_ranges(list_make1(&range), trial_))
        add_failure(results_, Failure::of(range.slice.keys, error));
    else
        results_.take_all(trial_);
}

bool FullScan::run(List* ranges) {
    if (!try_together(ranges)) {
        for (const ScanRange* range : each<ScanRange>(ranges)) {
            if (paused_)
                break;
            for_each_partition(*refresh_.plans, view_query_, *range, [&](const ScanRange& alone) {
                run_alone(alone);
                return !paused_;
            });
        }
    }
    trial_.close();
    return !paused_;
}

bool FullScan::run(InputCursor& input, const Place& place) {
    input_ = &input;
    input.seek(place);
    List* ranges = ranges_after({}, view_query_);
    if (!place.point.is_start())
        ranges = lcons(make<ScanRange>(ScanRange::of(place.partition, place.point, view_query_)),
                       ranges);

    if (try_ranges(ranges, results_) != nullptr) {
        input.seek(place);
        MemoryContext scratch = new_context();
        for (bool more = true; more && !paused_;) {
            in_scratch(scratch, [&] {
                const Value* partition = input.upcoming();
                more = partition != nullptr;
                if (!more)
                    return;
                const bool resumes = !place.point.is_start() &&
                                     view_query_.partition.compare(partition, place.partition) == 0;
                run_alone(
                    ScanRange::of(partition, resumes ? place.point : ResumePoint{}, view_query_));
                if (!paused_)
                    input.seek({partition, {}});
            });
        }
    }
    trial_.close();
    return !paused_;
}

}  // namespace

void match_all(RefreshContext& refresh, ResultBuffer& results) {
    FullScan(refresh, results, no_budget).run(ranges_after({}, *refresh.view_query));
}

bool match_batch(RefreshContext& refresh, const Place& place, int64 budget, SavedInput* saved,
                 ResultBuffer& results) {
    FullScan pass(refresh, results, budget);
    if (saved == nullptr)
        return pass.run(ranges_after(place, *refresh.view_query));
    InputCursor input(*saved, *refresh.view_query);
    return pass.run(input, place);
}

}  // namespace rowmatch::views

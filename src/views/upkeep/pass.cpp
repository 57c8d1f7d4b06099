// A pass first tries one scan for all partitions. If that fails, it starts again with a scan for
// each, so that an error is put down to the right one, even an error in the input's filter.
//
// Without an index a scan for each is quadratic. So a pass with no budget first tries the partition
// that was being matched alone and, if it fails again, repeats the one scan without it.
#include "views/upkeep/pass.h"

#include "views/upkeep/legs.h"
#include "views/upkeep/tracker.h"

namespace rowmatch::views {
namespace {

constexpr int64 no_budget = -1;
constexpr int max_skipped = 32;

class Pass final : Tracker {
  public:
    Pass(Upkeep& upkeep, Spool& spool, int64 budget)
        : Tracker(upkeep, budget != no_budget),
          spool_(spool),
          trial_(shape_, upkeep.row_descriptor),
          budget_(budget) {}

    // Each returns whether it reached the end.
    bool run(List* legs);
    bool run(InputCursor& input, const Place& place);

  private:
    void put_row(TupleTableSlot* row, Value) override { target_->add_row(row); }
    void put_segment(const Segment& segment) override;
    bool stops_at(const Point& point, int64 segment_rows) override;
    bool stops_between_partitions() override { return paused_ = is_spent(rows_); }
    bool skips_partition(const Value* partition) override;

    // The log names the row, so the repair at the end of a rebuild mends the seam.
    bool survives_lost_start() override { return true; }

    bool is_spent(int64 rows) const { return budget_ != no_budget && rows >= budget_; }
    ErrorData* try_legs(List* legs, Spool& target);
    bool try_together(List* legs);
    bool convict(const Value* partition);
    void run_alone(Leg leg);
    void add_failure(Spool& target, const Failure& failure);

    Spool& spool_;
    Spool trial_;
    Spool* target_ = nullptr;
    int64 budget_;
    InputCursor* input_ = nullptr;
    int64 rows_ = 0;
    bool paused_ = false;
    Point pause_point_;
    List* skipped_ = NIL;  // of Failure
};

void Pass::put_segment(const Segment& segment) {
    target_->add_piece({Piece::Kind::segment, segment}, shape_);
    rows_ += segment.source_rows;
    upkeep_.totals.partitions += segment.point.is_start();
    if (paused_)
        target_->add_piece({Piece::Kind::pause, {segment.partition, pause_point_}}, shape_);
}

bool Pass::stops_at(const Point& point, int64 segment_rows) {
    pause_point_ = point;
    return paused_ = is_spent(rows_ + segment_rows);
}

void Pass::add_failure(Spool& target, const Failure& failure) {
    target.add_piece(
        {Piece::Kind::failure, {failure.partition, {}}, failure.sqlstate, failure.message}, shape_);
    upkeep_.totals.partitions++;
}

bool Pass::skips_partition(const Value* partition) {
    for (const Failure* failure : each<Failure>(skipped_)) {
        if (shape_.partition.compare(failure->partition, partition) == 0) {
            add_failure(*target_, *failure);
            return true;
        }
    }
    return false;
}

// After an error it leaves `target` empty.
ErrorData* Pass::try_legs(List* legs, Spool& target) {
    const Totals totals = upkeep_.totals;
    const int64 rows = rows_;
    target_ = &target;
    ErrorData* error = attempt([&] {
        for (const Leg* leg : each<Leg>(legs)) {
            const bool is_one = leg->slice.equal > 0 && leg->slice.equal == shape_.partition.count;
            if (input_ != nullptr)
                input_->limit_to(is_one ? leg->slice.keys : nullptr);
            if (!paused_)
                track(leg->slice, leg->start, budget_ != no_budget || is_one, input_);
        }
    });
    if (error != nullptr) {
        target.clear();
        upkeep_.totals = totals;
        rows_ = rows;
        paused_ = false;
    }
    return error;
}

// Adds the partition to those skipped if it fails by itself.
bool Pass::convict(const Value* partition) {
    partition = shape_.partition.copy(partition);
    Leg alone = Leg::of(partition, {}, shape_);
    const Totals totals = upkeep_.totals;
    const ErrorData* error = try_legs(list_make1(&alone), trial_);
    trial_.clear();
    upkeep_.totals = totals;
    rows_ = 0;
    if (error != nullptr)
        skipped_ = lappend(skipped_, make<Failure>(Failure::of(partition, error)));
    return error != nullptr;
}

bool Pass::try_together(List* legs) {
    while (try_legs(legs, spool_) != nullptr) {
        if (upkeep_.plans->exclude_keyless_rows())
            continue;
        if (budget_ != no_budget || list_length(skipped_) == max_skipped ||
            current_partition() == nullptr || !convict(current_partition())) {
            skipped_ = NIL;
            return false;
        }
    }
    return true;
}

void Pass::run_alone(Leg leg) {
    if (const ErrorData* error = try_legs(list_make1(&leg), trial_))
        add_failure(spool_, Failure::of(leg.slice.keys, error));
    else
        spool_.take_all(trial_);
}

bool Pass::run(List* legs) {
    if (!try_together(legs)) {
        for (const Leg* leg : each<Leg>(legs)) {
            if (paused_)
                break;
            for_each_partition(*upkeep_.plans, shape_, *leg, [&](const Leg& alone) {
                run_alone(alone);
                return !paused_;
            });
        }
    }
    trial_.close();
    return !paused_;
}

bool Pass::run(InputCursor& input, const Place& place) {
    input_ = &input;
    input.seek(place);
    List* legs = legs_after({}, shape_);
    if (!place.point.is_start())
        legs = lcons(make<Leg>(Leg::of(place.partition, place.point, shape_)), legs);

    if (try_legs(legs, spool_) != nullptr) {
        input.seek(place);
        MemoryContext scratch = new_context();
        for (bool more = true; more && !paused_;) {
            in_scratch(scratch, [&] {
                const Value* partition = input.upcoming();
                more = partition != nullptr;
                if (!more)
                    return;
                const bool resumes = !place.point.is_start() &&
                                     shape_.partition.compare(partition, place.partition) == 0;
                run_alone(Leg::of(partition, resumes ? place.point : Point{}, shape_));
                if (!paused_)
                    input.seek({partition, {}});
            });
        }
    }
    trial_.close();
    return !paused_;
}

}  // namespace

void match_all(Upkeep& upkeep, Spool& spool) {
    Pass(upkeep, spool, no_budget).run(legs_after({}, *upkeep.shape));
}

bool match_batch(Upkeep& upkeep, const Place& place, int64 budget, SavedInput* saved,
                 Spool& spool) {
    Pass pass(upkeep, spool, budget);
    if (saved == nullptr)
        return pass.run(legs_after(place, *upkeep.shape));
    InputCursor input(*saved, *upkeep.shape);
    return pass.run(input, place);
}

}  // namespace rowmatch::views

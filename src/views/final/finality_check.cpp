#include "views/final/finality_check.h"

#include <algorithm>

#include "views/final/watermark_state.h"

namespace rowmatch::views {

FinalityCheck::FinalityCheck(const ViewQuery& view_query, PartitionScan* scans,
                             MemoryContext context, bool skips_errors)
    : type_(*view_query.position),
      within_(Distance::of_within(view_query)),
      scans_(scans),
      context_(context),
      scratch_(new_context()),
      skips_errors_(skips_errors) {}

// How many rows after a match's last must be settled.
int64 FinalityCheck::rows_awaited() const {
    return std::max<int64>(footprint_.ahead, footprint_.end_anchor ? 1 : 0);
}

bool FinalityCheck::met_end(const Progress& progress) const {
    return progress.met_end || progress.reach > scan_->rows;
}

Value FinalityCheck::position_of(int64 row) {
    Value position;
    rows_->order_key(row, 1, &position.datum, &position.null);
    return position;
}

// Whether WITHIN confines the attempt at `row` to rows whose neighbours are known. Unlike its
// deadline, this is known before the attempt is made.
bool FinalityCheck::is_closed_by_within(int64 row) {
    const int64 awaited = rows_awaited();
    if (within_ == nullptr || scan_->rows - awaited <= row)
        return false;
    bool closed = false;
    in_scratch(scratch_, [&] {
        const Value horizon = awaited == 0 ? scan_->watermark : position_of(scan_->rows - awaited);
        closed = within_->is_exceeded(position_of(row), horizon);
    });
    return closed;
}

// Otherwise it records the deadline.
bool FinalityCheck::is_past_deadline() {
    const AttemptDeadline deadline = rows_->deadline();
    if (deadline.kind != AttemptDeadline::Kind::bounded)
        return deadline.kind == AttemptDeadline::Kind::settled;
    if (is_below(value_of(deadline.key), scan_->watermark, type_))
        return true;
    in_context(context_, [&] { scan_->outcome.deadline = type_.copy(value_of(deadline.key)); });
    return false;
}

Resume FinalityCheck::begin_partition(ObservedRows& rows) {
    Datum number = 0;
    bool null = false;
    rows.partition_key(&number, &null);
    scan_ = &scans_[DatumGetInt64(number)];
    rows_ = &rows;
    footprint_ = rows.footprint();
    if (!attempts_expire_.has_value())
        attempts_expire_ = rows.always_has_deadline();
    return scan_->start;
}

bool FinalityCheck::resume_point(ObservedRows& rows, const Progress& progress) {
    end_partition(rows, progress);
    degradation_ = 0;
    // A closed attempt has met the end. This one need not.
    if (met_end(progress) && !is_closed_by_within(progress.at.row))
        rows.forget_attempts();
    return true;
}

void FinalityCheck::end_partition(ObservedRows&, const Progress& progress) {
    scan_->outcome.end = progress.at;
    end_test();
}

void FinalityCheck::skip_degraded(Degradation kind) {
    degradation_ = 1 << static_cast<int>(kind);
}

bool FinalityCheck::attempt_stands(const Progress& progress) {
    PartitionScan::Outcome& outcome = scan_->outcome;
    if (met_end(progress) && !is_closed_by_within(outcome.end.row) && !is_past_deadline())
        return false;
    outcome.skip_degradations += degradation_ != 0;
    outcome.degradation_kinds |= degradation_;
    shows_match_ = scan_->skipper == nullptr || scan_->skipper->begin_output(outcome.end.row);
    return true;
}

bool FinalityCheck::shows_match(int64_t current) {
    if (scan_->skipper != nullptr)
        scan_->skipper->note_row(current);
    return shows_match_;
}

bool FinalityCheck::begin_test(int64_t row) {
    return scan_->skipper == nullptr || scan_->skipper->begin_test(row);
}

void FinalityCheck::end_test() {
    if (scan_->skipper != nullptr)
        scan_->skipper->end_step();
}

}  // namespace rowmatch::views

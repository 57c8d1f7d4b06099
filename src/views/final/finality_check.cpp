#include "views/final/finality_check.h"

#include <algorithm>

namespace rowmatch::views {

FinalityCheck::FinalityCheck(PartitionScan* scans, Distance* within, Value watermark)
    : scans_(scans), within_(within), watermark_(watermark), scratch_(new_context()) {}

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

// Whether WITHIN confines the attempt at `row` to rows whose neighbours are known.
bool FinalityCheck::is_closed(int64 row) {
    const int64 awaited = rows_awaited();
    if (within_ == nullptr || scan_->rows - awaited <= row)
        return false;
    bool closed = false;
    in_scratch(scratch_, [&] {
        const Value horizon = awaited == 0 ? watermark_ : position_of(scan_->rows - awaited);
        closed = within_->is_exceeded(position_of(row), horizon);
    });
    return closed;
}

Resume FinalityCheck::begin_partition(ObservedRows& rows) {
    Datum number = 0;
    bool null = false;
    rows.partition_key(&number, &null);
    scan_ = &scans_[DatumGetInt64(number)];
    rows_ = &rows;
    footprint_ = rows.footprint();
    return scan_->start;
}

bool FinalityCheck::resume_point(ObservedRows& rows, const Progress& progress) {
    scan_->end = progress.at;
    degradation_ = 0;
    // A closed attempt has met the end. This one need not.
    if (met_end(progress) && !is_closed(progress.at.row))
        rows.forget_attempts();
    return true;
}

void FinalityCheck::skip_degraded(Degradation kind) {
    degradation_ = 1 << static_cast<int>(kind);
}

bool FinalityCheck::attempt_stands(const Progress& progress) {
    if (met_end(progress) && !is_closed(scan_->end.row))
        return false;
    scan_->skip_degradations += degradation_ != 0;
    scan_->degradation_kinds |= degradation_;
    return true;
}

}  // namespace rowmatch::views

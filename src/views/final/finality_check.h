// Lets a scan over a partition's settled rows go as far as no row still to come can change it.
//
// An attempt that did not meet the end of those rows would go the same way however they went on. In
// "a b c d | a b" over a, b, c, the attempt asks for a fourth row before it settles for "a b", so
// it does not stand, and nor does any later one. One that met the end stands only if WITHIN keeps
// every later row out of it, and out of the reach of its NEXT and $.
#pragma once

#include "pg/scan/observer.h"
#include "views/final/watermark_state.h"

namespace rowmatch::views {

// One partition in one scan. Rows are numbered from its first in the scan.
struct PartitionScan {
    int64 rows = 0;
    Resume start;

    Resume end;  // the first attempt that does not stand
    int64 skip_degradations = 0;
    uint8 degradation_kinds = 0;
};

class FinalityCheck final : public ScanObserver {
  public:
    // The scan's partition key is an index into `trials`. `within` may be null.
    FinalityCheck(PartitionScan* scans, Distance* within, Value watermark);

    // These two are known once a partition has been scanned.
    const Footprint& footprint() const { return footprint_; }
    bool watermark_closes() const { return within_ != nullptr && rows_awaited() == 0; }

  private:
    Resume begin_partition(ObservedRows& rows) override;
    bool resume_point(ObservedRows& rows, const Progress& progress) override;
    bool attempt_stands(const Progress& progress) override;
    void skip_degraded(Degradation kind) override;
    void end_partition(ObservedRows&, const Progress& progress) override {
        scan_->end = progress.at;
    }
    void output_row(ObservedRows&, const Progress&, int64_t, int64_t) override {}
    bool finished() override { return false; }
    bool judges_attempts() const override { return true; }

    int64 rows_awaited() const;
    bool met_end(const Progress& progress) const;
    Value position_of(int64 row);
    bool is_closed(int64 row);

    PartitionScan* scans_;
    Distance* within_;
    Value watermark_;
    MemoryContext scratch_;
    Footprint footprint_;
    ObservedRows* rows_ = nullptr;
    PartitionScan* scan_ = nullptr;
    uint8 degradation_ = 0;  // of the latest attempt, as a bit
};

}  // namespace rowmatch::views

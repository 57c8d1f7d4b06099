// Lets a scan over a partition's settled rows go as far as no row still to come can change it.
//
// An attempt that did not meet the end of those rows would go the same way however they went on. In
// "a b c d | a b" over a, b, c, the attempt asks for a fourth row before it settles for "a b", so
// it does not stand, and nor does any later one. One that met the end stands if the watermark is
// past its deadline, from WITHIN or from DEFINE: every later row then fails just as the end did.
// With NEXT or $, WITHIN must keep later rows out of their reach too.
#pragma once

#include <optional>

#include "pg/scan/observer.h"
#include "views/final/error_skipper.h"
#include "views/query/distance.h"

namespace rowmatch::views {

// One partition in one scan. Rows are numbered from its first in the scan.
struct PartitionScan {
    int64 rows = 0;
    Resume start;
    Value watermark;                  // no later row is below it
    ErrorSkipper* skipper = nullptr;  // once a scan has failed, under on_error => 'skip'

    struct Outcome {
        Resume end;        // the first attempt that does not stand
        Value deadline{};  // its, if it has one
        int64 skip_degradations = 0;
        uint8 degradation_kinds = 0;
    } outcome;
};

class FinalityCheck final : public ScanObserver {
  public:
    // The scan's partition key is an index into `scans`. Deadlines are allocated in `context`.
    FinalityCheck(const ViewQuery& view_query, PartitionScan* scans, MemoryContext context,
                  bool skips_errors);

    // These two are known once a partition has been scanned.
    const Footprint& footprint() const { return footprint_; }
    std::optional<bool> attempts_expire() const { return attempts_expire_; }

  private:
    Resume begin_partition(ObservedRows& rows) override;
    bool resume_point(ObservedRows& rows, const Progress& progress) override;
    bool attempt_stands(const Progress& progress) override;
    void skip_degraded(Degradation kind) override;
    void end_partition(ObservedRows&, const Progress& progress) override;
    void output_row(ObservedRows&, const Progress&, int64_t, int64_t) override {}
    bool finished() override { return false; }
    bool judges_attempts() const override { return true; }

    bool skips_errors() const override { return skips_errors_; }
    bool begin_test(int64_t row) override;
    void end_test() override;
    bool shows_match(int64_t current) override;

    int64 rows_awaited() const;
    bool met_end(const Progress& progress) const;
    Value position_of(int64 row);
    bool is_closed_by_within(int64 row);
    bool is_past_deadline();

    const KeyType& type_;
    Distance* within_;  // may be null
    PartitionScan* scans_;
    MemoryContext context_;
    MemoryContext scratch_;
    bool skips_errors_;
    Footprint footprint_;
    std::optional<bool> attempts_expire_;
    ObservedRows* rows_ = nullptr;
    PartitionScan* scan_ = nullptr;

    // Of the latest attempt.
    uint8 degradation_ = 0;  // as a bit
    bool shows_match_ = true;
};

}  // namespace rowmatch::views

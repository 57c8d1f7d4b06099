// One run of a RowMatch node, from its first row to its end or rescan. It is the root of all the
// scan's C++ objects. Engine code, except where noted.
#pragma once

#include <memory>
#include <optional>

#include "core/match/scan.h"
#include "pg/eval/evaluator.h"
#include "pg/eval/prepared_clause.h"
#include "pg/scan/child_reader.h"
#include "pg/scan/observer.h"
#include "pg/scan/output_row.h"
#include "pg/scan/row_chunks.h"
#include "pg/scan/server_host.h"
#include "pg/scan/shared_scan.h"
#include "pg/scan/statistics.h"

namespace rowmatch {

class Engine final : ScanListener, ObservedRows {
  public:
    // Allocates datums in CurrentMemoryContext, which must last for the scan. `shared` may be null.
    Engine(CustomScanState* node, Binding& binding, SharedScan* shared,
           const Observation& observation);

    // Server code. Computes the next row, each of the binding's outputs at its place. Values are
    // good until the next call. False at the end.
    bool next(Datum* values, bool* nulls);

    // Server code. Closes the files, and gives what the run has counted.
    const Statistics& finish();

    int64_t degradations() const { return statistics_.scan.degradations; }

  private:
    std::unique_ptr<RowSource> make_source(RowChunkFeed* feed);
    ScanOptions make_options() const;
    void load();
    bool advance(Datum* values, bool* nulls);

    void skip_degraded(Degradation kind) override;
    Resume begin_partition() override;
    bool resume_point(const Progress& progress) override;
    void end_partition(const Progress& progress) override;
    bool finished() override;
    int64_t first_row_needed() override;
    bool attempt_stands(const Progress& progress) override;

    bool has_row(int64_t row) override;
    void partition_key(Datum* values, bool* nulls) override;
    void order_key(int64_t row, int count, Datum* values, bool* nulls) override;
    Footprint footprint() override { return prepared_.clause.footprint(); }
    int64_t last_row_of_match() override {
        return scan_.is_unmatched() ? scan_.row() : std::max(scan_.row(), scan_.match().end() - 1);
    }
    void forget_attempts() override;
    AttemptDeadline deadline() override;
    bool always_has_deadline() override;

    CustomScanState* node_;
    const Binding& binding_;
    SharedScan* shared_;
    ScanObserver* observer_;
    RowChunkReceiver* chunks_;
    bool hashes_;
    size_t budget_;
    Statistics statistics_;
    ServerHost host_;
    PreparedClause prepared_;
    bool shares_;  // other processes may match parts of the same partition
    ChildReader reader_;
    std::optional<FeedReader> feed_;
    std::optional<SharedRuns> exchange_;
    std::unique_ptr<RowSource> source_;
    Evaluator evaluator_;
    Scan scan_;
    OutputRow output_;
    bool degraded_[2] = {};
    bool loaded_ = false;
    bool done_ = false;
};

}  // namespace rowmatch

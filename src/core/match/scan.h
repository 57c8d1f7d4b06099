// Runs a clause over a source of partitions, and says which rows to output.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/clause.h"
#include "core/eval/conditions.h"
#include "core/match/cuts.h"
#include "core/match/matcher.h"
#include "core/match/one_pass.h"
#include "core/match/progress.h"
#include "core/rows/window.h"

namespace rowmatch {

class ScanListener {
  public:
    virtual void skip_degraded(Degradation kind) = 0;

    // The rest are called only if ScanOptions::resumable.
    virtual Resume begin_partition() = 0;
    virtual bool resume_point(const Progress& progress) = 0;  // false to skip the partition's rest
    virtual void end_partition(const Progress& progress) = 0;
    virtual bool finished() = 0;                              // asked after each partition
    virtual int64_t first_row_needed() { return INT64_MAX; }  // asked before rows are dropped

    // Called only if ScanOptions::judged. False drops the attempt and the partition's rest.
    virtual bool attempt_stands(const Progress&) { return true; }

  protected:
    ~ScanListener() = default;
};

struct ScanOptions {
    const Kernels* kernels = &native_kernels();
    size_t page_memory = 0;
    MemoLimits memo{};
    bool resumable = false;
    bool judged = false;   // and resumable; every attempt then has a resume point
    bool one_pass = true;  // where it can, unless judged
    bool shares = false;   // the source may give shares of partitions, and Cuts::may_exist
};

class Scan {
  public:
    struct Environment {
        Host& host;
        HostEvaluator& evaluator;
        ScanListener& listener;
        ScanStats& stats;
        std::span<VariableStats> variable_stats;
    };

    // The clause must be complete, and outlive the scan.
    Scan(const Clause& clause, const RowFormat& format, RowSource& source,
         const Environment& environment, const ScanOptions& options);

    // Moves to the next output row, and sets match() up for its measures.
    bool next();

    // The input row that it stands for: under ONE ROW PER MATCH, the one at which the match starts.
    // In the window form, match() is empty for an unmatched row.
    int64_t row() const { return row_; }
    // The row whose attempt gave it. Under SEEK, or if it is unmatched, that is the row itself.
    int64_t first_row() const { return unmatched_ || clause_.spec.frame ? row_ : match_.begin(); }
    bool is_unmatched() const { return unmatched_; }
    Progress progress() const;

    // At a resume point of a judged scan: goes on as a scan that started there would, so that the
    // reach is that of the attempts to come.
    void forget_attempts() { matcher_.begin_partition(); }

    // While the listener judges an attempt.
    Outlook outlook();
    bool always_has_deadline() const { return !seeks() && matcher_.always_has_deadline(); }

    Shortcuts shortcuts() const { return matcher_.shortcuts(); }
    Window& window() { return window_; }
    MatchState& match() { return match_; }
    ScalarEvaluator& scalar() { return scalar_; }
    Pager& pager() { return pager_; }
    size_t memo_memory() const { return matcher_.peak_memory(); }

  private:
    bool seeks() const { return clause_.spec.frame && clause_.spec.frame->seek; }
    bool next_row_of_match();
    bool find_start();
    bool begin_partition();
    void discard_passed_rows();
    bool find_match();
    bool attempt();
    void attempt_in_frame();
    int64_t skip_target();

    const Clause& clause_;
    ScanListener& listener_;
    ScanStats& stats_;
    bool resumable_;
    bool judged_;
    Footprint footprint_;
    Pager pager_;
    Window window_;
    MatchState match_;
    ScalarEvaluator scalar_;
    Conditions::Context context_;
    Conditions conditions_;
    Matcher matcher_;
    std::optional<OnePassMatcher> one_pass_;
    std::optional<Cuts> cuts_;

    bool begun_ = false;
    bool in_partition_ = false;
    Resume next_;
    int64_t covered_ = 0;    // rows before this one have been in a match, or passed
    int64_t discarded_ = 0;  // when rows were last dropped, the next attempt was here
    int64_t row_ = 0;
    int64_t rows_end_ = 0;  // of the rows of the match that are still to be output
    bool unmatched_ = false;
};

}  // namespace rowmatch

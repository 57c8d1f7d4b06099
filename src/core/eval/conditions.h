// Answers "may this row be that variable?" at the least cost.
//
// A DEFINE is a list of conjuncts, and each is handled in one of three ways:
//   - compiled, and reading only the row and its neighbours: by the kernels, as rows are loaded;
//   - not compiled, or unsure, and reading only those: once, when the row is first tested;
//   - reading the match so far: each time the row is tested, if the others pass. While what it
//     reads stays put, as peak.price does during a run of another variable, by RowSearch too.
// The first two fill a pair of bitmaps that the matcher crosses 64 rows at a time. Whatever can
// raise an error runs only on rows that the pattern tests, and in the order written.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/clause.h"
#include "core/eval/match_state.h"
#include "core/eval/scalar.h"
#include "core/eval/vector.h"

namespace rowmatch {

class Conditions {
  public:
    struct Bits {
        uint64_t possible;  // not known to fail
        uint64_t pending;   // possible, but settle must be asked
    };

    struct Context {
        const Clause& clause;
        Window& window;
        MatchState& match;
        ScalarEvaluator& scalar;
        HostEvaluator& host;
        Pager& pager;
    };

    // `stats` has an element for each variable.
    Conditions(const Context& context, const Kernels& kernels, std::span<VariableStats> stats);

    void begin_partition();
    void discard_before(int64_t row);

    // Whether the partition has this row. If so, its bits are ready.
    bool has(int64_t row) { return row < ready_ || prepare_through(row); }

    // The first row whose bits are not ready. In its word, the bits from it on are zero.
    int64_t ready() const { return ready_; }

    // For the 64 rows of the word that holds `row`, which must be ready.
    Bits bits(int variable, int64_t row) { return variables_[variable]->bits[row >> 6]; }

    // Evaluates a pending row.
    bool settle(int variable, int64_t row);

    // No match can have this row as the variable.
    void strike(int variable, int64_t row) {
        Bits& bits = variables_[variable]->bits.writable(row >> 6);
        bits.possible &= ~(uint64_t{1} << (row & 63));
        bits.pending &= bits.possible;
    }

    bool reads_match(int variable) const { return !variables_[variable]->each_time.empty(); }

    // The rest of the test, for a row that has just been added to the match.
    bool test_last_row(int variable);

    // For RowSearch, which tests rows ahead of the match.
    const std::vector<Conjunct>& tested_each_time(int variable) const {
        return variables_[variable]->each_time;
    }
    VectorEvaluator& kernels() { return vector_; }

    // The kernels' verdicts hold from this row on, where PREV stays inside the frame.
    int64_t frame_edge() const {
        return context_.clause.spec.frame ? context_.match.frame_begin + behind_ : 0;
    }

    void count_tests(int variable, int64_t tested, int64_t passed) {
        stats_[variable].tested += tested;
        stats_[variable].passed += passed;
    }

    // Whether a row is within the WITHIN bound of an attempt's first row, or else within the frame.
    bool is_within(int64_t first, int64_t row);
    bool is_within(int64_t row) { return is_within(context_.match.begin(), row); }

    // The frame has moved forward. Makes the rows pending from which PREV would leave it, since the
    // kernels know of no frame, and returns the first row that is not one of those.
    int64_t reopen_frame_edge();

  private:
    struct Variable {
        explicit Variable(Pager& pager) : bits(pager) {}

        PagedArray<Bits> bits;
        std::vector<Conjunct> once;
        std::vector<Conjunct> each_time;
        std::vector<Conjunct> filters;  // those of each_time that the kernels can always run
    };

    bool prepare_through(int64_t row);
    void run_kernels(int variable, int64_t first, int count);
    bool all_hold(const std::vector<Conjunct>& conjuncts, int64_t row);

    Context context_;
    VectorEvaluator vector_;
    std::span<VariableStats> stats_;
    std::vector<std::unique_ptr<Variable>> variables_;
    int64_t ahead_ = 0;   // how far past a row the kernels read
    int64_t behind_ = 0;  // the longest PREV in any DEFINE
    int64_t ready_ = 0;
};

}  // namespace rowmatch

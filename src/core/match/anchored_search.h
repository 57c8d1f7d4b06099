// Decides short attempts whose conditions compare a row with the attempt's first row.
//
// In PEAK BELOW{3,20} BACK, with BELOW AS price < PEAK.price, a condition reads the match, but only
// its first row. For one attempt it is therefore a bitmap like any other, and one run of the
// kernels gives it for the next 64 rows. What remains is a depth-first search of the pattern's
// automaton that tests single bits. Since a row's verdict does not depend on the way that led to
// it, each position is tried at most once at each row, which bounds an attempt by 64 times the
// automaton's size.
//
// That is not so for a condition that reads a row which the pattern chooses, such as
// LAST(BELOW.price), or an aggregate. An attempt that needs more rows, or one that a kernel is
// unsure of, is left undecided.
#pragma once

#include <array>
#include <vector>

#include "core/eval/conditions.h"
#include "core/match/automaton.h"

namespace rowmatch {

enum class Decision : uint8_t { matched, failed, undecided };

class AnchoredSearch {
  public:
    // Whether the conditions, which must be compiled, read no row of the match but its first.
    static bool suits(const Clause& clause, const Automaton& automaton);

    AnchoredSearch(const Automaton& automaton, const Conditions::Context& context,
                   Conditions& conditions);

    // The bitmaps of `rows` rows from `first` on are ready, and none is pending. viable(position,
    // row) is false where the position cannot lead to a match, and may be asked of the row after
    // them too.
    template <class Viable>
    Decision attempt(int64_t first, int64_t rows, Viable viable);

  private:
    // The choices for one row that have not been ruled out. The first is being explored.
    struct Frame {
        const int* choice;
        const int* end;
    };

    struct Variable {
        int64_t attempt = -1;  // for which the verdicts hold
        VectorEvaluator::Verdicts verdicts{};
    };

    static Frame frame_of(const Automaton::Choices& choices) {
        return {choices.data(), choices.data() + choices.size()};
    }

    void begin(int64_t first, int rows);
    void run_kernels(int variable);
    void store_match(int rows);

    const Automaton& automaton_;
    MatchState& match_;
    Pager& pager_;
    Conditions& conditions_;
    std::vector<Variable> variables_;
    std::vector<uint64_t> tried_;  // for each position, the rows
    std::array<Frame, lanes + 1> stack_{};
    int64_t attempt_ = 0;
    int64_t first_ = 0;
    int rows_ = 0;
};

template <class Viable>
Decision AnchoredSearch::attempt(int64_t first, int64_t rows, Viable viable) {
    begin(first, static_cast<int>(std::min<int64_t>(rows, lanes)));
    Frame frame = frame_of(automaton_.start);
    for (int depth = 0;; frame.choice++) {
        while (frame.choice == frame.end) {
            if (depth == 0)
                return Decision::failed;
            frame = stack_[--depth];
            frame.choice++;
        }
        // Goes deeper for as long as the first choice passes.
        for (int taken = *frame.choice;; taken = *frame.choice) {
            if (taken == Automaton::accept) {
                store_match(depth);
                return Decision::matched;
            }
            if (!viable(taken, first + depth))
                break;
            if (depth == rows_)
                return Decision::undecided;
            const uint64_t bit = uint64_t{1} << depth;
            if ((tried_[taken] & bit) != 0)
                break;
            tried_[taken] |= bit;

            const Automaton::Position& position = automaton_.positions[taken];
            const int index = position.label.variable;
            if (conditions_.reads_match(index)) {
                if (variables_[index].attempt != attempt_)
                    run_kernels(index);
                const auto [passed, unsure] = variables_[index].verdicts;
                if ((unsure & bit) != 0)
                    return Decision::undecided;
                conditions_.count_tests(index, 1, static_cast<int>((passed & bit) != 0));
                if ((passed & bit) == 0)
                    break;
            }
            stack_[depth++] = frame;
            frame = frame_of(position.next);
        }
    }
}

}  // namespace rowmatch

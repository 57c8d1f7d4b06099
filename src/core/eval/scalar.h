// Evaluates compiled expressions for one row, including those that read the match so far.
//
// An aggregate folds in only the rows that it has not seen. One in DEFINE also keeps its state
// after every row, so that backtracking costs nothing.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/clause.h"
#include "core/eval/match_state.h"
#include "core/match/key_table.h"

namespace rowmatch {

class ScalarEvaluator {
  public:
    ScalarEvaluator(const Clause& clause, Window& window, MatchState& match, Pager& pager);

    // `row` is the row in focus, for columns outside any navigation.
    Value evaluate(int index, int64_t row = no_row) {
        const ExpressionNode& node = clause_.nodes[index];
        return steps_[static_cast<size_t>(node.op)](*this, node, row);
    }

    // Unsure for an aggregate of Kind::host.
    Value aggregate(int index);

  private:
    struct State {
        Value value;
        uint64_t inputs = 0;  // for count_distinct, the entry in `seen` that the last row set, or 0
    };

    struct Accumulator {
        Accumulator(Pager& pager, int watcher) : watcher(watcher), history(pager) {}

        int watcher;
        int64_t rows = 0;
        State state;
        PagedArray<State> history;  // the state after each row
        KeyTable seen;              // 1 for each value among the rows
    };

    struct Decoded {
        Word stored = 0;
        int64_t scale = 0;
        Value value;
    };

    // A small function for each operator is much quicker than one large one for all.
    using Step = Value (*)(ScalarEvaluator&, const ExpressionNode&, int64_t);
    static const std::array<Step, op_count> steps_;

    template <Op op>
    static Value step(ScalarEvaluator& self, const ExpressionNode& node, int64_t row) {
        return self.apply<op>(node, row);
    }
    template <Op op>
    Value apply(const ExpressionNode& node, int64_t row);

    Value navigate(const ExpressionNode& node);
    Value operand(int node, int64_t row);
    Value read_column(const ExpressionNode& node, int64_t row);
    Value read_numeric(const ExpressionNode& node, int64_t row);
    Value logical(const ExpressionNode& node, int64_t row);
    void fold(const Aggregate& aggregate, Accumulator& accumulator, int64_t row);
    void fold_distinct(const Aggregate& aggregate, Accumulator& accumulator, Word value);
    static void rewind(const Aggregate& aggregate, Accumulator& accumulator, int64_t rows);

    const Clause& clause_;
    Window& window_;
    MatchState& match_;
    Pager& pager_;
    std::vector<std::unique_ptr<Accumulator>> accumulators_;
    std::vector<uint64_t> key_;
    std::array<Decoded, 256> decoded_{};  // short numerics, by their hash
};

}  // namespace rowmatch

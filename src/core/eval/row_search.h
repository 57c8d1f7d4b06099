// Finds the first or last row that a variable might take, without testing the rows before it.
//
// In "a x*? b" with b AS price < a.price * 0.98, the right side stays the same while x takes rows.
// So b can hold in a block of rows only if the block's least price is below it. For each part of a
// condition that reads only the tested row, a binary tree over words of 64 rows keeps the least and
// greatest value in each block. The rest of the condition is interval arithmetic (ranges.h), and
// the kernels test the words that this cannot rule out. The variable's bitmaps are summed up too.
//
// A search costs the logarithm of its length where the ranges are decisive, as they are for one
// comparison with a fixed value, and otherwise a word at a time. The tree is made only for rows
// that a long search meets. It is of no use for count(*) or max(x.price), which x keeps changing.
#pragma once

#include <memory>
#include <vector>

#include "core/eval/conditions.h"
#include "core/eval/ranges.h"

namespace rowmatch {

class RowSearch {
  public:
    // These rows must be ready. Those before `first` keep their labels, if they have them yet, and
    // only variables in `moving` are given any others before the test.
    struct Rows {
        int64_t first;
        int64_t end;
    };

    RowSearch(const Conditions::Context& context, Conditions& conditions);

    void begin_partition();

    // The first row that may pass, or else `end`, and the last one, or else `first` - 1.
    int64_t first_candidate(int variable, const VariableSet& moving, Rows rows);
    int64_t last_candidate(int variable, const VariableSet& moving, Rows rows);

    // Whether the latest of those relied on the match so far to pass over a row.
    bool read_match() const { return read_match_; }

    // Whether first_doubt can get anywhere in a run of the variable from `row` on.
    bool can_cross(int variable, int64_t row);

    // The first row that may fail, or else `end`. It must come right after can_cross.
    int64_t first_doubt(int variable, Rows rows);

    int64_t blocks_skipped() const { return blocks_skipped_; }

  private:
    // A node of a condition, after its operands.
    struct Term {
        enum class Kind : uint8_t { of_row, fixed, operation, unknown };

        Kind kind;
        Domain domain;
        int node;
        int left = 0;  // terms; for of_row, its place in a block's summary
        int right = 0;
        Range range{};
    };

    // A compiled conjunct that is tested each time.
    struct Test {
        int node;
        std::vector<Navigation> anchors{};  // what it reads of the match; an aggregate as a LAST
        std::vector<int> aggregates{};
        std::vector<Term> terms{};
        bool is_usable = false;  // in this search
    };

    struct Variable {
        explicit Variable(Pager& pager) : blocks(pager) {}

        std::vector<Test> tests;
        bool has_other_tests = false;

        // For each block, whether the bitmaps pass its rows, and then each term of the row.
        PagedArray<Range> blocks;
        int width = 1;
        int64_t base = 0;  // they cover the rows from this one up to `summed`
        int64_t summed = 0;
    };

    enum class Goal : uint8_t { candidate, doubt };

    bool find_anchors(Test& test, int node) const;
    int add_term(Variable& variable, Test& test, int node, Domain domain) const;

    bool begin_search(int variable, Goal goal, const VariableSet& moving, int64_t row);
    int64_t search_forward(Rows rows);
    int64_t search_backward(Rows rows);
    uint64_t test_word(int64_t word, Rows rows);
    void use_blocks(int64_t end);
    bool may_hold_goal(int64_t word, int level);
    bool is_kept(int64_t word, int level) const;
    Range range_of_bits(int64_t word);
    void sum_up_word(int64_t word);
    void sum_up_bits_again(int64_t word);

    Conditions::Context context_;
    Conditions& conditions_;
    std::vector<std::unique_ptr<Variable>> variables_;
    std::vector<Range> summary_;
    int64_t blocks_skipped_ = 0;

    // Of the search in progress.
    int index_ = 0;
    Variable* variable_ = nullptr;
    Goal goal_ = Goal::candidate;
    bool uses_blocks_ = false;
    bool read_match_ = false;
};

}  // namespace rowmatch

// Evaluates compiled conditions for up to 64 adjacent rows at once.
//
// A navigation from the tested row is a shift. Any other must find the same row for all the lanes,
// without loading more, and is evaluated once. So is an aggregate, which must be up to date.
// Each node has a register. Lanes that are null, unsure or past the last row hold junk, which the
// kernels compute with harmlessly and everything else skips.
#pragma once

#include <array>
#include <vector>

#include "core/clause.h"
#include "core/eval/kernels.h"
#include "core/eval/scalar.h"
#include "core/rows/window.h"

namespace rowmatch {

class VectorEvaluator {
  public:
    // A bit for each row.
    struct Verdicts {
        uint64_t passed;
        uint64_t unsure;
    };

    struct Vector {
        const Word* words;  // of a value
        uint64_t truth;     // of a boolean
        uint64_t null;
        uint64_t unsure;
    };

    VectorEvaluator(const Clause& clause, Window& window, ScalarEvaluator& scalar,
                    const Kernels& kernels);

    // The window must hold every row that the condition navigates to, or be complete.
    Verdicts test(int node, int64_t first, int count);

    // The same for any expression. The result is good until the next call.
    Vector values(int node, int64_t first, int count) {
        return evaluate(node, {first, low_bits(count)});
    }

    // What a node's value depends on, as a set of these.
    enum Reads : uint8_t { reads_row = 1, reads_match = 2 };
    int reads(int node) const { return reads_[node]; }

  private:
    // Lane i is row first + i. Only the lanes in `live`, which are adjacent, have a row.
    struct Rows {
        int64_t first;
        uint64_t live;
    };

    int find_reads(const ExpressionNode& node) const;
    Vector evaluate(int index, Rows rows);
    Vector load_column(int index, Rows rows);
    Vector load_numeric(int index, Rows rows);
    Vector broadcast(int index);
    Vector navigate(const ExpressionNode& node, Rows rows);
    Vector logical(int index, Rows rows);
    Vector strict(int index, Rows rows);
    Vector choose(int index, Rows rows);
    Vector check_sign(const ExpressionNode& node, Rows rows);
    Vector read_strings(int index, Rows rows);

    const Clause& clause_;
    Window& window_;
    ScalarEvaluator& scalar_;
    const Kernels& kernels_;
    std::vector<std::array<Word, lanes>> registers_;
    std::vector<int> reads_;
};

}  // namespace rowmatch

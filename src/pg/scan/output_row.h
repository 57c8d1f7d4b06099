// Computes the columns of the scan's output rows.
//
// Most need nothing of the server: a compiled measure, a column of some row of the window, a
// variable's name, or the partition's key, which is decoded once for all its rows. The rest, and a
// compiled measure that comes out unsure, are left for the server's evaluator.
#pragma once

#include <vector>

#include "pg/eval/evaluator.h"
#include "pg/eval/prepared_clause.h"

namespace rowmatch {

class OutputRow {
  public:
    // Engine code. Unless `compile`, every measure is the server's.
    OutputRow(const Binding& binding, const PreparedClause& prepared, Scan& scan, bool compile);

    // Engine code. Puts each output of the scan's current row at its place, but for those that it
    // leaves. Values are good until the next call.
    void compute(Datum* values, bool* nulls);

    bool is_complete() const { return left_.empty(); }

    // Server code. Computes the outputs that were left, in CurrentMemoryContext.
    void complete(Evaluator& evaluator, Datum* values, bool* nulls);

  private:
    enum class Source : uint8_t {
        matched,
        key,         // `index`
        column,      // `index`, of the row that the output row stands for
        row_count,   // of set `index`, for count(*)
        compiled,    // node `index`
        navigation,  // column `index` of the row that `navigation` finds
        classifier,  // the variable of that row
        server,
    };

    struct Item {
        const Output* output;
        Source source = Source::server;
        int index = 0;
        const Navigation* navigation = nullptr;
        Codec codec{};
        bool final = false;
        NullableDatum key{};
        Buffer<char> storage{};  // of a value that is passed by reference
    };

    Item make_measure(const Output* output, int node) const;
    void decode_keys();
    NullableDatum read_column(Item& item, int64_t row);
    NullableDatum compute_measure(Item& item);

    const Binding& binding_;
    const PreparedClause& prepared_;
    Scan& scan_;
    std::vector<Item> items_;
    std::vector<const Output*> left_;
    int64_t partition_ = -1;
};

}  // namespace rowmatch

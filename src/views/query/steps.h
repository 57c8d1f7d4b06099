// What stands above the clause, beyond filters and projections, is done in further steps. Each
// reads a side table that the step before it writes, and the last writes the view:
//
//   first step   the clause            -> matches_N
//   join step    ... JOIN users        -> grouped_N, with a hash of each row's group
//   group step   ... GROUP BY plan     -> the view
//
// A query that groups has both further steps, even without a join, so that matches can freeze while
// their groups are computed anew. A step can be run for any set of its keys: the RowKeys of some
// matches, or the hashes of some groups.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

struct Step {
    enum class Kind : uint8_t { join, group };
    Kind kind;

    // Its outputs end with the key: a RowKey, or a hash. In place of its input it has a SELECT of
    // NULLs, which are `input_width` values and a RowKey. In a group step the last value is the
    // hash.
    Query* query;
    int input_width;

    const char* input_table() const { return kind == Kind::join ? "matches" : "grouped"; }
    List* input_columns() const;  // ColumnDefs

    // A copy of the query that reads a buffer of such rows.
    Query* over_buffer(double rows) const;
};

bool is_grouped(const Query* query);

// Whether it stands for a step's input.
bool is_step_input(const Query* query);

// Sets the first step and the others. Returns the obstacle, or null.
const char* split_into_steps(ViewQuery& view_query);

}  // namespace rowmatch::views

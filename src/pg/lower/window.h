// Analyses the windows that have a row pattern, as part of the SELECT that they stand in. The
// result is not fit to run until split_pattern_windows has seen it. Server code.
#pragma once

#include "pg/lower/analysis.h"

namespace rowmatch {

// Readies the uses of measures in a raw tree for the column hook.
void prepare_measure_uses(const Analysis& analysis, Node* raw);

// The part of the parser's column hook for the frame that is left of clause `index`.
Node* resolve_frame(ParseState* pstate, int index);

// The part for the references that those two make. Null for any other.
Node* resolve_in_window(ParseState* pstate, const ColumnRef* reference);

// If `window` carries the pattern of another window of `query`: that window, and the call of
// _matched, as a FuncExpr. Otherwise nulls.
struct CarriedPattern {
    WindowClause* window = nullptr;
    TargetEntry* matched = nullptr;
};
CarriedPattern carried_pattern(const Query* query, const WindowClause* carrier);

}  // namespace rowmatch

// The calls that mean something only inside a clause. The server has no hook for function calls,
// but has one for column references, so each such call is disguised as one. Server code.
#pragma once

#include <cstdint>

#include "pg/lower/analysis.h"

namespace rowmatch {

enum class PatternCall : uint8_t {
    none,
    prev,
    next,
    first,
    last,
    classifier,
    match_number,
    row_number,
    row_count,
    row_time,
};

// Changes a raw expression in place, leaving its subqueries alone. Returns its calls that have an
// ORDER BY.
List* disguise_pattern_calls(ParseState* pstate, Node* raw);

// The call that `raw` is a disguise for, or null.
FuncCall* disguised_call(Node* raw);

// The raw expression for a lone word such as CLASSIFIER, which Snowflake takes for a call, or null.
Node* call_without_parentheses(ParseState* pstate, const ColumnRef* reference);

PatternCall kind_of(const FuncCall* call);

// As the user spelled it, in capitals.
const char* name_of(const FuncCall* call);

}  // namespace rowmatch

// The marker functions of docs/lowering.md. Server code.
#pragma once

#include <cstdint>

#include "pg/server.h"

namespace rowmatch {

enum class Marker : uint8_t {
    none,
    matched,
    matched_within,
    measure,
    define,
    navigate,
    aggregate,
    classifier,
    match_number,
    row_number,
    planned_aggregate,
    operand,
};

Oid marker_oid(Marker marker);

// For classifier, match_number and row_number: the variant that takes a column, and ignores it.
Oid anchored_marker_oid(Marker marker);

// Of rowmatch._trace, which is found as the markers are, but is called.
Oid trace_function_oid();

// The marker that a FuncExpr or WindowFunc calls; none for any other node.
Marker marker_of(const Node* node);

// The value of a marker's argument that must be a text constant.
char* marker_text(const Node* argument);

// `conditions` is the argument of _matched that holds the DEFINEs. These give its calls of _define,
// and the condition of one variable or else null.
List* definitions_in(Node* conditions);
Node* condition_in(Node* conditions, const char* variable);

// For a marker that is not where lowering puts it.
[[noreturn]] void raise_misplaced_marker();

}  // namespace rowmatch

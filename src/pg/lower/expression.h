// Analyses the expressions of a clause and puts the markers in them. Server code.
#pragma once

#include "pg/lower/analysis.h"

namespace rowmatch {

struct ExpressionScope {
    void enter(const char* new_part, bool new_allows_final = false) {
        part = new_part;
        allows_final = new_allows_final;
    }

    ParseState* pstate;  // whose FROM is the input
    const ClauseSyntax* clause;
    List* order_keys;            // raw
    const char* part = nullptr;  // being analysed, such as "DEFINE"
    bool allows_final = false;
    List* ordered_calls = NIL;        // raw calls with an ORDER BY
    Bitmapset* whole_rows = nullptr;  // locations of the variables' names that stand for their rows
    Bitmapset* applied = nullptr;  // indexes of the annotations whose RUNNING or FINAL was applied
};

// Each takes a raw expression, and scribbles on it.
Node* lower_measure(ExpressionScope& scope, Node* raw);
Node* lower_condition(ExpressionScope& scope, Node* raw);
// For an expression that must read no row. `what` names it in errors.
Node* lower_constant(ExpressionScope& scope, Node* raw, const char* what);
// The same for an offset or a repeat bound, as a bigint.
Node* lower_count(ExpressionScope& scope, Node* raw, const char* what);

// Refuses a RUNNING or FINAL that turned out to precede an ordinary function.
void check_semantics_applied(const ExpressionScope& scope);

// Refuses window and set-returning functions in what `pstate` has just analysed.
void check_scalar(ParseState* pstate, Node* value, const char* part);

// The part of the parser's column hook for expressions. Null leaves the reference to the server.
Node* resolve_in_expression(ExpressionScope& scope, ParseState* pstate, ColumnRef* reference);

}  // namespace rowmatch

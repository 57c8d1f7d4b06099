// Builds the calls of markers (docs/lowering.md), in a form that means the same when a view's
// definition has been printed and parsed again. Server code.
#pragma once

#include "pg/lower/nodes.h"

namespace rowmatch {

// The variable that stands for every row of the match.
inline constexpr const char* all_rows = "";

// The winref of a lowered query's one window.
inline constexpr Index lowered_window = 1;

Node* make_window_marker(Marker marker, Oid type, List* arguments);
Node* make_measure(Node* value);
Node* make_navigation(const char* how, const char* variable, Node* logical, Node* physical,
                      Node* value, int location);

// The Aggref or WindowFunc that `node` is, or wraps as JSON_ARRAYAGG does. Else `node`.
Node* unwrap_call(Node* node);

// `call` is an Aggref, perhaps wrapped. Its collations must be assigned.
Node* make_aggregate(const char* how, const char* variable, Node* call);

// For `value`, which hides `original` in a subquery: repeats a COLLATE that would decide the
// collation of the expression around it.
Node* keep_explicit_collation(Node* value, Node* original);

// A measure can be NULL, which a domain may forbid. It then has the domain's base type.
Node* make_nullable(Node* value);

}  // namespace rowmatch

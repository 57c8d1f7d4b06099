// Binds $1, $2, ... in the user's text to the further arguments of the call. Server code.
#pragma once

#include "pg/lower/analysis.h"

namespace rowmatch {

// `top` is the level above the user's SELECT. Arguments that cannot be copied to each place of use
// go in a subquery in its FROM, which is otherwise left empty.
Arguments* bind_arguments(ParseState* top, const QueryCall& call);

// Whether an argument reads a column or holds a subquery. It is a tree walker, with no context.
bool needs_range_table(Node* node, void* context = nullptr);

// The same tree, with no positions in a text that is no longer the one at hand.
Node* without_locations(Node* node);

}  // namespace rowmatch

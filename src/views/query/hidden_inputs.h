// What a query's result depends on besides the rows of its tables and the settings that a view
// fixes.
#pragma once

#include "views/access/values.h"

namespace rowmatch::views {

// Adds to `digest` the definitions that `tree` depends on and that DDL can change under a view.
// Returns a sentence about something else that can change its result unseen, or null. That goes
// beyond instability(), which decides whether a view is accepted as incremental.
const char* digest_hidden_inputs(Node* tree, Digest& digest);

// The same for the columns of the table's primary key, which order ties.
void digest_primary_key(Oid table, Digest& digest);

}  // namespace rowmatch::views

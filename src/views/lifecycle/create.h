// Creates a view.
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// As the current role, and under its settings. `options.kind` is final or updates; the latter
// becomes recomputed if the query needs that. Returns the table.
Oid create_matview(RangeVar* name, ViewOptions options, bool populate);

// Raises unless each statement takes a new snapshot. `action` is as in "cannot create".
void require_read_committed(const char* action);

}  // namespace rowmatch::views

// Creates a view.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// As the current role, and under its settings. `options.kind` is final or updates; the latter
// becomes recomputed if the query needs that. Returns the table.
Oid create_matview(RangeVar* name, ViewOptions options, bool populate);

// Raises unless the view can have those options with that query, which may be a stored one.
void check_options(const Matview& view, const ViewQuery& view_query, const ViewOptions& options);

// Raises unless each statement takes a new snapshot. `action` is as in "cannot create".
void require_read_committed(const char* action);

}  // namespace rowmatch::views

// The views that emit updates, and so equal their query after each refresh.
#pragma once

#include "views/output/refresh_context.h"

namespace rowmatch::views {

// Repairs what is invalid, or recomputes the view if that is everything.
const ViewKind& updates_view();

// For a query that cannot be maintained incrementally.
const ViewKind& recomputed_view();

// Runs the query, and writes the difference. Rows are keyed by their values. Returns whether
// anything changed.
bool recompute_by_value(RefreshContext& refresh);

}  // namespace rowmatch::views

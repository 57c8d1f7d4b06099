// Refreshes a view after the views that it reads.
#pragma once

#include "views/lifecycle/kinds.h"

namespace rowmatch::views {

// A worker leaves alone the views that are not ready, or not incremental: one that differs at each
// refresh would wake it for ever.
enum class Refresher : uint8_t { user, worker };

// As the current role, which must own the view. Returns the totals of that view alone.
RefreshTotals refresh_chain(Oid table, Refresher refresher);

// For the status view, in a transaction after the one in which a background refresh failed. Does
// nothing if the view is gone, or too damaged to keep it.
void record_error(int32 id, const ErrorData& error);

// Raises for a populated view that outlives its sources. `action` is a verb.
void require_recomputable(const Matview& view, const char* action);

}  // namespace rowmatch::views

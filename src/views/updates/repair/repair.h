// Applies the log to a view, a partition at a time.
#pragma once

#include "views/capture/log.h"
#include "views/output/refresh_context.h"

namespace rowmatch::views {

// Returns false, perhaps halfway, if recomputing the whole view would cost less.
bool repair(RefreshContext& refresh, Changes& changes);

}  // namespace rowmatch::views

// Matches the invalid ranges again, a partition at a time.
#pragma once

#include "views/capture/invalidations.h"
#include "views/output/refresh_context.h"

namespace rowmatch::views {

// Returns false, perhaps halfway, if recomputing the whole view would cost less. That is never
// so once it has a horizon.
bool repair(RefreshContext& refresh, Invalidations& invalid);

}  // namespace rowmatch::views

// Lets a rebuild carry on after its log may have missed changes, as it may across a restore.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/rebuild/progress.h"

namespace rowmatch::views {

struct Verdict {
    const char* obstacle = nullptr;  // why the load must start again
    int64 unchanged_rows = 0;
};

// Compares the source with what has been loaded. Unless there is an obstacle, it logs every
// difference, so that the merge's repair mends them.
Verdict audit_load(RefreshContext& refresh, const LoadProgress& progress);

}  // namespace rowmatch::views

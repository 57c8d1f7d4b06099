// Matches the source from scratch, writing nothing but a spool.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/rebuild/progress.h"
#include "views/updates/result_buffer.h"
#include "views/updates/saved_input.h"

namespace rowmatch::views {

// Every partition, in any order.
void match_all(RefreshContext& refresh, ResultBuffer& results);

// In order from `place`, for about `budget` source rows, which come from `saved` unless it is null.
// The segments have checksums. Returns whether it reached the end.
bool match_batch(RefreshContext& refresh, const Place& place, int64 budget, SavedInput* saved,
                 ResultBuffer& results);

}  // namespace rowmatch::views

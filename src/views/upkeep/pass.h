// Matches the source from scratch, writing nothing but a spool.
#pragma once

#include "views/store/progress.h"
#include "views/upkeep/saved_input.h"
#include "views/upkeep/spool.h"
#include "views/upkeep/upkeep.h"

namespace rowmatch::views {

// Every partition, in any order.
void match_all(Upkeep& upkeep, Spool& spool);

// In order from `place`, for about `budget` source rows, which come from `saved` unless it is null.
// The segments have checksums. Returns whether it reached the end.
bool match_batch(Upkeep& upkeep, const Place& place, int64 budget, SavedInput* saved, Spool& spool);

}  // namespace rowmatch::views

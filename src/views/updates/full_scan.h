// Matches the source from scratch, and writes to no table.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/result_buffer.h"
#include "views/updates/scan_input.h"

namespace rowmatch::views {

// Every partition, in any order.
void match_all(RefreshContext& refresh, ResultBuffer& results);

// In order, for about `budget` source rows. Returns whether it reached the end.
bool match_batch(RefreshContext& refresh, ScanInput& input, int64 budget, ResultBuffer& results);

}  // namespace rowmatch::views

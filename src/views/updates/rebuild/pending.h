// The merge's writes to the view.
#pragma once

#include "views/updates/generation.h"

namespace rowmatch::views {

// Inserts or updates each pending row, except those that are held.
void apply_pending(const Matview& view, ViewWriter& contents, const FailedPartitions& held,
                   bool is_empty);

}  // namespace rowmatch::views

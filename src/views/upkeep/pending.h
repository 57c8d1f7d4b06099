// The merge's writes to the view.
#pragma once

#include "views/upkeep/generation.h"

namespace rowmatch::views {

// Inserts or updates each pending row, except those that are held.
void apply_pending(const Matview& view, Contents& contents, const HeldRows& held, bool is_empty);

}  // namespace rowmatch::views

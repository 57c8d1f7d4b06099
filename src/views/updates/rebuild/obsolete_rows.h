// Finds the view's rows that a rebuild's load did not produce.
#pragma once

#include "views/updates/generation.h"

namespace rowmatch::views {

// Deletes the rows whose key is neither in staging nor held.
void remove_obsolete_rows(const Matview& view, ViewWriter& contents, const FailedPartitions& held);

}  // namespace rowmatch::views

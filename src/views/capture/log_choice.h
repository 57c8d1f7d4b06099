// Which shared log a branch of a view is to read.
#pragma once

#include "views/capture/sharing.h"

namespace rowmatch::views {

// Finds a log that suits the branch, or begins one, and returns the words by which the view's
// trigger is to name it. If the view `has_new_keys`, the log that it has read so far may not suit.
// As the view's owner.
const char* find_or_begin_log(const Matview& view, const ViewQuery& view_query, int branch,
                              bool has_new_keys);

}  // namespace rowmatch::views

// What creation says of a final view that is valid, but may not do what its author meant.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// The query has its event layout.
void advise(const Matview& view, const ViewQuery& view_query, const ViewOptions& options);

}  // namespace rowmatch::views

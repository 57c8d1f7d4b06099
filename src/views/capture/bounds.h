// The positions that a partition or an inheritance child can hold, as its constraints tell.
#pragma once

#include "views/capture/invalidations.h"

namespace rowmatch::views {

// Whether the branch's tables may have such bounds. Adding or removing a partition does not alter
// it.
bool may_have_bounds(const Branch& branch);

// Null unless the position is bounded on both sides, and is never NULL.
Span* bounds_of(Relation leaf, const ViewQuery& view_query, int branch);

}  // namespace rowmatch::views

// Brings a view up to date within one transaction.
#pragma once

#include "views/output/refresh_context.h"

namespace rowmatch::views {

// Fills a new view, which has no primary key yet.
void populate(RefreshContext& refresh);

// Repairs the view if its log can be relied on, and recomputes it if not. Writes nothing if
// nothing has changed, unless `must_save`.
void refresh_view(RefreshContext& refresh, bool must_save = false);

}  // namespace rowmatch::views

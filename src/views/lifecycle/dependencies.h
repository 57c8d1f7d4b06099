// Keeps a view's table, side relations and triggers together when it is dropped or given away.
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// Records that the side relations depend on the view's table, and that on its sources. A dump
// leaves this out, so it is done again after a restore.
void tie_together(const Matview& view);
bool is_tied(const Matview& view);

// After the table has got a new owner.
void follow_owner(const Matview& view);

// After the table has been dropped. Unless `was_tied`, only the side relations' owner may.
void drop_remains(int32 id, bool was_tied);

}  // namespace rowmatch::views

// Brings a view that 0.1.0 stored into today's format (catalog/format_1.h).
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// Locks a view that the current role owns against other changes, and migrates it if need be.
Matview& matview_to_change(Oid table, const char* command);

// For a caller that need not own it. Returns the view as it then is.
const Matview& migrated(const Matview& view);

// For the update script. A view that is too damaged to migrate gets a WARNING, and stays as it is.
void migrate_all();

// Drops the rest of such a view, after its table.
void drop_format_1_remains(int32 id);

// Has their side relations go with the extension. A dump leaves those dependencies out.
void tie_format_1_to_extension();

}  // namespace rowmatch::views

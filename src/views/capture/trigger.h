// The trigger function on a view's sources. Its arguments are the view's id and the branch.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

Oid capture_function();

// For a row of pg_trigger that calls capture_function(). A negative branch stands for any.
bool captures_for(Relation catalog, HeapTuple trigger, int32 id, int branch = -1);

// The Matviews that have a capture trigger on the table.
List* views_reading(Oid table);

void install_capture();

}  // namespace rowmatch::views

// Background refresh: which views have it, and which commits wake their worker.
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// While the library is being preloaded.
void install_wakeups();

// Raises, with what to set, unless it was preloaded.
void require_background();

// The ids, in order. Empty if the database lacks the extension.
List* background_views();

// Says that this transaction may have given a view work to do. Costs one assignment.
void wake_worker_at_commit();

}  // namespace rowmatch::views

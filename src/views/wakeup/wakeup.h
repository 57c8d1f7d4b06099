// Background refresh: which views have it, and which commits wake their worker.
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// Does nothing unless the library is being preloaded.
void install_background();

// Raises, with what to set, unless it was preloaded.
void require_background();

void add_background_view(const Matview& view);
void remove_background_view(const Matview& view);

// The ids, in order. Empty if the database lacks the extension.
List* background_views();

// Says that this transaction may have given a view work to do. Costs one assignment.
void wake_worker_at_commit();

}  // namespace rowmatch::views

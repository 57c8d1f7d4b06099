// Background refresh: which views have it, and which commits wake their worker.
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// While the library is being preloaded.
void install_wakeups();

// Raises, with what to set, unless it was preloaded.
void require_background();

// The Matviews, in order. Empty if the database lacks the extension.
List* background_views();

// These say that this transaction may have given work to any view, or only to those that read the
// table. A view reads its own table.
void wake_worker_at_commit();
void wake_readers_at_commit(Oid table);

// Cancels the view's background refresh, if one is running. The caller must own the view.
void interrupt_background_refresh(const Matview& view);

}  // namespace rowmatch::views

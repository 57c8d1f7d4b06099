// Makes a view's side tables and triggers, and makes them again where they are damaged.
#pragma once

#include "views/lifecycle/kinds.h"

namespace rowmatch::views {

// These switch to the view's owner themselves.

// For a view that has only its table so far.
void create_storage(const Matview& view, const ViewOptions& options, const Query* definition);

void create_guard(const Matview& view);

// For the first consumer.
void create_changelog(const Matview& view);

// All but the changelog.
void drop_storage(const Matview& view);

// After a new query has made it another kind of view. The log is left to replace_capture.
void add_and_drop_side_tables(const Matview& view);

// Brings back lost triggers, and replaces each side table that is not as described by an empty one.
// Returns whether the view's state is lost, so that it must be reset.
bool mend_storage(const Matview& view);

// Computes the view as a new one would be. Its consumers get the difference.
void reset_matview(const Matview& view);

}  // namespace rowmatch::views

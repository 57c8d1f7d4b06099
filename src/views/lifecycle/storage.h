// Makes a view's side tables and triggers, and makes them again where they are damaged.
#pragma once

#include "views/lifecycle/kinds.h"

namespace rowmatch::views {

// Waits for the sources' writers, which need the log in order to commit, and keeps new ones out.
void keep_writers_out(const ViewKind& kind, const ViewQuery& view_query);

// The rest switch to the view's owner themselves.

// For a view that has only its table so far.
void create_storage(const Matview& view, const ViewOptions& options, const Query* definition);

void create_guard(const Matview& view);

// For the first consumer.
void create_changelog(const Matview& view);

// Brings back lost triggers, and replaces each side table that is not as described by an empty one.
// Returns whether the view's state is lost, so that it must be reset.
bool mend_storage(const Matview& view);

// Computes the view as a new one would be. Its consumers get the difference.
void reset_matview(const Matview& view);

}  // namespace rowmatch::views

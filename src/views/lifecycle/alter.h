// Changes a view's options or its query, in the caller's transaction.
#pragma once

#include "views/access/values.h"
#include "views/catalog/matview.h"

namespace rowmatch::views {

// The view is locked, and is the current role's. `options` are its own, with the changes made.
void change_options(const Matview& view, const ViewOptions& options);

// The same, where `options.query` is a text to be read under the caller's settings. The view keeps
// its table, and need not be whole. Unless `populate`, a refresh or a rebuild computes it later.
void change_query(const Matview& view, ViewOptions options, bool populate);

// If a plain view that it reads has been replaced, gives the view its own query again.
void follow_plain_views(const Matview& view);

// The text is read under the caller's settings.
Value parse_watermark(const Matview& view, const char* text);
void change_watermark(const Matview& view, Value position);

}  // namespace rowmatch::views

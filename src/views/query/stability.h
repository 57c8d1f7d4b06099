// Whether a query's result depends on nothing but its tables and the settings that a view fixes.
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// A sentence about the first thing in `tree` that can change by itself, or null.
const char* instability(Node* tree);

// The present values of the settings that change results, as C strings "name=value".
List* settings_to_fix();
List* with_present_search_path(const List* settings);

// See set_setting. A value that the server no longer accepts, such as a text search configuration
// that was renamed, is an error only if the view's query can read it.
void apply_settings(const Matview& view, const List* settings);

// Whether it is a built-in function that uses a text search configuration or dictionary.
bool is_text_search_function(Oid function);

}  // namespace rowmatch::views

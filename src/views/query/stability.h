// Whether a query's result depends on nothing but its tables and the settings that a view fixes.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

// A sentence about the first thing in `tree` that can change by itself, or null.
const char* instability(Node* tree);

// The present values of the settings that change results, as C strings "name=value".
List* settings_to_fix();

// See set_setting.
void apply_settings(List* settings);

// Whether it is a built-in function that uses a text search configuration or dictionary.
bool is_text_search_function(Oid function);

}  // namespace rowmatch::views

// The extension's own objects in this database.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

inline constexpr const char* state_schema_name = "rowmatch_state";

Oid extension_schema();

// Holds the side relations. InvalidOid until ALTER EXTENSION UPDATE has made it.
Oid state_schema();

// Raises, and says what to run, unless the extension's objects are those of this library.
void require_updated_extension();

Oid extension_relation(const char* name);

// One with no arguments, as triggers' functions are. InvalidOid if it is missing.
Oid extension_function(const char* name);

Oid extension_owner();

}  // namespace rowmatch::views

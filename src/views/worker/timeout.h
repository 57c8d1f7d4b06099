// The statement_timeout of a background refresh.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

// What ALTER ROLE or ALTER DATABASE has set for a session of that role here, in milliseconds.
int statement_timeout_of(Oid role, int otherwise);

}  // namespace rowmatch::views

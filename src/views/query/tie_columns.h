// A final view's definition reads its table's primary key in order to break ties, though the query
// may never mention it. That must not keep a serial from becoming a bigint.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

// Gives a table's column another type throughout the definition. False, with the definition spoilt,
// unless the column is read, and only as an ORDER BY key that is not the first.
bool retype_tie_column(Query* definition, Oid table, AttrNumber column, Oid type);

}  // namespace rowmatch::views

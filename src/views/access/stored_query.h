// The queries of the server's views. Nothing here takes a lock.
#pragma once

#include "views/access/objects.h"

namespace rowmatch::views {

// The caller's own copy, not yet rewritten. Null if the relation is no view.
Query* stored_query(Oid view);

RowVersion version_of_query(Oid view);

}  // namespace rowmatch::views

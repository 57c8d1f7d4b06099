// SELECT * in a subquery makes a view depend on every column of the table, so that none of them can
// be dropped or given another type.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

// Where a subquery or a WITH query passes on a column that nothing reads, puts a NULL instead.
void blank_unused_columns(Query* query);

}  // namespace rowmatch::views

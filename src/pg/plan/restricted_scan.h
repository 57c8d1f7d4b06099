// Plans another scan of a clause's table, with more conditions than the query gave it. Server code.
#pragma once

#include "pg/server.h"

extern "C" {
#include "nodes/pathnodes.h"
}

namespace rowmatch {

// A stand-in for `table` that returns `target` from the rows that also pass `conditions`, with its
// cheapest path. Null unless it is a table, or a tree of them, and indexes find those rows.
RelOptInfo* restrict_scan(PlannerInfo* root, const RelOptInfo* table, PathTarget* target,
                          List* conditions);

}  // namespace rowmatch

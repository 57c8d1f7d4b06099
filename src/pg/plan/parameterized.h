// Lets a join on a clause's partition key match only the partitions that it asks for. Server code.
#pragma once

#include "pg/plan/lowered_window.h"

namespace rowmatch {

// Gives the cheapest RowMatch path over a stand-in for the clause's table, in a new relation.
using PathMaker = Path* (*)(PlannerInfo* root, const LoweredWindow& clause, RelOptInfo* input);

// Does nothing unless `rel` is a lowered clause over one table.
void add_parameterized_paths(PlannerInfo* root, RelOptInfo* rel, PathMaker make_path);

// Must be called when a RowMatch path of the relation `matches` is made into a plan.
void request_parameters(PlannerInfo* root, const RelOptInfo* matches);

}  // namespace rowmatch

// Reads only the partitions that have a row which every match needs. Server code.
#pragma once

#include "pg/plan/lowered_window.h"

extern "C" {
#include "nodes/plannodes.h"
}

namespace rowmatch {

// A path for all the rows of those partitions of `input`, if indexes can find them. Else null.
Path* prefiltered_input(PlannerInfo* root, const LoweredWindow& clause, const RelOptInfo* input);

// Must be called for the input of every RowMatch node, once its plan has been made.
void finish_prefilter(const Path* path, Plan* plan);

}  // namespace rowmatch

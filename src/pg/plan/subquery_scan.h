// Takes out of a finished plan what lowering put around a RowMatch scan for the planner's sake.
#pragma once

namespace rowmatch {

void install_subquery_scan_hook();

}  // namespace rowmatch

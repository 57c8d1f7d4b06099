// ALTER TABLE that drops a column or changes its type.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

// Before the statement runs. Raises if the column is a view's own, or one that a view reads. The
// server would refuse the latter too, but could name only the view's definition.
void check_column_change(const RangeVar* target, const AlterTableCmd& command);

}  // namespace rowmatch::views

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

// After it has run. A final view that only breaks ties by an integer column follows it to another
// integer type.
void follow_column_changes(Node* statement);

}  // namespace rowmatch::views

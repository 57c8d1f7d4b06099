// The triggers on a view's sources. Their arguments are the view's id and the branch.
#pragma once

#include "views/access/objects.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

// The table's row trigger for that branch, if it fires for every change. Otherwise null.
const StoredTrigger* find_capture_trigger(Oid table, int32 id, int branch);

// Raises unless the current role may have them.
void check_capture_privileges(const ViewQuery& view_query);

// Makes those that are missing, disabled or altered. The caller has checked the privileges.
// Given `top`, only on that table and those under it.
void create_capture_triggers(const Matview& view, const ViewQuery& view_query,
                             Oid top = InvalidOid);
bool lacks_capture_triggers(const Matview& view, const ViewQuery& view_query);

void drop_capture_triggers(int32 id);

// The Matviews that have a capture trigger on the table.
List* views_reading(Oid table);

}  // namespace rowmatch::views

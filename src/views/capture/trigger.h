// The triggers on a view's sources. Their arguments are the view's id and the branch. A view that
// shares a log (sharing.h) shares its row trigger too, except on inheritance children that are no
// hypertable's chunks.
#pragma once

#include "views/access/objects.h"
#include "views/query/view_query.h"

extern "C" {
#include "commands/trigger.h"
}

namespace rowmatch::views {

struct Membership;

inline constexpr int16 for_rows = TRIGGER_TYPE_ROW | TRIGGER_TYPE_AFTER | TRIGGER_TYPE_INSERT |
                                  TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE;

Oid capture_function();

// The table's row trigger for that branch, if it fires for every change. Otherwise null.
// `membership` is the branch's, if it has one.
const StoredTrigger* find_capture_trigger(Oid table, int32 id, int branch,
                                          const Membership* membership,
                                          char firing = TRIGGER_FIRES_ALWAYS);

// Raises unless the current role may have them.
void check_capture_privileges(const ViewQuery& view_query);

// Makes those that are missing, disabled or altered. The caller has checked the privileges.
// Given `top`, only on that table and those under it.
void create_capture_triggers(const Matview& view, const ViewQuery& view_query,
                             Oid top = InvalidOid);
bool lacks_capture_triggers(const Matview& view, const ViewQuery& view_query);

// After the view has taken other columns or another owner.
void choose_shared_logs_again(const Matview& view, const ViewQuery& view_query);

void drop_capture_triggers(int32 id);

// The Matviews that have a capture trigger on the table.
List* views_reading(Oid table);

}  // namespace rowmatch::views

// Gives a view that has a new query the log and the triggers that this needs.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// Whether those of the old query suit the new. Either is null if its changes are not captured.
bool is_captured_alike(const Matview& view, const ViewQuery* old_query, const ViewQuery* new_query);

// Waits for the sources' writers, which need the log in order to commit, and keeps new ones out
// until the transaction ends.
void keep_writers_out(const ViewQuery& view_query);

// Before a view gets another owner or a column another type, after which it could not read the logs
// that it shares now.
void prepare_to_leave_logs(const Matview& view, const ViewQuery& view_query);

// As the view's owner. The new log is empty.
void replace_capture(const Matview& view, const ViewQuery* old_query, const ViewQuery* new_query);

}  // namespace rowmatch::views

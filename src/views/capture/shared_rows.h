// How a final view takes its rows from the logs that it shares. It must take each row exactly once,
// so its place moves only together with the rows, in one transaction.
#pragma once

#include "views/capture/sharing.h"

namespace rowmatch::views {

// Those that the active snapshot sees, as rows of the view's own log. Null if there are none;
// otherwise the caller closes it.
RowBuffer* take_shared_rows(const Matview& view, const ViewQuery& view_query);

// Moves them to the view's own log, so that it can leave the shared ones. Does nothing for a view
// that is not final. As the view's owner.
void withdraw_shared_rows(const Matview& view, const ViewQuery& view_query);

// Raises if the view shares a log, and has lost its place there.
void check_place(const Matview& view, const ViewQuery& view_query);

// Calls `visit` with each row of all the view's logs, and leaves none of them to be taken again.
template <class Visit>
void take_logged_rows(const Matview& view, const ViewQuery& view_query, Visit visit) {
    RowBuffer* shared = take_shared_rows(view, view_query);
    SideRelation log(view, log_table(view, view_query));
    log.for_each([&](TupleTableSlot* row) {
        visit(row);
        log.remove(row);
    });
    log.close();
    if (shared != nullptr) {
        shared->for_each(visit);
        shared->close();
    }
}

}  // namespace rowmatch::views

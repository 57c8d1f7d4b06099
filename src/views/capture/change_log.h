// A view's log of changes to its sources. A row has the number of a branch, then a set of columns
// for each branch. One with no branch's number says that a change could not be recorded.
//
// A final view's log has a copy of each inserted row. In any other, a row says "this partition
// changed from this position to that one". Writers run no user expression, so it holds the raw
// columns that the keys read, and the refresh computes the keys. If views can share a log
// (shared_log.h), rows of either kind go there instead; the functions here cover that too.
#pragma once

#include "views/capture/invalidations.h"
#include "views/catalog/side_table.h"

namespace rowmatch::views {

struct BranchLayout {
    int branch = -1;
    int first_column = 1;
    List* sources = NIL;  // a Var for each column

    // Set if the position is a bare column that no partition key reads. That column is then the
    // last source, and the log has it twice: the least and the greatest position changed.
    const KeyType* range = nullptr;

    bool copies_rows = false;
    List* slots = NIL;  // if it copies rows to a shared log, an integer for each source (slots.h)

    int width() const { return list_length(sources) + (range != nullptr); }
};

bool copies_rows(const Matview& view);

// It has no index, so that writers cannot conflict.
SideTable log_table(const Matview& view, const ViewQuery& view_query);
BranchLayout branch_layout(const Matview& view, const ViewQuery& view_query, int branch);

// -1 if the row is of no branch.
int branch_of(TupleTableSlot* row, const ViewQuery& view_query);

// Whether the active snapshot sees any row, or this transaction has one still to write.
bool has_logged_changes(const Matview& view, const ViewQuery& view_query);

struct Backlog {
    int64 changes = 0;           // zero only if there are none
    int64 since = PG_INT64_MAX;  // the TimestampTz of the oldest, if that is known
};

// The keys of the shared logs that it reads, as C strings.
List* shared_logs_of(const Matview& view, const ViewQuery& view_query);

// Of those changes. It reads about `sample` of them, however many there are.
Backlog estimate_backlog(const Matview& view, const List* shared_logs, int64 sample);

// These leave none of the rows that the active snapshot sees to be applied. The second is not for a
// final view.
void discard_log(const Matview& view, const ViewQuery& view_query);
void consume_log(const Matview& view, const ViewQuery& view_query, Invalidations& invalidations);

}  // namespace rowmatch::views

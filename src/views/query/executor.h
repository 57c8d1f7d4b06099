// Plans and runs the queries of a refresh, under the active snapshot.
#pragma once

#include "pg/scan/observer.h"
#include "views/access/row_buffer.h"

namespace rowmatch::views {

// Locks what it reads, and applies views and policies. It may alter its argument.
Query* rewrite(Query* query);

// For a query that is not yet rewritten. The plan is never parallel. It is good only for the
// values of `constants`, if there are any.
PlannedStmt* plan_query(Query* query, ParamListInfo constants = nullptr);

// A range table entry for rows that a query reads in place of a table, as a trigger's function
// reads a transition table.
RangeTblEntry* buffer_entry(TupleDesc descriptor);

// For a query that reads only such rows, and lookups.
PlannedStmt* plan_over_buffer(Query* query);

struct Execution {
    ParamListInfo parameters = nullptr;
    const Observation* observation = nullptr;
    RowBuffer* buffer = nullptr;  // from which no row has been taken back
};

// Returns how many skips degraded unobserved.
int64 execute(PlannedStmt* plan, RowReceiver& receiver, const Execution& execution = {});

}  // namespace rowmatch::views

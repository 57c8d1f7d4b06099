// Runs any aggregate over the rows of a match, with its own support functions. Server code.
#pragma once

#include "core/clause.h"
#include "pg/eval/binding.h"

namespace rowmatch {

// Checks the user's rights. The rest is put off until it is needed, which a compiled aggregate
// may never be.
ServerAggregate* make_server_aggregate(const BoundAggregate* bound, EState* estate);

// Must be called before each scan.
void reset_server_aggregate(ServerAggregate* aggregate);

// The result is good until the next call.
Datum evaluate_server_aggregate(ServerAggregate* aggregate, Evaluator& evaluator,
                                const Aggregate& description, bool* is_null);

}  // namespace rowmatch

// Puts the matcher's Outlook and the WITHIN bound together, as a value of the first ORDER BY key.
#pragma once

#include "core/match/scan.h"
#include "pg/eval/evaluator.h"
#include "pg/eval/prepared_clause.h"
#include "pg/scan/observer.h"

namespace rowmatch {

// Server code, for ObservedRows.
AttemptDeadline find_attempt_deadline(const Binding& binding, const PreparedClause& prepared,
                                      Scan& scan, Evaluator& evaluator);
bool every_attempt_has_deadline(const Binding& binding, const PreparedClause& prepared, Scan& scan);

}  // namespace rowmatch

// The sentence in the last row of a trace. Server code.
#pragma once

#include "pg/trace/attempt.h"
#include "pg/trace/recorder.h"

namespace rowmatch {

const char* describe_skipped_row(const TracedClause& clause, const Approach& approach);

const char* describe_attempt(const TracedClause& clause, const Approach& approach,
                             const Attempt& attempt, const Recorder& recorder);

}  // namespace rowmatch

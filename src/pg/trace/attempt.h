// Runs a traced clause as far as one attempt, or from it. Server code.
#pragma once

#include "core/match/progress.h"
#include "pg/trace/traced_clause.h"

namespace rowmatch {

// Order keys are text, and null for NULL.
struct TracedMatch {
    bool found = false;
    int64 length = 0;
    char* first_key = nullptr;
    char* last_key = nullptr;
};

// Where the traced row is, and where the scan stood when it had come to that row or past it.
struct Approach {
    int64 partition = -1;  // counts from 0; -1 if there is no such row
    int64 row = 0;
    char* key = nullptr;
    Resume resume;
    TracedMatch before;  // the last match that starts before the row
};

// Matches with the clause's own conditions, up to the first row at or after `at`, which may be
// null.
Approach approach_row(const TracedClause& clause, const Const* at, const char* sql);

struct Attempt {
    TracedMatch match;
    bool has_next = false;  // whether there is a row after the furthest that passed
    char* next_key = nullptr;
};

// Makes the one attempt at that row under `conditions`. By its end, `furthest` has an element for
// each row that it has got through.
Attempt attempt_row(const TracedClause& clause, const Approach& approach, List* conditions,
                    List* const* furthest, const char* sql);

}  // namespace rowmatch

// A query that reads plain views is maintained as if it had their text. Its definition has them
// written out, and keeps the query as it was written in a WITH query that nothing reads:
//
//   WITH _as_written AS (SELECT ... FROM staging ...) SELECT ... FROM (SELECT ... FROM events)
//   staging
//
// So the definition depends on the plain views, and can be made again when one of them is replaced.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

// A copy with each plain view as a subquery, where that gives the current role the same rows. Null
// if there is none. `views` gets their oids.
Query* expand_plain_views(const Query* query, List** views);

// A copy of the definition that keeps that query.
Query* keeping_as_written(const Query* definition, const Query* written);

// Null if the definition keeps none.
Query* as_written(const Query* definition);

}  // namespace rowmatch::views

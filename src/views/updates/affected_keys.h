// Some invalidations do not name partitions: a span of all keys, or a changed row of a lookup. This
// finds the partitions and the stored rows that they stand for.
#pragma once

#include "views/output/refresh_context.h"
#include "views/query/lookups.h"

namespace rowmatch::views {

// Adds the partitions that the spans and the first step's lookups affect. The lookups of later
// steps then have all their changed keys, those that come from other lookups included.
void find_affected_keys(RefreshContext& refresh, Invalidations& invalid);

// Adds every partition that the sources or the view have.
void add_every_key(RefreshContext& refresh, Invalidations& invalid);

// Makes `query`, which reads one table, give only the rows that join one of the lookup's `keys`,
// and runs it. `values` are those of a Link, as the query reads them.
void run_for_joined_rows(Query* query, const Lookup& lookup, const List* values, RowBuffer& keys,
                         RowReceiver& receiver);

}  // namespace rowmatch::views

// Views that emit final matches (docs/streaming.md).
//
//   writer -> log -> Intake -> at or past the watermark -> Waiting
//                           -> settled -> Matching -> the view
//                                            `-> Partitions: what the next attempts need
//
// Each partition's settled events are matched once and in order, and no event arrives below the
// watermark, so the view holds a prefix of each partition's matches. A refresh costs what arrived
// or timed out, and the held events of those partitions.
#pragma once

#include "views/output/refresh_context.h"

namespace rowmatch::views {

struct FinalOptions {
    const char* lateness = nullptr;
    const char* max_ahead = nullptr;
};

// Raises unless the query can emit final matches. Returns the query to store, which has its ties
// broken: the buffer must keep its columns whatever becomes of a primary key.
Query* final_definition(const ViewQuery& view_query);

void create_final_state(const Matview& view, const ViewQuery& view_query,
                        const FinalOptions& options);

// Returns whether there was anything to do.
bool refresh_final(RefreshContext& refresh);

// For the next refresh, which still takes in the rows that have arrived below it.
void request_watermark(RefreshContext& refresh, const char* position);

// For a table that has just become a partition. Its rows cannot simply be taken in, since it may
// have been detached from the same source, and a view must not see a row twice.
void warn_of_attached_rows(Oid partition);

// Raises for a populated final view, whose sources may have lost rows. `action` is a verb.
void require_recomputable(const Matview& view, const char* action);

}  // namespace rowmatch::views

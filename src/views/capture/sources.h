// Notices the changes to a view's sources that fire no trigger.
#pragma once

#include "views/catalog/matview.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

struct Sources {
    // While this stays the same, the log names every change. 0 if the log cannot be relied on.
    int64 fingerprint = 0;
    const char* why_unreliable = nullptr;

    List* catalog_writers = NIL;  // the transaction ids behind the fingerprint, as oids
    List* toast_tables = NIL;
    double rows = 0;  // an estimate
    double pages = 0;
    bool indexed = true;
    bool distributed = false;  // so the scan may run on other servers, where it cannot be observed

    // Whether the snapshot is older than some change that the fingerprint covers.
    bool are_newer_than(Snapshot snapshot) const;
};

// Locks the tables against TRUNCATE and rewrites. The current role must be the view's owner.
// Unless `for_upkeep`, it writes nothing, runs none of the query's functions and finds no index.
Sources inspect_sources(const Matview& view, const ViewQuery& view_query, bool for_upkeep);

// Why the triggers of a new view would not see every change to the table, or null.
const char* capture_obstacle(const Branch& branch);

}  // namespace rowmatch::views

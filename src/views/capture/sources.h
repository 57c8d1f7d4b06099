// Notices the changes that fire no trigger, by comparing each table with a record of it.
#pragma once

#include "views/capture/invalidations.h"
#include "views/catalog/side_table.h"

namespace rowmatch::views {

// A table that holds rows of a branch. One more stands for the view itself: its own tables, and all
// else that its result depends on.
struct Leaf {
    int32 branch;  // -1 for the view
    Oid table;

    // While this stays the same, the log names every change. 0 if the log cannot be relied on.
    uint64 version;
    bool is_empty_without_pages = false;

    // These are asked only of a leaf that has changed, since there may be thousands.
    bool is_empty() const;
    const Span* bounds(const ViewQuery& view_query) const;  // of its rows, if it has any
};

struct Sources {
    const ViewQuery* view_query = nullptr;
    List* leaves = NIL;  // in order of branch and table
    const char* why_unreliable = nullptr;
    const char* why_incomplete = nullptr;    // why the log may lack rows that a version tells of
    const char* why_unrepeatable = nullptr;  // why the same rows can give another result

    List* catalog_writers = NIL;  // the transaction ids behind the versions, as oids
    List* toast_tables = NIL;
    double rows = 0;  // an estimate
    double pages = 0;
    bool may_have_bounds = false;  // so the segments must say where each key's rows lie
    bool can_freeze = false;       // the view has freeze_after, or has had it
    bool indexed = true;           // see has_index
    bool in_key_order = true;      // see has_whole_index

    // The scan may run on other servers, where it cannot be observed, or a join has lost its unique
    // key. So the query can only be run as it is.
    bool needs_whole_query = false;

    int table_count = 0;         // with the partitioned ones
    uint64 catalog_changes = 0;  // how many this process had heard of before it looked

    // Whether every leaf has a version.
    bool are_reliable() const;

    // Whether inspect_sources would now find other versions.
    bool are_out_of_date(const Matview& view) const;

    // Whether the snapshot is older than some change that the versions cover.
    bool are_newer_than(Snapshot snapshot) const;
};

// Locks the tables against TRUNCATE and rewrites. The current role must be the view's owner.
// Unless `for_refresh`, it writes nothing, runs none of the query's functions and finds no index.
Sources inspect_sources(const Matview& view, const ViewQuery& view_query, bool for_refresh);

// The same locks, for a query of any shape. The result has only catalog_writers.
Sources lock_sources(const Query* query);

SideTable sources_table(const ViewQuery& view_query);

// Adds what differs from that generation's record. Returns whether the record is out of date, as
// it can be with nothing to add.
bool compare_sources(const Matview& view, const Sources& sources, int64 generation,
                     Invalidations& invalidations);

// Whether every version is as in that record, be it 0.
bool is_as_recorded(const Matview& view, const Sources& sources, int64 generation);
void record_sources(const Matview& view, const Sources& sources, int64 generation);

// Whether the active snapshot sees that some of the view's matches may be frozen.
bool has_horizon(const Matview& view);

// The tables that a branch reads, locked.
List* tables_of(const Branch& branch);

// Why a new view with this query could not be maintained incrementally, or null.
const char* incremental_obstacle(const ViewQuery& view_query);

}  // namespace rowmatch::views

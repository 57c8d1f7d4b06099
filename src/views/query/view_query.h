// What incremental maintenance must know of a view's query. It has one clause. Below that are
// filters, projections, UNION ALLs, and groups or windows that stay within a partition. Above it
// are filters, projections and one grouping (steps.h). Any level may have lookups (lookups.h).
#pragma once

#include "views/access/values.h"
#include "views/catalog/matview.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

// One table of the input. Expressions read it as relation 1.
struct Branch {
    Oid table;
    bool with_children;
    List* partition_keys;
    Node* position;  // a NULL constant if a row can affect all of its partition

    // If the rows are grouped by date_bin or date_trunc of that column, the call. It gives the
    // position that the clause sees.
    Node* bucket = nullptr;

    Node* clause_position() const { return bucket != nullptr ? bucket : position; }

    // A Var for each column that those read, the position's last.
    List* key_columns() const;
};

// A row's position is its first ORDER BY key, or NULL if the clause has none.
struct ViewQuery {
    const Query* stored = nullptr;
    const char* obstacle = nullptr;  // why the query has no such shape; the rest is then unset
    Query* query = nullptr;
    List* branches = NIL;

    // The tables whose changes count: the branches, and then one more Branch for each of `lookups`.
    // The partition keys of that are what it is joined by.
    List* sources = NIL;
    List* lookups = NIL;

    // The part of `query` that ends with the scan, and the Steps that follow it. All of `query`, if
    // there are none.
    Query* first_step = nullptr;
    List* steps = NIL;

    bool summarizes = false;                // it has groups or windows below the clause
    bool whole_partitions = false;          // a change to a row can affect all of its partition
    const struct Frames* frames = nullptr;  // or so many rows around it; see frames.h
    bool reads_plain_views = false;         // known only when it is defined
    KeyTypes partition;
    KeyType* position = nullptr;
    bool ordered = false;
    bool keyed_by_partition = false;  // see converts_upserts
    const char* spec = nullptr;

    // Whether a change to a row can affect the clause's input at other positions too.
    bool widens_changes() const { return whole_partitions || frames != nullptr; }

    bool has_same_sources(const ViewQuery& other) const;

    const Branch& branch(int number) const {
        return *static_cast<Branch*>(list_nth(sources, number));
    }
};

ViewQuery* analyze_view_query(const Query* query);

// Of the view's definition. Raises if that is lost, or no longer suits the kind of view.
ViewQuery& query_of(const Matview& view);

// For a new final view: the same query with its joins as subqueries, or with an obstacle.
ViewQuery& for_final_view(ViewQuery& view_query);

// The lowered clause inside a copy of ViewQuery::query.
Query* find_clause(Query* query);

// For each branch, the query at or under `clause` that reads its table.
List* branch_readers(Query* clause);

}  // namespace rowmatch::views

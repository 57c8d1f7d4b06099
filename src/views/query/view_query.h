// What incremental upkeep must know of a view's query: one clause, under filters and projections,
// over filters, projections and UNION ALLs of tables.
//
// The shape follows from the stored query alone, so it is the same whenever it is worked out, and
// the layout of the side tables may depend on it.
#pragma once

#include "views/access/values.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

// One table of the input. Expressions read it as relation 1.
struct Branch {
    Oid table;
    bool with_children;
    List* partition_keys;
    Node* position;
};

// A row's position is its first ORDER BY key, or NULL if the clause has none.
struct ViewQuery {
    const char* obstacle = nullptr;  // why the query has no such shape; the rest is then unset
    Query* query = nullptr;
    List* branches = NIL;
    KeyTypes partition;
    KeyType* position = nullptr;
    bool ordered = false;
    bool keyed_by_partition = false;  // see converts_upserts
    const char* spec = nullptr;
};

// `definition` is the view that stores `query`.
ViewQuery* analyze_view_query(const Query* query, Oid definition);

// The lowered clause inside a copy of ViewQuery::query.
Query* find_clause(Query* query);

// For each branch, the query at or under `clause` that reads its table.
List* branch_readers(Query* clause);

}  // namespace rowmatch::views

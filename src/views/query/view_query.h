// What incremental maintenance must know of a view's query: one clause, under filters and
// projections, over filters, projections and UNION ALLs of tables.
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
    Node* position;

    // A Var for each column that those read, the position's last.
    List* key_columns() const;
};

// A row's position is its first ORDER BY key, or NULL if the clause has none.
struct ViewQuery {
    const Query* stored = nullptr;
    const char* obstacle = nullptr;  // why the query has no such shape; the rest is then unset
    Query* query = nullptr;
    List* branches = NIL;
    KeyTypes partition;
    KeyType* position = nullptr;
    bool ordered = false;
    bool keyed_by_partition = false;  // see converts_upserts
    const char* spec = nullptr;

    const Branch& branch(int number) const {
        return *static_cast<Branch*>(list_nth(branches, number));
    }
};

// `definition` is the view that stores `query`, if any.
ViewQuery* analyze_view_query(const Query* query, Oid definition = InvalidOid);

// Of the view's definition. Raises if that is lost, or no longer suits the kind of view.
ViewQuery& query_of(const Matview& view);

// The lowered clause inside a copy of ViewQuery::query.
Query* find_clause(Query* query);

// For each branch, the query at or under `clause` that reads its table.
List* branch_readers(Query* clause);

}  // namespace rowmatch::views

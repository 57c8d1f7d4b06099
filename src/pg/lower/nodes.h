// Builders of analysed nodes. Server code.
#pragma once

#include "pg/lower/analysis.h"
#include "pg/markers.h"

namespace rowmatch {

Node* make_text(const char* value);
Node* make_bigint(int64 value);
// NULL if there are no elements.
Node* make_array(List* elements, Oid element_type);
Node* make_null_test(Node* value, NullTestType test = IS_NULL);
Node* make_marker(Marker marker, Oid type, List* arguments, int location);

// A SELECT of `targets` from what `pstate` has in its FROM. The caller assigns collations.
Query* make_select(ParseState* pstate, List* targets, Node* where = nullptr);

// Puts `subquery` in the FROM of `pstate`, where no name can reach it.
ParseNamespaceItem* add_subquery(ParseState* pstate, Query* subquery, const char* alias,
                                 bool lateral = false);

// A target list that selects each column of the subquery at `index` in a range table.
List* select_all(const Query* subquery, int index);

// The test that keeps the planner from dropping `matched`, a column of relation 1, as unused.
Node* make_matched_filter(TargetEntry* matched);

// Gives an untyped literal or parameter the type text.
Node* resolve_unknown(ParseState* pstate, Node* value);

}  // namespace rowmatch

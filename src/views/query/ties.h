// Gives a clause's rows a total order, so that a view's contents do not depend on the plan: ORDER
// BY, then the UNION branch, then the table's primary key or, without one, the values read.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// A copy of the query or of its first step. The tables must be locked.
Query* with_ties_broken(const ViewQuery& view_query, const Query* part);

inline Query* with_ties_broken(const ViewQuery& view_query) {
    return with_ties_broken(view_query, view_query.query);
}

// A copy of a query of any shape, with ties in each clause broken by the values read.
Query* with_ties_broken(const Query* query);

}  // namespace rowmatch::views

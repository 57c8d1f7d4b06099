// A row whose partition key raises an error belongs to no partition. Scans leave such rows out.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// A condition on the branch's table, as relation 1: whether the row's partition keys can be
// computed. It costs a subtransaction for each row.
Node* has_key_test(int32 view, const ViewQuery& view_query, int branch);

}  // namespace rowmatch::views

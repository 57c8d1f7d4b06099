// Whether a partition's rows can be read in order from a given position on.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// Whether the table has a B-tree that starts with the partition keys and then the position.
bool has_index(const Branch& branch);

// The statement that makes one.
char* index_statement(const ViewQuery& view_query, const Branch& branch);

// Whether the table can hold a row on which a partition key raises an error. It cannot if an index
// has computed the keys of every row.
bool keys_can_fail(const Branch& branch);

}  // namespace rowmatch::views

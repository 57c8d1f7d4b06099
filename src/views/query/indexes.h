// Whether a partition's rows can be read in order from a given position on.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// Whether the table has a B-tree that starts with the partition keys and then the position.
bool has_whole_index(const Branch& branch);

// The same, but the index may lack keys that are computed from the position, or that no index can
// hold. So (k, ts) will do for PARTITION BY k, date_trunc('day', ts) ORDER BY ts.
bool has_index(const Branch& branch);

// The statement that makes the best index there can be. Null if it would bring nothing.
char* index_statement(const ViewQuery& view_query, const Branch& branch);

// Whether the table can hold a row on which a partition key raises an error. It cannot if an index
// has computed the keys of every row.
bool keys_can_fail(const Branch& branch);

// Under row security, only a leakproof condition can be an index's. Those on numeric are not.
bool has_leakproof_keys(const ViewQuery& view_query, const Branch& branch);

}  // namespace rowmatch::views

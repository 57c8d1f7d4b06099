// A partition key such as date_trunc('day', ts) tells where the partition lies in an index on ts.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

// Whether `key` is date_trunc or date_bin of `position`, or its cast to date.
bool is_time_bucket(Node* key, Node* position);

// Conditions on `position` that hold wherever `key` equals `value`. NIL unless is_time_bucket.
List* time_bucket_bounds(Node* key, Node* position, Node* value);

}  // namespace rowmatch::views

// The query behind rowmatch.to_retract. With a key's records in descending order of sequence, the
// table's row is a match of one record at the partition's start, unless that is a delete. So the
// order of arrival and repeats make no difference, and upkeep is that of any view.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

// `key` is a List of C strings. Raises if the columns are not fit for their roles.
char* conversion_query(Oid log, List* key, const char* sequence, const char* op);

// Whether the query is such a one. Its rows are keyed by their partition alone, so that a newer
// record updates the row that it replaces.
bool converts_upserts(const Query* query);

}  // namespace rowmatch::views

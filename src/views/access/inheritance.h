// What a table inherits from, or is a partition of.
#pragma once

#include "views/access/objects.h"

extern "C" {
#include "catalog/pg_inherits.h"
}

namespace rowmatch::views {

// Calls `visit` with each direct parent, and the row of pg_inherits that names it. It may recurse.
template <class Visit>
void for_each_parent(Oid table, Visit visit) {
    check_stack_depth();
    scan_catalog(InheritsRelationId, InheritsRelidSeqnoIndexId,
                 {{Anum_pg_inherits_inhrelid, table}}, [&](HeapTuple row, Relation) {
                     visit(reinterpret_cast<Form_pg_inherits>(GETSTRUCT(row))->inhparent, row);
                 });
}

}  // namespace rowmatch::views

// Takes heap tuples apart a column at a time. Server code.
#pragma once

#include <span>

#include "pg/server.h"

extern "C" {
#include "access/htup_details.h"
}

namespace rowmatch {

// One attribute of some tuples of a page. A datum that is a pointer points into its tuple.
struct PageColumn {
    Datum values[MaxHeapTuplesPerPage];
    bool nulls[MaxHeapTuplesPerPage];  // only if `has_nulls`
    bool has_nulls;

    bool is_null(size_t row) const { return has_nulls && nulls[row]; }
};

// `columns` has an element for each of the first attributes, which is null if that is not wanted.
// Every tuple must store at least that many attributes.
void deform_columns(TupleDesc descriptor, std::span<const HeapTupleHeader> tuples,
                    std::span<PageColumn* const> columns);

}  // namespace rowmatch

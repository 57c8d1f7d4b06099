// Gives rows that were stored for one query the form that another needs. A value that the old row
// has is copied. Any other is computed from its columns and, if those do not suffice, from the
// source's row, which is fetched by primary key.
#pragma once

#include "views/access/row_buffer.h"
#include "views/final/row_form.h"

namespace rowmatch::views {

class RowConverter {
  public:
    // Each row has the `carried` ColumnDefs after those of its form, and keeps them.
    RowConverter(const ViewQuery& view_query, const RowForm& from, const RowForm& to,
                 List* carried);

    // Returns null or, if it cannot convert the row, a sentence that says why.
    const char* add(TupleTableSlot* row, int branch);

    // Hands over the rows that meet the new form's conditions, and closes the converter.
    void finish(RowReceiver& receiver);

  private:
    class OfBranch;

    List* branches_ = NIL;
    MemoryContext scratch_;
};

}  // namespace rowmatch::views

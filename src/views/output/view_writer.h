// The one way in which rows reach a view. Changes are gathered, and then written in one go, to the
// view's table and to its changelog. Deletes come first and inserts last. The table's triggers
// and constraints are ViewStatement's business.
#pragma once

#include "views/output/refresh_context.h"

namespace rowmatch::views {

// Rows have the columns of the view's table. An old row must have come from that table.
class ViewWriter {
  public:
    explicit ViewWriter(RefreshContext& refresh);

    void insert(TupleTableSlot* row) { inserts_.receive(row); }
    void update_if_different(TupleTableSlot* old_row, TupleTableSlot* row);
    void remove(TupleTableSlot* old_row) { remove(location_of(old_row)); }
    void remove(int64 location);

    // Nothing is written yet, so changes can be taken back.
    struct Mark {
        int64 inserts;
        int64 replacements;
    };
    Mark mark() const { return {inserts_.mark(), replacements_.mark()}; }
    void roll_back_to(const Mark& mark);

    // Ends its use. Adds to the totals, and sends a NOTIFY.
    void write() { write(inserts_); }

    // The same, with the rest of this stream in place of any other inserts.
    void write(RowStream& inserts);

  private:
    void write_step_input(RowStream& inserts);
    void write_contents(RowStream& inserts);
    void write_replacements(ContentsTable& table, class RecordWriter* changelog);

    RefreshContext& refresh_;
    RowBuffer inserts_;
    RowBuffer replacements_;  // the new row, or NULLs for none, and then the old one's location
};

}  // namespace rowmatch::views

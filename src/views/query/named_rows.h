// Rows that a query reads in place of a table, as a trigger's function reads a transition table.
#pragma once

#include "views/access/table.h"
#include "views/query/plans.h"

namespace rowmatch::views {

class NamedRows final : public RowReceiver {
  public:
    // A range table entry for whichever rows the plan is run on.
    static RangeTblEntry* entry(TupleDesc descriptor);

    // For a query that reads no table, so that there is nothing to rewrite.
    static PlannedStmt* plan(Query* query);

    explicit NamedRows(TupleDesc descriptor);
    void close() { tuplestore_end(rows_); }

    // Not after the rows have been read.
    void receive(TupleTableSlot* row) override { tuplestore_puttupleslot(rows_, row); }
    int64 count() const { return tuplestore_tuple_count(rows_); }

    void run(PlannedStmt* plan, ScanObserver* observer, RowReceiver& receiver);

    template <class Visit>
    void for_each(Visit visit) {
        tuplestore_select_read_pointer(rows_, 0);
        tuplestore_rescan(rows_);
        for_each_stored(rows_, descriptor_, visit);
    }

  private:
    TupleDesc descriptor_;
    Tuplestorestate* rows_;
};

}  // namespace rowmatch::views

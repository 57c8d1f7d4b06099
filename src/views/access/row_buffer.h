// Rows that are kept until they can be used. They spill past work_mem.
#pragma once

#include "views/access/values.h"

extern "C" {
#include "utils/tuplestore.h"
}

namespace rowmatch::views {

class RowReceiver {
  public:
    virtual void receive(TupleTableSlot* row) = 0;

  protected:
    ~RowReceiver() = default;
};

class RowStream {
  public:
    // Null at the end. The row is valid until the next call.
    virtual TupleTableSlot* next() = 0;

  protected:
    ~RowStream() = default;
};

// It is written, and then read. Its file belongs to the subtransaction that made it, so it outlives
// the failure of an inner one.
class RowBuffer final : public RowReceiver, public RowStream {
  public:
    explicit RowBuffer(TupleDesc descriptor);
    void close() { tuplestore_end(rows_); }
    void clear();

    // The same, after a query has read it: each one leaves a read pointer behind.
    void renew();

    TupleDesc descriptor() const { return row_->tts_tupleDescriptor; }

    // A row of NULLs to fill in and add, valid until the next call.
    TupleTableSlot* new_row() { return blank(new_row_); }
    void receive(TupleTableSlot* row) override { tuplestore_puttupleslot(rows_, row); }
    int64 count() const;

    // Takes back the rows that have come since the mark.
    int64 mark() const { return tuplestore_tuple_count(rows_); }
    void roll_back_to(int64 mark);

    TupleTableSlot* next() override;
    void rewind();

    // From the first row.
    template <class Visit>
    void for_each(Visit visit) {
        rewind();
        while (TupleTableSlot* row = next())
            visit(row);
    }

    // For a query to read. It still has any rows that were taken back.
    Tuplestorestate* store() { return rows_; }

  private:
    // A tuplestore cannot be cut short, so reading passes over these.
    struct Gap {
        int64 first;
        int64 end;
    };

    MemoryContext context_;
    Tuplestorestate* rows_;
    TupleTableSlot* row_;
    TupleTableSlot* new_row_;
    List* gaps_ = NIL;  // in order
    int next_gap_ = 0;
    int64 next_row_ = 0;
};

}  // namespace rowmatch::views

// Sorts rows within work_mem.
#pragma once

#include "views/access/row_buffer.h"

extern "C" {
#include "utils/resowner.h"
#include "utils/tuplesort.h"
}

namespace rowmatch::views {

// Its files belong to the subtransaction that made it, so it outlives the failure of an inner one.
class Sorter final : public RowReceiver {
  public:
    // By `keys`, which describe the first columns.
    Sorter(TupleDesc descriptor, const KeyTypes& keys);
    void close();
    void clear();

    void receive(TupleTableSlot* row) override;

    // Null at the end. The row is valid until the next call.
    TupleTableSlot* next();

  private:
    ResourceOwner owner_;
    TupleTableSlot* row_;
    Tuplesortstate* state_;
    bool sorted_ = false;
};

KeyTypes row_key_types();

// Sorts by the RowKey in the last columns. It sorts the rows with those moved to the front,
// where a comparison need not walk over the others.
class RowKeySorter final : public RowReceiver {
  public:
    explicit RowKeySorter(TupleDesc descriptor);
    void close() { sorter_.close(); }
    void clear() { sorter_.clear(); }

    void receive(TupleTableSlot* row) override;
    TupleTableSlot* next();

  private:
    int values_;  // the columns before the key
    TupleTableSlot* key_last_;
    TupleTableSlot* key_first_;
    Sorter sorter_;
};

}  // namespace rowmatch::views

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
    // By `keys`, which describe the columns from `first_column` on.
    Sorter(TupleDesc descriptor, int first_column, const KeyTypes& keys);

    // By the RowKey in the last columns.
    explicit Sorter(TupleDesc descriptor);
    void close();

    void receive(TupleTableSlot* row) override;

    // Null at the end. The row is valid until the next call.
    TupleTableSlot* next();

  private:
    ResourceOwner owner_;
    TupleTableSlot* row_;
    Tuplesortstate* state_;
    bool sorted_ = false;
};

}  // namespace rowmatch::views

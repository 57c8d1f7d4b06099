// Sorts a view's rows by RowKey, for rows that come a partition at a time and mostly in order
// within it. Each run of a partition's rows is packed into one item of the sort. Only if a
// partition's runs are out of order or overlap are its rows sorted singly.
#pragma once

#include "views/access/sorter.h"
#include "views/access/spool.h"

namespace rowmatch::views {

class RunSorter final : public RowReceiver, public RowStream {
  public:
    explicit RunSorter(TupleDesc descriptor);
    void close();

    void receive(TupleTableSlot* row) override;
    TupleTableSlot* next() override;

  private:
    void end_run();
    void take_run();
    TupleTableSlot* next_in_run();
    void sort_rest_of_partition();

    TupleTableSlot* row_;
    TupleTableSlot* item_;
    Sorter runs_;
    Spool spool_;
    RowKeySorter singles_;

    // The run that is being written or read: aligned minimal tuples.
    StringInfoData run_;
    RowKey least_{};
    RowKey last_{};
    bool ascends_ = true;

    bool is_read_ = false;
    bool has_singles_ = false;
    TupleTableSlot* upcoming_ = nullptr;  // the next run's item
};

}  // namespace rowmatch::views

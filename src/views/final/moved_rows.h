// Tells a row that was deleted and inserted again, as in a move to another table partition, from a
// new one. It is the same row if its table has a primary key, and its event equals one that the
// view still has.
//
// Nothing is looked up for a row that is in time: both copies wait, and meet when they are sorted
// for matching. Only a late row is sought, among its partition's held events.
#pragma once

#include "views/final/event_origins.h"
#include "views/final/stores.h"

namespace rowmatch::views {

class MovedRows {
  public:
    MovedRows(const EventLayout& layout, const EventOrigins& origins);

    // For events in the layout's order: whether this one equals an earlier one.
    bool is_repeat(TupleTableSlot* event);

    // For late events in that order: whether this one equals a held one.
    bool is_held(TupleTableSlot* event, Partitions& partitions);

    // Ends one such series.
    void restart();

  private:
    bool is_keyed(TupleTableSlot* event) const;
    int compare(TupleTableSlot* a, TupleTableSlot* b) const;
    bool is_same(TupleTableSlot* a, TupleTableSlot* b) const;
    void remember(TupleTableSlot* event);
    TupleTableSlot* remembered(int index);

    const EventLayout& layout_;
    const EventOrigins& origins_;
    Bitmapset* keyed_branches_ = nullptr;
    Bitmapset* looked_up_columns_ = nullptr;  // are not compared
    TupleTableSlot* slot_;
    MemoryContext context_;

    // The events that tie with the latest one, or those held of its partition. As MinimalTuples.
    List* events_ = NIL;
    const Value* key_ = nullptr;  // of that partition
    int passed_ = 0;              // how many of them come before the latest event
};

}  // namespace rowmatch::views

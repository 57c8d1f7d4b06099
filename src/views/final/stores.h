// Where a final view keeps events between refreshes. None of them sees its own writes.
#pragma once

#include "core/match/progress.h"
#include "views/catalog/side_table.h"
#include "views/query/event_layout.h"

namespace rowmatch::views {

// The most that the keys of an event may take, so that they fit the stores' indexes.
inline constexpr Size max_key_bytes = 2200;

SideTable waiting_table(const EventLayout& layout);
SideTable held_table(const EventLayout& layout);
SideTable partitions_table(const EventLayout& layout);

// The events at or past the watermark, by position.
class Waiting {
  public:
    Waiting(const Matview& view, const EventLayout& layout);
    void close();

    void insert(TupleTableSlot* event);

    template <class Visit>
    void take_before(Value position, Visit visit) {
        seek(BTLessStrategyNumber, position);
        while (TupleTableSlot* event = cursor_.next()) {
            visit(event);
            table_.remove(event);
        }
    }

    template <class Visit>
    void for_each_after(Value position, Visit visit) {
        seek(BTGreaterStrategyNumber, position);
        while (TupleTableSlot* event = cursor_.next())
            visit(event);
    }

  private:
    void seek(int strategy, Value position);

    const EventLayout& layout_;
    SideRelation table_;
    IndexCursor cursor_;
};

// Where the matching of a partition stands. Rows are numbered on from its held events.
struct PartitionState {
    Resume next;
    Value opened;  // the position of the next attempt, if the watermark alone can close it
};

// The settled events that an attempt still needs, and the state of their partitions. A partition
// with nothing to remember has no row.
class Partitions {
  public:
    Partitions(const Matview& view, const EventLayout& layout);
    void close();

    // Removes the state. False if there is none.
    bool take_state(const Value* key, PartitionState* state);
    void put_state(const Value* key, const PartitionState& state);

    // Calls `visit` with each open partition's row, which starts with its key, and the position at
    // which it was opened; earliest first, until that returns false.
    template <class Visit>
    void for_each_open(Visit visit) {
        by_age_.seek(nullptr, 0);
        while (TupleTableSlot* row = by_age_.next()) {
            const Value opened = column_of(row, layout_.position_column());
            if (opened.null || !visit(row, opened))
                break;
        }
    }

    // In order, with the number of each and a location for release().
    template <class Visit>
    void for_each_held(const Value* key, Visit visit) {
        seek(held_by_key_, key);
        while (TupleTableSlot* event = held_by_key_.next())
            visit(event, int8_in(event, layout_.event_width()), location_of(event));
    }
    void hold(TupleTableSlot* event, int64 number);
    void release(int64 location) { held_.remove(held_.fetch(pointer_to(location))); }

  private:
    void seek(IndexCursor& cursor, const Value* key);

    const EventLayout& layout_;
    SideRelation states_;
    SideRelation held_;
    IndexCursor by_key_;
    IndexCursor by_age_;
    IndexCursor held_by_key_;
};

}  // namespace rowmatch::views

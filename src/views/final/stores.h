// What a final view keeps between refreshes. None of these stores sees its own writes.
//
// A "key" is the values of the clause's PARTITION BY, and each store's rows start with one.
#pragma once

#include "core/match/progress.h"
#include "views/catalog/side_table.h"
#include "views/query/event_layout.h"

namespace rowmatch::views {

// The most that the keys of an event may take, so that they fit the stores' indexes.
inline constexpr Size max_key_bytes = 2200;

SideTable waiting_table(const EventLayout& layout);
SideTable held_table(const Matview& view, const EventLayout& layout);
SideTable partitions_table(const Matview& view, const EventLayout& layout);
SideTable marks_table(const EventLayout& layout);

// The rows of a table in the order of a column of positions, by an index on that alone.
class PositionCursor {
  public:
    PositionCursor(SideRelation& table, int index, int column, const KeyType& type);
    void close() { cursor_.close(); }

    // The rows whose position compares so with `bound`. A NULL bound is the least of all.
    void seek(int strategy, Value bound);
    TupleTableSlot* next(ScanDirection direction = ForwardScanDirection);

    // Copies, or NULL if there is no such row.
    Value first_from(Value bound);
    Value last();

  private:
    IndexCursor cursor_;
    int column_;
    const KeyType& type_;
    bool is_empty_ = false;
};

// The events at or past the watermark.
class Waiting {
  public:
    // Only a view that has a watermark for each key pays for an index by key, so it is made here.
    Waiting(const Matview& view, const EventLayout& layout, bool by_key, LOCKMODE mode);
    void close();

    void insert(TupleTableSlot* event);
    void remove(TupleTableSlot* event) { table_.remove(event); }

    PositionCursor& by_position() { return by_position_; }

    // The key's events whose position compares so with `bound`, or all if that is NULL.
    IndexCursor& of_key(const Value* key, int strategy, Value bound);

  private:
    const EventLayout& layout_;
    SideRelation table_;
    PositionCursor by_position_;
    IndexCursor* by_key_ = nullptr;
};

// Where the matching of a partition stands. Rows are numbered on from its held events.
struct PartitionState {
    Resume next;
    Value opened;    // the position of the next attempt, if that has a row and so is undecided
    Value deadline;  // when the watermark passes this, the partition must be looked at again
};

// The settled events that an attempt still needs, and the state of their partitions. A partition
// with nothing to remember has no row.
class Partitions {
  public:
    Partitions(const Matview& view, const EventLayout& layout, LOCKMODE mode);
    void close();

    // The partition's row, or null. That and the state's positions are valid until the next call.
    TupleTableSlot* find(const Value* key);
    PartitionState state_in(TupleTableSlot* row) const;
    void remove(TupleTableSlot* row) { states_.remove(row); }
    void put_state(const Value* key, const PartitionState& state);

    PositionCursor& by_opened() { return by_opened_; }
    PositionCursor& by_deadline() { return by_deadline_; }

    struct Held {
        TupleTableSlot* event;
        int64 number;
        bool is_rejected;  // it has been listed for an error
    };

    // In order.
    template <class Visit>
    void for_each_held(const Value* key, Visit visit) {
        seek_held(key);
        const int width = layout_.event_width();
        while (TupleTableSlot* event = held_by_key_.next())
            visit(Held{event, int8_in(event, width), !column_of(event, width + 1).null});
    }
    void hold(const Held& held);
    void release(int64 location) { held_.remove(held_.fetch(pointer_to(location))); }

    // Has each undecided attempt looked at again once the watermark is past its first row. Unless
    // `watermark` is NULL, the events from there on are no longer settled: those that no attempt
    // has passed go back to `waiting`, and the others are forgotten.
    void reopen(Value watermark, Waiting& waiting);

    // Numbers the held events in sequence again, after some have been taken out.
    void close_gaps();

  private:
    void seek_held(const Value* key);
    void reopen(TupleTableSlot* row, Value watermark, Waiting& waiting);
    void close_gaps(TupleTableSlot* row);

    const EventLayout& layout_;
    SideRelation states_;
    SideRelation held_;
    IndexCursor by_key_;
    PositionCursor by_opened_;
    PositionCursor by_deadline_;
    IndexCursor held_by_key_;
};

// How far one key or one source has come.
struct Mark {
    Value highest;    // of its positions that have counted
    Value watermark;  // a key's, while that is above the view's
    Value ahead;      // the least of a source's positions that may yet count
};

class Marks {
  public:
    Marks(const Matview& view, const EventLayout& layout, LOCKMODE mode);
    void close();

    // Copies. All NULL if there is none.
    Mark of_key(const Value* key) { return read(key, no_branch); }
    Mark of_source(int branch) { return read(no_key_, branch); }

    void put_key(const Value* key, const Mark& mark) { write(key, no_branch, mark); }
    void put_source(int branch, const Mark& mark) { write(no_key_, branch, mark); }

    // The highest of the keys' watermarks, or NULL if none has its own.
    Value highest_watermark() { return by_watermark_.last(); }

    void forget_keys_up_to(Value watermark);
    void forget_all() { table_.remove_all(); }

  private:
    static constexpr int no_branch = -1;

    TupleTableSlot* find(const Value* key, int branch);
    Mark read(const Value* key, int branch);
    void write(const Value* key, int branch, const Mark& mark);

    const ViewQuery& view_query_;
    Value* no_key_;
    SideRelation table_;
    IndexCursor by_key_;
    PositionCursor by_watermark_;
};

struct Stores {
    Stores(const Matview& view, const EventLayout& layout, bool by_key, LOCKMODE mode)
        : waiting(view, layout, by_key, mode),
          partitions(view, layout, mode),
          marks(view, layout, mode) {}

    void close() {
        marks.close();
        partitions.close();
        waiting.close();
    }

    Waiting waiting;
    Partitions partitions;
    Marks marks;
};

}  // namespace rowmatch::views

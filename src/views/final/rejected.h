// The latest rows that a final view has left out, for rowmatch.rejected.
#pragma once

#include "views/final/event_origins.h"
#include "views/final/watermark_state.h"

namespace rowmatch::views {

inline constexpr int64 max_rejected_rows = 100000;

// It starts with the columns of an event. They are NULL but for a late row, which they let the view
// take in again.
SideTable rejected_table(const EventLayout& layout);

// Gathers one refresh's rejections, and writes them when it is closed.
class Rejections {
  public:
    Rejections(const Matview& view, const EventLayout& layout, const EventOrigins& origins,
               WatermarkState& state);
    void close();

    void add_late(TupleTableSlot* event, const char* message);
    void add_error(TupleTableSlot* event, const char* message);

    // For a row of the log that gave no event.
    void add_source_error(TupleTableSlot* row, int branch, const char* message);

  private:
    struct Naming;

    TupleTableSlot* new_row(const char* reason, const char* message);
    void add(TupleTableSlot* event, const char* reason, const char* message);
    Value data_of(TupleTableSlot* event);
    void remove_oldest(SideRelation& table) const;

    const Matview& view_;
    const EventLayout& layout_;
    const EventOrigins& origins_;
    WatermarkState& state_;
    MemoryContext context_;
    MemoryContext scratch_;
    RowBuffer rows_;
    Naming** namings_;  // of each branch's events, once they are needed
};

// Removes the late rows at or above the position from the list, and hands over their events.
// Returns their number.
int64 take_late_rows(const Matview& view, const EventLayout& layout, Value position,
                     RowReceiver& events);

}  // namespace rowmatch::views

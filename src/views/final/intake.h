// Takes in a final view's new rows, as events, and moves its watermark.
#pragma once

#include "views/access/sorter.h"
#include "views/final/stores.h"
#include "views/final/watermark_state.h"
#include "views/query/named_rows.h"

namespace rowmatch::views {

class Intake final : RowReceiver {
  public:
    // The events that are not left out go to `events`.
    Intake(const Matview& view, const EventLayout& layout, WatermarkState& clock, Sorter& events);

    void read_sources();

    // Consumes the rows that the active snapshot sees.
    void read_log();

    // Updates the clock, and raises the NOTICEs.
    void finish(Waiting& waiting);

  private:
    void receive(TupleTableSlot* event) override;
    bool fits_index(TupleTableSlot* event) const;
    ErrorData* convert(NamedRows& rows);
    void convert_batch(NamedRows& rows);
    void add_position(Value position);
    int64 follow_positions(Waiting& waiting);
    void report(Value old_watermark, int64 strays) const;

    const Matview& view_;
    const EventLayout& layout_;
    const KeyType& type_;
    WatermarkState& state_;
    Sorter& events_;
    MemoryContext context_;
    TupleDesc log_descriptor_;
    TupleDesc event_descriptor_;
    PlannedStmt* plan_ = nullptr;

    // Under max_ahead: the positions past the highest.
    Sorter* positions_ = nullptr;
    TupleTableSlot* position_row_ = nullptr;
    int64 position_count_ = 0;

    int64 late_ = 0;
    int64 failed_ = 0;
    const char* first_failure_ = nullptr;
};

}  // namespace rowmatch::views

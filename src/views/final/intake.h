// Takes in a final view's new rows, as events, and moves its watermark.
#pragma once

#include "views/access/attempt.h"
#include "views/access/sorter.h"
#include "views/final/stores.h"
#include "views/final/watermark_state.h"

namespace rowmatch::views {

// A batch is some rows of the log.
class Intake final : RowReceiver, BatchJob<RowBuffer*> {
  public:
    // The events that are not left out go to `events`.
    Intake(const Matview& view, const EventLayout& layout, WatermarkState& state, Sorter& events);

    void read_sources();

    // Consumes the rows that the active snapshot sees.
    void read_log();

    // Moves the watermark, to at least `requested` unless that is NULL, and raises the NOTICEs.
    void finish(Waiting& waiting, Value requested);

  private:
    void receive(TupleTableSlot* event) override;
    bool fits_index(TupleTableSlot* event) const;

    void run(RowBuffer* rows) override;
    void keep(RowBuffer*) override;
    void discard(RowBuffer*) override { converted_.clear(); }
    void split(RowBuffer* rows) override;
    void fail(RowBuffer*, const ErrorData& error) override;

    void add_position(Value position);
    int64 follow_positions(Waiting& waiting);
    void report(Value old_watermark, int64 strays) const;

    const Matview& view_;
    const EventLayout& layout_;
    const KeyType& type_;
    WatermarkState& state_;
    Sorter& events_;
    MemoryContext context_;
    RowBuffer converted_;  // the events of a batch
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

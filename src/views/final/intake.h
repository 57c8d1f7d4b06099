// Takes in a final view's new rows, as events, and leaves out those that are late or faulty.
#pragma once

#include "views/access/attempt.h"
#include "views/access/sorter.h"
#include "views/final/moved_rows.h"
#include "views/final/rejected.h"
#include "views/final/watermark_rule.h"

namespace rowmatch::views {

// A batch is some rows of the log.
class Intake final : public RowReceiver, BatchJob<RowBuffer*> {
  public:
    // The events that are not left out count for the rule, and go to `events`.
    Intake(const Matview& view, const EventLayout& layout, WatermarkRule& rule,
           Rejections& rejections, Sorter& events);

    void read_sources();

    // Consumes the rows that the active snapshot sees, or reads `in_place_of_log`.
    void read_log(RowBuffer* in_place_of_log);

    void receive(TupleTableSlot* event) override;

    // Before the watermark moves. Raises the NOTICEs, and returns how many rows were left out.
    int64 finish(MovedRows& moved);

  private:
    bool fits_index(TupleTableSlot* event) const;
    void note_failure(const char* message);
    int64 reject_late(MovedRows& moved);

    void run(RowBuffer* rows) override;
    void keep(RowBuffer*) override;
    void discard(RowBuffer*) override { converted_.clear(); }
    void split(RowBuffer* rows) override;
    void fail(RowBuffer* one, const ErrorData& error) override;

    const Matview& view_;
    const EventLayout& layout_;
    const KeyType& type_;
    WatermarkRule& rule_;
    Rejections& rejections_;
    Sorter& events_;
    MemoryContext context_;
    RowBuffer converted_;  // the events of a batch
    PlannedStmt* plan_ = nullptr;

    Sorter* late_ = nullptr;  // once there is such an event
    int64 failed_ = 0;
    const char* first_failure_ = nullptr;
};

}  // namespace rowmatch::views

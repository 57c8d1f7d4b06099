// Carries on the matching of the partitions that have newly settled events or have timed out.
//
// Partitions are gathered into groups, each with its held events in front of its new ones. A group
// is one run of the query in a subtransaction; if that fails, it is repeated a partition at a time.
// Then the events before each partition's next attempt, less its look-behind, are let go.
//
// Under on_error => 'skip', each error costs another run of its partition (error_skipper.h). So a
// long partition is then matched a piece at a time, as if by several refreshes.
#pragma once

#include "views/access/attempt.h"
#include "views/final/finality_check.h"
#include "views/final/rejected.h"
#include "views/final/watermark_rule.h"
#include "views/output/failures.h"
#include "views/output/refresh_context.h"

namespace rowmatch::views {

// The numbered events of a group's members, from `first` up to `end`.
struct MemberRows {
    RowBuffer* rows;
    int first;
    int end;
};

class Matching final : RowReceiver, BatchJob<MemberRows> {
  public:
    // The matches go to `emitted`, as rows of the view.
    Matching(RefreshContext& refresh, const EventLayout& layout, WatermarkRule& rule,
             WatermarkState& state, Rejections& rejections, RowBuffer& emitted);
    void close();

    // In the layout's order. An event with a NULL position only has its partition looked at.
    void add(TupleTableSlot* event);

  private:
    struct Member {
        const Value* key;
        int64 first_number = 0;  // of its first row in the scan
        int64 held_rows = 0;
        Bitmapset* rejected_rows = nullptr;  // those of them that are listed already
        int64 keep_from = 0;
        Value opened{};
        bool failed = false;
        bool failed_before = false;  // in an earlier piece
    };

    bool continues_partition(TupleTableSlot* event) const;
    void begin_member(TupleTableSlot* event);
    void begin_piece(TupleTableSlot* event);
    void take_held(TupleTableSlot* state, Member& member, PartitionScan& scan);
    void add_row(TupleTableSlot* event, Value location);
    int64 number_in(TupleTableSlot* row, EventLayout::Numbering column) const;

    void finish_group();
    void run(MemberRows batch) override;
    void receive(TupleTableSlot* match) override;
    void keep(MemberRows batch) override;
    void discard(MemberRows batch) override;
    void split(MemberRows batch) override;
    void fail(MemberRows one, const ErrorData& error) override;
    void try_member(MemberRows one);
    bool reject_if_skipped(TupleTableSlot* row, int member, int64 index);
    void keep_or_release(TupleTableSlot* row);
    void save_state(int member);

    RefreshContext& refresh_;
    const EventLayout& layout_;
    WatermarkRule& rule_;
    Partitions& partitions_;
    WatermarkState& state_;
    Rejections& rejections_;
    const bool skips_errors_;
    bool tries_again_ = false;  // the member in hand
    int64 skipped_rows_ = 0;
    const char* first_skipped_ = nullptr;
    FailureStore failures_;
    RowBuffer& emitted_;
    int64 old_mark_ = 0;  // of that buffer, before the latest run
    int64 old_emitted_ = 0;
    PlannedStmt* plan_ = nullptr;
    MemoryContext context_;
    MemoryContext group_context_;
    MemoryContext scratch_;

    // The group.
    Member* members_;
    PartitionScan* scans_;
    int count_ = 0;
    RowBuffer rows_;
    FinalityCheck finality_;
};

}  // namespace rowmatch::views

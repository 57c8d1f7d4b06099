// Carries on the matching of the partitions that have newly settled events or have timed out.
//
// Partitions are gathered into groups, each with its held events in front of its new ones. A group
// is one run of the query in a subtransaction; if that fails, it is repeated a partition at a time.
// Then the events before each partition's next attempt, less its look-behind, are let go.
#pragma once

#include "views/access/attempt.h"
#include "views/final/finality_check.h"
#include "views/final/stores.h"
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
    Matching(RefreshContext& refresh, const EventLayout& layout, Partitions& partitions,
             WatermarkState& state, Distance* within, RowBuffer& emitted);
    void close();

    // In the layout's order. An event with a NULL position only has its partition looked at.
    void add(TupleTableSlot* event);

  private:
    struct Member {
        const Value* key;
        int64 first_number;  // of its first row in the scan
        int64 keep_from;
        Value opened;
        bool failed = false;
    };

    bool continues_partition(TupleTableSlot* event) const;
    void begin_partition(TupleTableSlot* event);
    void add_row(TupleTableSlot* event, Value location);
    int64 number_in(TupleTableSlot* row, EventLayout::Numbering column) const;

    void finish_group();
    void run(MemberRows batch) override;
    void receive(TupleTableSlot* match) override;
    void keep(MemberRows batch) override;
    void discard(MemberRows batch) override;
    void split(MemberRows batch) override;
    void fail(MemberRows one, const ErrorData& error) override;
    void keep_or_release(TupleTableSlot* row);
    void save_state(int member);

    RefreshContext& refresh_;
    const EventLayout& layout_;
    Partitions& partitions_;
    WatermarkState& state_;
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

// Carries on the matching of the partitions that have newly settled events or have timed out.
//
// Partitions are gathered into groups, each with its held events in front of its new ones. A group
// is one run of the query in a subtransaction; if that fails, it is repeated a partition at a time.
// Then the events before each partition's next attempt, less its look-behind, are let go.
#pragma once

#include "views/final/finality_check.h"
#include "views/final/stores.h"
#include "views/output/failures.h"
#include "views/output/refresh_context.h"
#include "views/query/named_rows.h"

namespace rowmatch::views {

class Matching {
  public:
    Matching(RefreshContext& refresh, const EventLayout& layout, Partitions& partitions,
             WatermarkState& clock, Distance* within);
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
    ErrorData* match(NamedRows& rows, int first, int end);
    void match_singly();
    void emit(NamedRows& matches);
    void keep_or_release(TupleTableSlot* row);
    void save_state(int member);

    RefreshContext& refresh_;
    const EventLayout& layout_;
    Partitions& partitions_;
    WatermarkState& state_;
    FailureStore failures_;
    ViewWriter writer_;
    TupleTableSlot* numbered_;
    TupleTableSlot* output_;
    PlannedStmt* plan_ = nullptr;
    MemoryContext context_;
    MemoryContext group_context_;

    // The group.
    Member* members_;
    PartitionScan* scans_;
    int count_ = 0;
    NamedRows* rows_ = nullptr;
    FinalityCheck finality_;
};

}  // namespace rowmatch::views

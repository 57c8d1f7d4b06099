// Reads the keys of an observed scan's rows. Values are in CurrentMemoryContext.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/segments.h"

namespace rowmatch::views {

class KeyReader {
  public:
    // `whole_rows` is as in the scan's Observation.
    KeyReader(RefreshContext& refresh, bool whole_rows);

    // Not for a scan of one partition, unless it is of whole rows.
    const Value* partition_key(ObservedRows& rows) const;

    // With its tie-breakers.
    const Value* order_key(ObservedRows& rows, int64 row) const;
    Value position(ObservedRows& rows, int64 row) const;
    Value position_in(const Value* order_key) const;
    uint64 digest_of(const Value* order_key);

    // Moves `row` forward to the point's row or, if that is gone, to the first at a later
    // position. Returns whether it is the former.
    bool find(ObservedRows& rows, const ResumePoint& point, int64* row);

  private:
    const ViewQuery& view_query_;
    const KeyTypes& row_order_;
    bool ends_with_partition_;  // the scan's order key does
    MemoryContext scratch_;
    Digest digest_;
};

}  // namespace rowmatch::views

// Between a rebuild's load and its merge, the table "staging" has the key of every row that the
// view should have, and "pending" has those rows that are new or differ.
#pragma once

#include "views/updates/generation.h"

namespace rowmatch::views {

SideTable staging_table();
SideTable pending_table(const ViewQuery& view_query);

class Stager final : public RowReceiver {
  public:
    explicit Stager(const RefreshContext& refresh);
    void close();
    void receive(TupleTableSlot* row) override;

  private:
    ViewReader reader_;
    SideRelation staging_;
    SideRelation pending_;
    BulkInserter keys_;
    BulkInserter rows_;
};

// Makes the view hold what has been staged, but for the failed partitions.
void merge_staged(RefreshContext& refresh, const FailedPartitions& failed);

void clear_staged(const RefreshContext& refresh);

}  // namespace rowmatch::views

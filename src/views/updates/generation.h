// Matching from scratch writes a new generation of segments and failures beside the one in force,
// with a record of the sources that it reads.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/result_buffer.h"

namespace rowmatch::views {

// Discards whatever is there of the next generation, and records the sources for it.
void begin_generation(const RefreshContext& refresh);

// Deletes the rows of every generation but that; of all, if it is negative.
void keep_only_generation(const RefreshContext& refresh, int64 generation);

class GenerationWriter {
  public:
    // Also records the source rows that this refresh's scans found to have no partition.
    explicit GenerationWriter(RefreshContext& refresh);
    void close();
    void add(const ScanResult& result);

  private:
    const ViewQuery& view_query_;
    int64 generation_;
    SideRelation segments_;
    BulkInserter inserter_;
    FailureStore failures_;
};

// The partitions that failed in the new generation, whose rows must be left as they are.
class FailedPartitions {
  public:
    explicit FailedPartitions(List* hashes);
    bool contain(const RowKey& key) const;

  private:
    int64* hashes_;  // sorted
    int count_;
};

// Puts the new generation in force; a failed partition takes its old segments along. The caller
// makes the contents agree, and saves the state.
FailedPartitions install_generation(RefreshContext& refresh);

}  // namespace rowmatch::views

// Matching from scratch writes a new generation of segments and failures beside the one in force.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/result_buffer.h"

namespace rowmatch::views {

class GenerationWriter {
  public:
    // Also records the source rows that this upkeep's scans found to have no partition.
    explicit GenerationWriter(const RefreshContext& refresh);
    void close();
    void add(const Piece& piece);

  private:
    const ViewQuery& view_query_;
    int64 generation_;
    Table segments_;
    BulkInserter inserter_;
    FailureStore failures_;
};

// The rows of the partitions that failed in the new generation, which must be left as they are.
class FailedPartitions {
  public:
    explicit FailedPartitions(List* hashes);
    bool contains(const RowKey& key) const;

  private:
    int64* hashes_;  // sorted
    int count_;
};

// Puts the new generation in force; a failed partition takes its old segments along. The caller
// makes the contents agree, and saves the view.
FailedPartitions install_generation(RefreshContext& refresh);

void discard_generation(const Matview& view, int64 generation);

}  // namespace rowmatch::views

// Decides between going on with a repair and matching the whole source again.
#pragma once

#include "views/capture/sources.h"

namespace rowmatch::views {

// Past so many invalidations, merely sorting them costs about as much as recomputing.
int64 most_invalidations_to_repair(const Sources& sources);

class RepairCost {
  public:
    explicit RepairCost(const Sources& sources);

    // Whether so many scans are sure to cost more than recomputing, as each reads the whole source.
    bool rules_out(double scans) const;

    // After each group of partitions, with the totals so far.
    void account(int64 invalidations_done, int64 scans, int64 rows_read);

    bool exceeds_recomputing(int64 invalidations_left) const;

  private:
    const Sources& sources_;
    int64 buffers_at_start_;
    int64 invalidations_done_ = 0;
    double spent_ = 0;
    double per_invalidation_ = 0;  // in the latest group
};

}  // namespace rowmatch::views

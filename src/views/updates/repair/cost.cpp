// No statistics say how many rows a changed range holds, how far its matches reach, or how many of
// a table's partitions its scan will have to probe. So the repair starts, and what its latest group
// of partitions cost is taken as a sample of the rest. If 4 of 1,000 changed keys took a fifth of
// the work of a whole scan, the other 996 are left to that scan.
//
// Work is counted, not timed, in units of one source row in a whole scan. A repair is given up only
// when it has spent a good share of that scan's cost, so a bad sample can multiply the cost by no
// more than the inverse of the share, and a good one wastes no more than the share.
#include "views/updates/repair/cost.h"

#include <algorithm>

extern "C" {
#include "executor/instrument.h"
}

namespace rowmatch::views {
namespace {

constexpr double scan_startup_cost = 15;
constexpr double buffer_cost = 1.5;
constexpr double repaired_row_cost = 1.5;

// Without an index, each scan reads the whole source, though it matches little of it.
constexpr double filtered_row_cost = 0.125;

// It must also compare its result with the view.
constexpr double recomputed_row_cost = 1.5;

// Some milliseconds. A recomputation is never taken to cost less.
constexpr double least_recomputing_cost = 20000;

constexpr double share_before_giving_up = 0.125;

int64 buffers_used() {
    return pgBufferUsage.shared_blks_hit + pgBufferUsage.shared_blks_read;
}

double recomputing_cost(const Sources& sources) {
    return std::max(sources.rows * recomputed_row_cost, least_recomputing_cost);
}

}  // namespace

int64 most_invalidations_to_repair(const Sources& sources) {
    return static_cast<int64>(std::max(sources.rows / 2, least_recomputing_cost));
}

RepairCost::RepairCost(const Sources& sources)
    : sources_(sources), buffers_at_start_(buffers_used()) {}

bool RepairCost::rules_out(double scans) const {
    return !sources_.indexed &&
           scans * sources_.rows * filtered_row_cost > recomputing_cost(sources_);
}

void RepairCost::account(int64 invalidations_done, int64 scans, int64 rows_read) {
    const double scan_cost =
        scan_startup_cost + (sources_.indexed ? 0 : sources_.rows * filtered_row_cost);
    const double total = static_cast<double>(scans) * scan_cost +
                         static_cast<double>(rows_read) * repaired_row_cost +
                         static_cast<double>(buffers_used() - buffers_at_start_) * buffer_cost;
    per_invalidation_ = (total - spent_) / static_cast<double>(std::max<int64>(
                                               invalidations_done - invalidations_done_, 1));
    spent_ = total;
    invalidations_done_ = invalidations_done;
}

bool RepairCost::exceeds_recomputing(int64 invalidations_left) const {
    const double alternative = recomputing_cost(sources_);
    return spent_ >= alternative * share_before_giving_up &&
           per_invalidation_ * static_cast<double>(invalidations_left) > alternative;
}

}  // namespace rowmatch::views

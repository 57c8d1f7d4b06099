// How far a rebuild has loaded: a row for each virtual node.
#pragma once

#include "views/updates/scan_input.h"

namespace rowmatch::views {

inline constexpr int vnodes = 256;

SideTable progress_table(const ViewQuery& view_query);

struct LoadProgress {
    Place place;  // every node has reached it
    bool completed = false;
    int64 rows[vnodes] = {};

    static LoadProgress* read(const Matview& view, const ViewQuery& view_query);
    void save(const Matview& view, const ViewQuery& view_query) const;

    void count(int64 partition_hash, int64 count) {
        rows[static_cast<uint64>(partition_hash) % vnodes] += count;
    }
    int64 total_rows() const;
};

}  // namespace rowmatch::views

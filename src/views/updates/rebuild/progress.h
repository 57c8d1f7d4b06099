// How far a rebuild has loaded: a row for each virtual node.
#pragma once

#include "views/updates/segments.h"

namespace rowmatch::views {

inline constexpr int vnodes = 256;

// A place in the one pass over the source, which goes in order of partition and position.
struct Place {
    const Value* partition = nullptr;  // null before the first
    ResumePoint point;  // where it goes on in that partition; the start if it is done
};

struct LoadProgress {
    Place place;  // every node has reached it
    bool completed = false;
    int64 rows[vnodes] = {};

    static List* columns(const ViewQuery& view_query);
    static LoadProgress* read(const Matview& view, const ViewQuery& view_query);
    void save(const Matview& view, const ViewQuery& view_query) const;

    void count(int64 partition_hash, int64 count) {
        rows[static_cast<uint64>(partition_hash) % vnodes] += count;
    }
    int64 total_rows() const;
};

}  // namespace rowmatch::views

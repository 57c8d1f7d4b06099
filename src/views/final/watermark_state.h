// A final view's watermark, with its counters: the one row of its side table "watermark".
#pragma once

#include "views/catalog/side_table.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

SideTable watermark_table(const Matview& view, const ViewQuery& view_query);

struct WatermarkState {
    // Under the active snapshot. Null if the view was not populated then.
    static WatermarkState* read(const Matview& view, const ViewQuery& view_query);
    void write(const Matview& view, const ViewQuery& view_query) const;

    Value highest;    // of the positions that have counted, if the view has one watermark
    Value watermark;  // NULL while no row is settled; a key may have a higher one of its own
    int64 late_rows = 0;
    int64 emitted = 0;
    int64 rejected = 0;

    // Whether every attempt has a deadline. It is known once the view has matched any row.
    bool attempts_expire = false;

    // Whether 0.1.0 wrote it last, so that the undecided attempts have no deadlines on record.
    bool is_from_format_1 = false;
};

// Whether `a` is below `b`. NULL is the least of all, as a watermark that has yet to move is.
inline bool is_below(Value a, Value b, const KeyType& type) {
    return !b.null && (a.null || type.compare(a, b) < 0);
}

inline Value lower_of(Value a, Value b, const KeyType& type) {
    return is_below(a, b, type) ? a : b;
}

inline Value higher_of(Value a, Value b, const KeyType& type) {
    return is_below(a, b, type) ? b : a;
}

}  // namespace rowmatch::views

// What an interval amounts to in microseconds. These neither raise nor throw.
#pragma once

#include <cstdint>
#include <optional>

#include "pg/server.h"

extern "C" {
#include "datatype/timestamp.h"
}

namespace rowmatch {

// With the 30-day months and 24-hour days by which intervals compare.
std::optional<int64_t> interval_span(const Interval& interval);

// Adding or subtracting an interval moves a timestamp from `low` to `high` by `span`, give or take
// `slack`. Months vary in length, and so do days where the clocks change.
struct Shift {
    int64_t span = 0;
    int64_t slack = 0;
    int64_t low = 0;
    int64_t high = 0;
};

// With a time zone, for the session's. Nothing if the interval is thousands of years long.
std::optional<Shift> shift_of(const Interval& interval, bool with_time_zone);

// The same as a distance from either end of the range, for a shift that has no slack.
inline std::optional<int64_t> shift_margin(const Interval& interval, bool with_time_zone) {
    const std::optional<Shift> shift = shift_of(interval, with_time_zone);
    return shift && shift->slack == 0 ? std::optional(shift->low - MIN_TIMESTAMP) : std::nullopt;
}

}  // namespace rowmatch

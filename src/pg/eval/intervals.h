// What an interval amounts to in microseconds. Engine code.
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

// Has room for any date in microseconds, and for sums of them.
__extension__ using WideTime = __int128;

// What the server makes of the sum or difference. Nothing near the ends of the range of timestamps.
std::optional<int64_t> shift_exactly(WideTime time, const Interval& interval, bool with_time_zone,
                                     bool subtracts);

}  // namespace rowmatch

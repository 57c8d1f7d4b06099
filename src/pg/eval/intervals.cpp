#include "pg/eval/intervals.h"

#include <algorithm>
#include <cstdlib>

#include "pg/boundary.h"

extern "C" {
#include "pgtime.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"
}

namespace rowmatch {
namespace {

constexpr int64_t max_days = 1'000'000;

// The years for which a time zone's changes are looked at, 1970 to 2100, in Unix time.
constexpr pg_time_t zone_history_end = 4'102'444'800;
constexpr int64_t unix_epoch = (UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;

// More than any zone is away from UTC.
constexpr int64_t max_zone_offset = 8 * USECS_PER_DAY;

// How far apart the session's offsets from UTC lie in those years.
int64_t zone_spread() {
    long least = LONG_MAX;
    long most = LONG_MIN;
    for (pg_time_t time = 0, change = 0; time < zone_history_end; time = change) {
        long offset = 0;
        long next_offset = 0;
        int is_summer = 0;
        const int found = pg_next_dst_boundary(&time, &offset, &is_summer, &change, &next_offset,
                                               &is_summer, session_timezone);
        if (found < 0)
            return 2 * max_zone_offset;
        least = std::min(least, offset);
        most = std::max(most, offset);
        if (found == 0)
            break;
    }
    return (most - least) * USECS_PER_SEC;
}

}  // namespace

std::optional<int64_t> interval_span(const Interval& interval) {
    const int64_t days = int64_t{interval.month} * DAYS_PER_MONTH + interval.day;
    int64_t span = 0;
    if (__builtin_mul_overflow(days, USECS_PER_DAY, &span) ||
        __builtin_add_overflow(span, interval.time, &span))
        return {};
    return span;
}

std::optional<Shift> shift_of(const Interval& interval, bool with_time_zone) {
    const int64_t months = std::abs(int64_t{interval.month});
    const int64_t days = months * 31 + std::abs(int64_t{interval.day});
    if (days > max_days || std::abs(interval.time / USECS_PER_DAY) > max_days)
        return {};

    // A month has 28 to 31 days, and a day that the last one lacks moves back by up to three.
    Shift shift{*interval_span(interval), months > 0 ? (2 * months + 3) * USECS_PER_DAY : 0,
                MIN_TIMESTAMP, END_TIMESTAMP - 1};
    int64_t margin = days * USECS_PER_DAY + std::abs(interval.time) + shift.slack;
    if (with_time_zone && days > 0) {
        margin += max_zone_offset;
        if (long offset = 0; !pg_get_timezone_offset(session_timezone, &offset)) {
            // The months and the days each go to local time and back.
            shift.slack += zone_spread() * (months > 0 ? 2 : 1);
            shift.low = unix_epoch;
            shift.high = unix_epoch + zone_history_end * USECS_PER_SEC;
        }
    }
    shift.low += margin;
    shift.high -= margin;
    return shift;
}

std::optional<int64_t> shift_exactly(WideTime time, const Interval& interval, bool with_time_zone,
                                     bool subtracts) {
    const std::optional<Shift> shift = shift_of(interval, false);
    if (!shift || time < shift->low + max_zone_offset || time > shift->high - max_zone_offset)
        return {};
    const PGFunction add = with_time_zone ? timestamptz_pl_interval : timestamp_pl_interval;
    const PGFunction subtract = with_time_zone ? timestamptz_mi_interval : timestamp_mi_interval;
    return call_server([&] {
        return DatumGetTimestamp(DirectFunctionCall2(subtracts ? subtract : add,
                                                     TimestampGetDatum(static_cast<int64_t>(time)),
                                                     PointerGetDatum(&interval)));
    });
}

}  // namespace rowmatch

#include "views/final/clock.h"

#include "views/query/distance.h"

extern "C" {
#include "utils/timestamp.h"
}

namespace rowmatch::views {

bool Clock::suits(const KeyType& key) {
    return key.type == DATEOID || key.type == TIMESTAMPOID || key.type == TIMESTAMPTZOID;
}

Clock* Clock::of(const ViewOptions& options, const KeyType& key) {
    if (options.max_delay == nullptr)
        return nullptr;
    if (!suits(key))
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("cannot use \"max_delay\" with an ORDER BY key of type %s",
                       format_type_be(key.type)),
                errhint("Order by a date, timestamp or timestamptz first, or call "
                        "rowmatch.advance_watermark."));
    const Datum delay = Distance::parse("max_delay", options.max_delay, key)->length();
    const Distance* lateness = Distance::parse("lateness", options.lateness, key);
    if (lateness != nullptr &&
        DatumGetBool(DirectFunctionCall2(interval_lt, delay, lateness->length())))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"max_delay\" must be at least \"lateness\""),
                errdetail("They are %s and %s.", options.max_delay, options.lateness));
    return make<Clock>(key, delay);
}

Value Clock::floor_at(TimestampTz time) const {
    return position_at(DatumGetTimestampTz(DirectFunctionCall2(
                           timestamptz_mi_interval, TimestampTzGetDatum(time), max_delay_)),
                       key_);
}

// Months and daylight saving leave floor_at with no inverse, so this searches.
TimestampTz Clock::time_past(Value position, TimestampTz since) const {
    constexpr int64 furthest = int64{1} << 52;  // over a century
    const auto is_past = [&](int64 wait) {
        return key_.compare(floor_at(since + wait), position) > 0;
    };
    if (position.null || is_past(0) || !is_past(furthest))
        return DT_NOEND;
    int64 late = 1;
    while (!is_past(late))
        late *= 2;
    for (int64 step = late / 4; step > 0; step /= 2) {
        if (is_past(late - step))
            late -= step;
    }
    return since + late;
}

}  // namespace rowmatch::views

// The server's clock as a first ORDER BY key, for a view with max_delay. A date or a timestamp
// without time zone is in the current TimeZone.
#pragma once

#include "views/access/values.h"
#include "views/catalog/options.h"

extern "C" {
#include "datatype/timestamp.h"
}

namespace rowmatch::views {

class Clock {
  public:
    static bool suits(const KeyType& key);

    // Null without max_delay. Raises if that does not suit the key or the lateness.
    static Clock* of(const ViewOptions& options, const KeyType& key);

    Clock(const KeyType& key, Datum max_delay) : key_(key), max_delay_(max_delay) {}

    // The least that the watermark is at that time.
    Value floor_at(TimestampTz time) const;

    // When the floor passes the position. DT_NOEND if it never does, or had done so by `since`.
    TimestampTz time_past(Value position, TimestampTz since) const;

  private:
    const KeyType& key_;
    Datum max_delay_;  // an interval
};

}  // namespace rowmatch::views

// A length along the first ORDER BY key: an option such as lateness, or the bound of WITHIN.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

class Distance {
  public:
    // These raise if the key has no arithmetic, or the value is no such length.
    // Each returns null if there is no text, or no WITHIN.
    static Distance* parse(const char* option, const char* text, const KeyType& key);
    static Distance* of_within(const ViewQuery& view_query);

    Distance(const KeyType& key, Oid type, Datum length);
    Datum length() const { return length_; }

    // Whether `position` lies further than this after `base`.
    bool is_exceeded(Value base, Value position);

    // NULL if the key's type has no such value.
    Value before(Value position) const;

  private:
    const KeyType& key_;
    Oid type_;
    Datum length_;
    FmgrInfo in_range_{};
};

// That time as a value of the key, in the current TimeZone. NULL unless it is a date or a
// timestamp.
Value position_at(TimestampTz time, const KeyType& key);

}  // namespace rowmatch::views

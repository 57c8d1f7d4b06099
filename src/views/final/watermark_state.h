// A final view's watermark, with its counters: the one row of its side table "watermark".
#pragma once

#include "views/catalog/side_table.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

// A length along the first ORDER BY key.
class Distance {
  public:
    // These raise if the key has no arithmetic, or the value is no such length.
    static Distance* parse(const char* option, const char* text, const KeyType& key);
    static Distance* of_within(const ViewQuery& view_query);  // null if the clause has no WITHIN

    Distance(const KeyType& key, Oid type, Datum length);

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

SideTable watermark_table(const ViewQuery& view_query);

struct WatermarkState {
    // Under the active snapshot. Null if the view was not populated then.
    static WatermarkState* read(const Matview& view, const ViewQuery& view_query);
    void write(const Matview& view, const ViewQuery& view_query) const;

    Value highest;    // of the positions that have counted
    Value watermark;  // NULL while no row is settled
    int64 late_rows = 0;
    int64 emitted = 0;
};

// Raises `*value` to `floor`. NULL is the least of all.
inline void raise_to(Value* value, Value floor, const KeyType& type) {
    if (!floor.null && (value->null || type.compare(floor, *value) > 0))
        type.replace(value, floor);
}

}  // namespace rowmatch::views

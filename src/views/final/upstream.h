// A final view, as the source of another that is ordered by the position of a row in its matches.
//
// A match still to come starts at a key's undecided attempt, or at a row that is not yet settled.
// So the lower of those two positions is a watermark for the view downstream, and no row is late
// there. All is read under the active snapshot, which sees the state and the matches of a refresh
// together.
#pragma once

#include "views/final/watermark_rule.h"

namespace rowmatch::views {

class Upstream {
  public:
    // One for each branch, or NIL unless the view can wait for them all. With `in_any_state`, it
    // goes by their queries alone, and the result serves only for counting.
    static List* all_of(const ViewQuery& view_query, const ViewOptions& options,
                        bool in_any_state = false);

    Upstream(const Matview& upstream, const ViewQuery& upstream_query, int* key_order)
        : view(upstream), view_query(upstream_query), key_order_(key_order) {}

    // For the functions below.
    void open(TimestampTz now);
    void close() { rule_->close(); }

    bool has_same_keys() const { return key_order_ != nullptr; }

    // No match still to come is below this: of any key, and of one key of the view downstream.
    Value floor() const { return floor_; }
    Value watermark_of(const Value* key);

    // No key's watermark is above this.
    Value ceiling();

    const Matview& view;
    const ViewQuery& view_query;
    WatermarkState* state = nullptr;

  private:
    int* key_order_;  // for each of its keys, the same one downstream; null if they differ
    WatermarkRule* rule_ = nullptr;
    Value floor_;
};

}  // namespace rowmatch::views

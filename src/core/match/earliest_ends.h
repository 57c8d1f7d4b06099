// For each row, the earliest row at which a match that starts there could end.
//
// The memo cannot keep a failure that was due to WITHIN or to the match so far, so each attempt at
// "product other*? cart refund" WITHIN an hour would try every cart of its hour again. But if no
// match from a row ends within the hour even when all that reads the match is taken to hold, the
// attempt need not be made. That is worked out for a whole stretch of rows at once, backwards, on a
// position automaton: one state for each variable in the pattern, with large bounds, permutations
// and anchors relaxed so that it accepts all that the pattern does, and more.
//
// It costs rows times transitions, so it is done only once failed attempts have wasted as much.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/eval/conditions.h"

namespace rowmatch {

class EarliestEnds {
  public:
    // It starts work after `patience` wasted steps. If `resumable`, it never relies on where the
    // partition ends, which would make every attempt depend on that.
    EarliestEnds(const Conditions::Context& context, Conditions& conditions, int64_t patience,
                 bool resumable);

    void begin_partition() { begin_ = end_ = waste_ = last_start_ = 0; }
    void discard_before(int64_t row) {
        ends_.discard_before(std::clamp(row, begin_, std::max(begin_, end_)) - begin_);
    }

    // An attempt has failed after this many steps, and read rows up to `reach`.
    void note_failure(int64_t row, int64_t steps, int64_t reach) {
        waste_ = std::max<int64_t>(waste_ - steps_per_row * (row - last_start_), 0) + steps;
        last_start_ = row;
        if (waste_ > patience_)
            look_ahead(row + 1, reach);
    }

    // Whether no match starts at a row. If so, that depends on no row from end() on.
    bool rules_out(int64_t row) { return row < end_ && row >= begin_ && is_too_late(row); }
    int64_t end() const { return end_; }

  private:
    // Of states, a bit for each.
    using States = uint64_t;

    struct Fragment {
        States first = 0;
        States last = 0;
        bool may_be_empty = true;
    };

    static constexpr int max_states = 64;
    static constexpr int64_t never = INT64_MAX;
    static constexpr int64_t steps_per_row = 6;  // so many count as no waste

    void build();
    Fragment add(const Pattern& pattern, int64_t max_copies);
    Fragment add_repeat(const Pattern& pattern, int64_t max_copies);
    Fragment join(const Fragment& left, const Fragment& right);
    void look_ahead(int64_t row, int64_t reach);
    void work_backwards(bool at_partition_end);
    bool is_too_late(int64_t row);

    Conditions::Context context_;
    Conditions& conditions_;
    int64_t patience_;
    bool resumable_;

    std::vector<int> variables_;  // for each state; empty until it is built
    std::array<States, max_states> follow_{};
    Fragment whole_;
    std::vector<States> required_;  // a match passes one of each, which a relaxed PERMUTE forgets
    int64_t max_length_ = 0;

    // For the rows from begin_ up to end_. An end of end_ means that or later.
    PagedArray<int64_t> ends_;
    int64_t begin_ = 0;
    int64_t end_ = 0;
    int64_t waste_ = 0;
    int64_t last_start_ = 0;
};

}  // namespace rowmatch

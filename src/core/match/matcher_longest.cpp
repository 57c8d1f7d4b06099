// The longest match from a row, with preference to break ties.
//
// A first search accepts nothing. It visits every state once, and notes the furthest row at which
// it could have accepted. A second finds the preferred match that ends there. In "a | a b+" over
// a, b, b, the first notes 1 and then 3, and the second passes over "a" for "a b b".
//
// Both record as failed some states that do lead to a match, only not to a long enough one. Those
// lie within the match, so the memo forgets its rows, and keeps what it has learnt beyond them. The
// cost is that of the ordinary search, plus the states in the rows of each match.
#include "core/match/matcher.h"

namespace rowmatch {

bool Matcher::find_longest(int64_t row) {
    furthest_end_ = -1;
    search(row, INT64_MAX);
    const int64_t end = furthest_end_;
    if (end < 0)
        return false;

    memo_.forget_rows(row, end);
    const bool found = search(row, end);  // a volatile condition may have changed its mind
    memo_.forget_rows(row, end);
    memo_.set_horizon(frame_edge_ - 1);
    return found;
}

}  // namespace rowmatch

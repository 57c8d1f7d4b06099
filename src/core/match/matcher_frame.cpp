// The window form: the match of the current row, within that row's frame.
//
// PREV finds nothing before the frame, so "rise+" with rise AS x > PREV(x) never matches. That
// changes the verdicts on only the first few rows of a frame, its edge. Frames only move forward,
// so those rows are tested afresh and the memo forgets them, and all that is known of later rows
// stays true. The end of a frame limits matching as a WITHIN bound does.
//
// SEEK tries each row of the frame in turn. Past the edge of an unbounded frame, a row that starts
// no match for one current row starts none for the next, so the search goes on where it stopped.
#include "core/match/matcher.h"

namespace rowmatch {

bool Matcher::attempt_in_frame(int64_t row) {
    const auto [following, seek] = *clause_.spec.frame;
    match_.frame_begin = row;
    if (following.value != unbounded)
        match_.frame_end = row + std::min(following.value, max_offset) + 1;
    frame_edge_ = conditions_.reopen_frame_edge();
    if (frame_edge_ > row) {
        memo_.forget_rows(row, frame_edge_ - 1);
        memo_.set_horizon(frame_edge_ - 1);
    }
    if (!seek)
        return attempt(row);

    for (;; row++) {
        if (row >= frame_edge_ && following.value == unbounded)
            row = sought_ = std::max(row, sought_);
        if (row == match_.frame_end || !has_row(row))
            return false;
        if (attempt(row))
            return true;
    }
}

}  // namespace rowmatch

// What rows still to come could do to an attempt that met the end of the partition.
//
// The outcome can change only along a way that wanted the row after the last. So the attempt is
// made again without what the memo knew, and each such way notes its deadline. For "a b*" with b AS
// ts <= PREV(ts) + 30, the one way is another b, by the last row's ts + 30. If the first row to
// come is later than that, every way fails on it just as it failed at the end.
//
// WITHIN bounds all the ways alike, so without deadlines in DEFINE no second attempt is needed.
#include "core/match/matcher.h"

namespace rowmatch {

void Matcher::note_open_way(int pc, int64_t row) {
    match_.extend_to(row, program_[pc].label);
    outlook_->deadline = std::max(outlook_->deadline, deadlines_.of_next_row(pc, row));
    memo_.note_dependence();
}

Outlook Matcher::find_outlook(int64_t row) {
    const Footprint footprint = clause_.footprint();
    if (deadlines_.empty() && footprint.ahead == 0 && !footprint.end_anchor)
        return {.deadline = no_deadline};

    const int64_t earlier_reach = std::exchange(reach_, 0);
    const int64_t visible_end = match_.visible_end;
    outlook_.emplace();
    memo_.begin_partition();
    find_match(row);
    memo_.begin_partition();
    match_.visible_end = visible_end;
    Outlook outlook = *std::exchange(outlook_, std::nullopt);

    // NEXT reads on from the rows that were tested.
    const int64_t tested = clip_to_bounds(row, std::min(reach_, conditions_.ready()));
    outlook.awaits_any_row |= footprint.ahead > 0 && !conditions_.has(tested - 1 + footprint.ahead);
    reach_ = std::max(reach_, earlier_reach);

    const int64_t last = conditions_.ready() - 1;
    if (!deadlines_.empty() && !deadlines_.is_null(last) &&
        !deadlines_.is_in_time(last, outlook.deadline))
        outlook.deadline = always_late;
    return outlook;
}

bool Matcher::always_has_deadline() const {
    const Footprint footprint = clause_.footprint();
    return footprint.ahead == 0 && !footprint.end_anchor &&
           (clause_.within || deadlines_.cover_pattern());
}

}  // namespace rowmatch

// How far an attempt can go, and giving up on a choice that cannot succeed within that.
//
// Once the search has run into the end of the partition or a bound, it has seen every row that the
// attempt could use. So before a choice is taken up again, those rows are searched for each
// variable that the rest of the pattern needs. In "product x*? cart y*? refund" WITHIN an hour, y
// finds no refund after the first cart, and then x does not try the other carts. This reads no row
// that the search had not reached already.
#include <bit>

#include "core/match/matcher.h"

namespace rowmatch {

// The first row from `row` up to `end` that is out of bounds, or else `end`. It is seldom far from
// the last one found.
int64_t Matcher::clip_to_bounds(int64_t row, int64_t end, int64_t deadline) {
    if (row >= end || is_in_bounds(end - 1, deadline))
        return end;
    end--;
    auto narrow = [&](int64_t probe) {
        if (probe < row || probe >= end)
            return;
        if (is_in_bounds(probe, deadline))
            row = probe + 1;
        else
            end = probe;
    };
    for (const int64_t offset : {0, -1, 1, 2, 8, 64})
        narrow(last_clip_ + offset);
    while (row < end)
        narrow(row + (end - row) / 2);
    return last_clip_ = end;
}

// Whether no row from the state's on can be the variable. Sets `conditional` if that may not hold
// for another attempt or history.
bool Matcher::is_missing(int variable, const SearchState& state, int64_t& found,
                         bool& conditional) {
    const int64_t deadline = deadlines_.of_variable(variable, state.pc, state.row);
    const int64_t seen = std::min(reach_, conditions_.ready());
    const int64_t end = clip_to_bounds(state.row, seen, deadline);
    if (end == reach_)
        return false;
    const int64_t row =
        search_.first_candidate(variable, needs_->ahead(state.pc), {state.row, end});
    conditional |= end < seen || search_.read_match();
    found = row < end ? row : found;
    return row >= end;
}

bool Matcher::lacks_required(const SearchState& state) {
    if (!needs_) {
        needs_.emplace(clause_.spec.pattern, program_);
        required_rows_.assign(needs_->set_count(), -1);
    }
    for (uint32_t sets = needs_->from(state); sets != 0; sets &= sets - 1) {
        const int set = std::countr_zero(sets);
        bool conditional = false;
        auto is_missing_here = [&](int variable) {
            return is_missing(variable, state, required_rows_[set], conditional);
        };
        if (required_rows_[set] < state.row &&
            std::ranges::all_of(needs_->members(set), is_missing_here)) {
            if (conditional)
                memo_.note_dependence();
            return true;
        }
    }
    return false;
}

// If none of the frame's remaining choices can succeed, records its failure.
bool Matcher::give_up(const Frame& frame) {
    const Instruction& current = instruction(frame.state);
    const bool is_run = current.code == Instruction::Code::run;
    if (!lacks_required(is_run && current.reluctant ? at_row(frame.state, frame.choice)
                                                    : frame.state))
        return false;
    shortcuts_.choices_given_up++;
    if (!is_run) {
        match_.truncate(frame.state.row);
        memo_.record(frame.state, frame.state.row, frame.dependence);
    } else if (current.max == unbounded) {
        // These count towards switching the memo's table on, as if each exit had been tried.
        if (memo_.dependence() != frame.dependence && !current.reluctant &&
            !memo_.is_inert(frame.state))
            memo_.note_dependence(frame.choice - frame.state.row);
        memo_.record_run(frame.state, frame.choice, frame.dependence);
    } else {
        memo_.record(at_row(frame.state, frame.choice), frame.choice, frame.dependence);
    }
    return true;
}

}  // namespace rowmatch

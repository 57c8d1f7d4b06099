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

namespace {

// The first row from `row` up to `end` that is not inside, or else `end`. It is seldom far from the
// last one found, so the search widens from there.
template <class IsInside>
int64_t find_bound(int64_t row, int64_t end, int64_t& hint, IsInside is_inside) {
    auto narrow = [&](int64_t probe) {
        const bool inside = is_inside(probe);
        (inside ? row : end) = inside ? probe + 1 : probe;
        return inside;
    };
    if (row >= end)
        return end;
    const int64_t given_end = end;
    const bool onward = narrow(std::clamp(hint, row, end - 1));
    for (int64_t step = 1; step <= end - row; step *= 4) {
        if (narrow(onward ? row + step - 1 : end - step) != onward)
            break;
    }
    while (row < end) {
        const int64_t middle = row + (end - row) / 2;
        if (is_inside(middle))
            row = middle + 1;
        else
            end = middle;
    }
    hint = end < given_end ? end : std::max(hint, end);
    return end;
}

}  // namespace

int64_t Matcher::clip_to_within(int64_t row, int64_t end) {
    if (inside_until_ == outside_from_)
        return std::min(std::max(row, outside_from_), end);
    return find_bound(row, end, within_hint_, [&](int64_t each) { return is_within(each); });
}

int64_t Matcher::clip_to_deadline(int64_t row, int64_t end, int64_t deadline, int purpose) {
    return find_bound(row, end, deadline_hints_[purpose % deadline_hints_.size()],
                      [&](int64_t each) { return deadlines_.is_in_time(each, deadline); });
}

// Whether no row from the state's on can be the variable. Sets `conditional` if that may not hold
// for another attempt or history.
bool Matcher::is_missing(int variable, const SearchState& state, int64_t& found,
                         bool& conditional) {
    const int64_t deadline = deadlines_.of_variable(variable, state.pc, state.row);
    const int64_t seen = std::min(reach_, conditions_.ready());
    const int64_t end = clip_to_bounds(state.row, seen, deadline, variable);
    if (end == reach_)
        return false;
    const int64_t row =
        search_.first_candidate(variable, needs().ahead(state.pc), {state.row, end});
    conditional |= end < seen || search_.read_match();
    found = row < end ? row : found;
    return row >= end;
}

const Needs& Matcher::needs() {
    if (!needs_) {
        needs_.emplace(clause_.spec.pattern, program_);
        required_rows_.assign(needs_->set_count(), -1);
    }
    return *needs_;
}

bool Matcher::lacks_required(const SearchState& state) {
    for (uint32_t sets = needs().from(state); sets != 0; sets &= sets - 1) {
        const int set = std::countr_zero(sets);
        bool conditional = false;
        auto is_missing_here = [&](int variable) {
            return is_missing(variable, state, required_rows_[set], conditional);
        };
        if (required_rows_[set] < state.row &&
            std::ranges::all_of(needs().members(set), is_missing_here)) {
            if (conditional)
                memo_.note_dependence();
            return true;
        }
    }
    return false;
}

// A greedy run must leave a row for each variable that is still needed. This gives the last exit up
// to `high` that does, or a row before the run if there is none.
int64_t Matcher::last_useful_exit(const SearchState& run, int64_t high) {
    const int64_t seen = std::min(reach_, conditions_.ready());
    const int64_t end = clip_to_bounds(run.row, seen);
    if (outlook_ || end == reach_)
        return high;
    for (uint32_t sets = needs().from(run); sets != 0; sets &= sets - 1) {
        int64_t last = run.row - 1;
        bool conditional = end < seen;
        for (const int variable : needs().members(std::countr_zero(sets))) {
            last = search_.last_candidate(variable, needs().ahead(run.pc), {last + 1, end});
            conditional |= search_.read_match();
        }
        if (last < high && conditional)
            memo_.note_dependence();
        high = std::min(high, last);
    }
    return high;
}

// With no choice before it, a run is not met again in this attempt. Nor will its conditional
// failure serve a later one, whose first rows and bound will differ.
void Matcher::record_run(const SearchState& run, int64_t last, const Frame& frame) {
    if (memo_.dependence() == frame.dependence || run.pc != first_choice_ || !memo_.is_inert(run))
        memo_.record_run(run, last, frame.dependence);
}

// If none of the frame's remaining choices can succeed, records its failure.
bool Matcher::give_up(const Frame& frame) {
    const Instruction& current = instruction(frame.state);
    const bool is_run = current.code == Instruction::Code::run;
    if (!lacks_required(is_run && current.reluctant ? at_row(frame.state, frame.choice)
                                                    : frame.state))
        return false;
    shortcuts_.choices_given_up++;
    match_.truncate(is_run ? frame.choice : frame.state.row);
    if (!is_run) {
        memo_.record(frame.state, frame.state.row, frame.dependence);
    } else if (current.max == unbounded) {
        // These count towards switching the memo's table on, as if each exit had been tried.
        if (memo_.dependence() != frame.dependence && !current.reluctant &&
            !memo_.is_inert(frame.state))
            memo_.note_dependence(frame.choice - frame.state.row);
        record_run(frame.state, frame.choice, frame);
    } else {
        memo_.record(at_row(frame.state, frame.choice), frame.choice, frame.dependence);
    }
    return true;
}

}  // namespace rowmatch

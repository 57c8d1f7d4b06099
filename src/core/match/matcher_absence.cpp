// Absence: the NOT v that ends a pattern.
//
// In "ordered NOT paid WITHIN 15", each row after the match is tested with paid, up to the first
// row that is outside the bound. A row that passes makes this way of matching fail like any other.
// The reach covers that first row outside, so a view knows which rows the match depends on.
//
// Rows are crossed 64 at a time. If v does not read the match, the stretch that held no v is
// remembered, so that overlapping attempts cross it only once. If it does, RowSearch finds the next
// v.
#include <bit>

#include "core/match/matcher.h"

namespace rowmatch {

bool Matcher::passes_as_next(Label label, int64_t row) {
    const uint64_t pending = conditions_.bits(label.variable, row).pending;
    if ((pending >> (row & 63) & 1) != 0 && !conditions_.settle(label.variable, row))
        return false;
    return !conditions_.reads_match(label.variable) || match_.test_as_next(row, label, [&] {
        return conditions_.test_last_row(label.variable);
    });
}

// For a row that the bitmaps admit: the first from there on that may pass all that v asks.
int64_t Matcher::next_candidate(int variable, int64_t row) {
    if (!conditions_.reads_match(variable))
        return row;
    return search_.first_candidate(variable, VariableSet().set(variable),
                                   {row, clip_to_bounds(row, conditions_.ready())});
}

bool Matcher::is_absent(const SearchState& state) {
    const Label label = instruction(state).label;
    const bool reads_match = conditions_.reads_match(label.variable);
    int64_t row = state.row;
    bool found = false;
    while (!found && has_row(row) && conditions_.is_within(row)) {
        pager_.step();
        const uint64_t possible = conditions_.bits(label.variable, row).possible >> (row & 63);
        if (row >= absent_from_ && row < absent_until_) {
            row = clip_to_bounds(row, absent_until_);
        } else if ((possible & 1) == 0) {
            row = clip_to_bounds(row, std::min({row + std::countr_zero(possible), (row | 63) + 1,
                                                conditions_.ready()}));
        } else if (const int64_t next = next_candidate(label.variable, row); next > row) {
            row = next;
        } else {
            found = passes_as_next(label, row);
            row += found ? 0 : 1;
        }
    }
    if (outlook_ && !found && !has_row(row))
        outlook_->deadline = no_deadline;
    if (!reads_match && row > state.row) {
        absent_from_ = state.row;
        absent_until_ = row;
    }

    // A later attempt's bound is no earlier, unless it counts months or days of varying length.
    if (found && (reads_match || !clause_.within->distance || clause_.within->slack > 0))
        memo_.note_dependence();
    return !found;
}

}  // namespace rowmatch

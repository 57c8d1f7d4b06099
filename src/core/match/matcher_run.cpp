// Runs: a variable with its quantifier.
//
// The memo's entry for a run at row r means that leaving the run at r fails. For a run with no
// upper bound it means more: that leaving at r or at any row reachable from r fails, so such a run
// need not go past a failed row. That is what keeps "a+ z" linear over all starting rows.
#include <bit>

#include "core/match/matcher.h"

namespace rowmatch {
namespace {

// For fewer rows than this, testing them one by one beats the kernels.
constexpr int64_t min_rows_ahead = 6;

int64_t word_end(int64_t row) {
    return (row | 63) + 1;
}

}  // namespace

// The rows in the word of `row`, which must be ready, that the first variable of `next` may take.
uint64_t Matcher::next_row_bits(const Instruction& next, int64_t row) {
    uint64_t bits = 0;
    for (const int variable : next.next_variables)
        bits |= conditions_.bits(variable, row).possible;
    return bits;
}

int64_t Matcher::skip_hopeless(int64_t row) {
    if (program_[0].next_variables.empty())
        return row;
    for (; row < conditions_.ready(); row = std::min(word_end(row), conditions_.ready())) {
        if (const uint64_t bits = next_row_bits(program_[0], row) >> (row & 63); bits != 0)
            return row + std::countr_zero(bits);
    }
    return row;
}

// Tests a row that the bitmaps alone do not admit, and adds it to the match if it passes.
inline bool Matcher::consume_one(const Crossing& crossing, int64_t row, Conditions::Bits bits) {
    const int variable = crossing.label.variable;
    const uint64_t bit = uint64_t{1} << (row & 63);
    if ((bits.possible & bit) == 0)
        return false;
    if (!is_within(row) || !deadlines_.is_in_time(row, crossing.deadline)) {
        shortcuts_.deadlines_passed += static_cast<int>(crossing.deadline != no_deadline);
        memo_.note_dependence();
        return false;
    }
    if ((bits.pending & bit) != 0 && !conditions_.settle(variable, row))
        return false;
    match_.extend_to(row + 1, crossing.label);
    if (conditions_.reads_match(variable) && !conditions_.test_last_row(variable)) {
        match_.truncate(row);
        memo_.note_dependence();
        return false;
    }
    return true;
}

// Takes the rows from `row` on that are known to pass. `passing` is those of its word that the
// bitmaps admit, with `row` as bit 0.
inline int64_t Matcher::cross(const Crossing& crossing, int64_t row, uint64_t passing) {
    const int variable = crossing.label.variable;
    const bool reads_match = conditions_.reads_match(variable);
    int64_t end = std::min(row + std::countr_one(passing), crossing.limit);
    const int64_t furthest = std::min(crossing.limit, conditions_.ready());
    const bool leaps = end == word_end(row) && furthest - end > lanes;

    const bool searches =
        (leaps || (reads_match && end - row >= min_rows_ahead)) && search_.can_cross(variable, row);
    if (reads_match && !searches)
        return row;
    if (searches && leaps)
        end = furthest;
    end = clip_to_bounds(row, end, crossing.deadline, variable);
    if (searches)
        end = search_.first_doubt(
            variable, {row, crossing.failed != nullptr ? crossing.failed->next(row, end) : end});
    if (reads_match)
        conditions_.count_tests(variable, end - row, end - row);
    reach_ = std::max(reach_, end);
    return end;
}

// Takes rows from `row` up to `limit` while they match, and returns where it stopped. Among the
// optional rows of an unbounded run it also stops where the run is known to fail. The caller must
// extend the match to the result.
inline int64_t Matcher::consume(const SearchState& state, int64_t row, int64_t limit,
                                bool optional) {
    const Instruction& run = instruction(state);
    const bool prunes = optional && run.max == unbounded;
    const Crossing crossing{run.label, limit, deadlines_.horizon(state.pc, row),
                            prunes ? memo_.failed_rows(state) : nullptr};
    const bool row_by_row = prunes && memo_.is_recorded_by_row(state);

    while (row < limit) {
        pager_.step();
        const uint64_t stops = crossing.failed != nullptr ? crossing.failed->word(row >> 6) : 0;
        if ((stops >> (row & 63) & 1) != 0)
            break;
        if (!has_row(row)) {
            if (outlook_)
                note_open_way(state.pc, row);
            break;
        }
        const Conditions::Bits bits = conditions_.bits(run.label.variable, row);
        if (row_by_row) {
            if (memo_.has_failed(at_row(state, row)))
                break;
        } else {
            const int64_t known = std::min({word_end(row), conditions_.ready(), limit});
            row = cross(crossing, row, (bits.possible & ~bits.pending & ~stops) >> (row & 63));
            if (row >= known || (stops >> (row & 63) & 1) != 0)
                continue;
            reach_ = std::max(reach_, row + 1);
        }
        if (!consume_one(crossing, row, bits))
            break;
        row++;
    }
    return row;
}

bool Matcher::open_run(SearchState& state) {
    const Instruction& run = instruction(state);
    if (run.min > 0) {
        const int64_t end = state.row + run.min;
        if (consume(state, state.row, end, false) < end)
            return false;
        match_.extend_to(end, run.label);
        state = at_row(state, end);
    }
    if (run.min == run.max) {
        state.pc++;
        return true;
    }

    Frame frame{state, state.row, memo_.dependence()};
    if (!(run.reluctant ? take_reluctant(frame, state, true) : take_greedy(frame, state, true))) {
        note_dead_end(frame.state);
        return false;
    }
    stack_.writable(depth_++) = frame;
    return true;
}

// The rows in the word of `row` at which it is worth leaving a run.
inline uint64_t Matcher::exits(const SearchState& run, int64_t row) {
    const Instruction& next = program_[run.pc + 1];
    uint64_t bits = UINT64_MAX;
    if (!next.next_variables.empty())
        bits = (row & ~int64_t{63}) < conditions_.ready() ? next_row_bits(next, row) : 0;
    if (outlook_ && conditions_.ready() >> 6 == row >> 6)
        bits |= uint64_t{1} << (conditions_.ready() & 63);
    Bitmap* failed = memo_.failed_rows(run);
    return failed != nullptr ? bits & ~failed->word(row >> 6) : bits;
}

inline bool Matcher::next_reads_match(const SearchState& run) const {
    return std::ranges::any_of(program_[run.pc + 1].next_variables,
                               [&](int variable) { return conditions_.reads_match(variable); });
}

// The last row from `low` to `high` that a variable after the run may take, or else low - 1.
int64_t Matcher::last_candidate(const SearchState& run, int64_t low, int64_t high) {
    int64_t last = low - 1;
    for (const int variable : program_[run.pc + 1].next_variables) {
        const VariableSet moving = VariableSet().set(variable).set(instruction(run).label.variable);
        last = search_.last_candidate(variable, moving, {last + 1, high + 1});
        if (search_.read_match()) {
            conditions_.count_tests(variable, high - last, 0);
            memo_.note_dependence(memo_.is_inert(run) ? 0 : high - last);
        }
    }
    return last;
}

// The last of the exits from `low` to `high`, or else low - 1.
inline int64_t Matcher::last_exit(const SearchState& run, int64_t low, int64_t high) {
    const bool needs_row = !program_[run.pc + 1].next_variables.empty();
    if (high >= low && needs_row)
        has_row(high);
    while (high >= low) {
        if (const uint64_t bits = exits(run, high) << (63 - (high & 63)); bits != 0)
            return std::max(high - std::countl_zero(bits), low - 1);
        pager_.step();
        high = (high & ~int64_t{63}) - 1;
        if (needs_row && high - low > 2 * lanes)
            high = last_candidate(run, low, high);
    }
    return low - 1;
}

// Moves back from the exit at `row` over those where the next variable's condition would be false.
int64_t Matcher::skip_failing_exits(const SearchState& run, int64_t row) {
    if (row - run.row < min_rows_ahead || !next_reads_match(run))
        return row;
    const int64_t last = last_candidate(run, run.row, row);
    return last == row ? row : last_exit(run, run.row, last);
}

// The first row from `first` up to `limit` at which a reluctant run may have an exit, as far as the
// rows that are ready show.
inline int64_t Matcher::next_exit(const SearchState& run, int64_t first, int64_t limit) {
    int64_t end = std::min(conditions_.ready(), limit);
    if (first >= end)
        return std::min(first, limit);
    const uint64_t bits = exits(run, first) >> (first & 63);
    const int64_t exit = std::min({first + std::countr_zero(bits), word_end(first), end});
    const std::vector<int>& next = program_[run.pc + 1].next_variables;
    if (next.empty() || end - exit < min_rows_ahead || (bits != 0 && !next_reads_match(run)))
        return exit;

    // The run's own condition may end it, so the search goes only a few times as far as it has.
    const int own = instruction(run).label.variable;
    if (!clause_.definitions[own].empty())
        end = std::min(end, word_end(exit) + 8 * (first - run.row));
    const int64_t bound = clip_to_bounds(exit, end, deadlines_.horizon(run.pc, match_.end()), own);
    int64_t found = bound;
    for (const int variable : next) {
        found =
            search_.first_candidate(variable, VariableSet().set(variable).set(own), {exit, found});
        if (search_.read_match()) {
            conditions_.count_tests(variable, found - exit, 0);
            memo_.note_dependence();
        }
    }
    // There is no exit at a bound, and the run will stop there.
    return found == bound && bound < end ? bound + 1 : found;
}

// Ends the run at `row`, unless the memo's table knows better.
inline bool Matcher::leave_run(Frame& frame, int64_t row, SearchState& state) {
    const Instruction& run = instruction(frame.state);
    match_.extend_to(row, run.label);
    match_.truncate(row);
    frame.choice = row;
    if (run.max != unbounded)
        frame.dependence = memo_.dependence();
    state = at_row(frame.state, row);
    if (memo_.uses_table() && memo_.has_failed(state))
        return false;
    state.pc++;
    return true;
}

// The furthest row at which it is worth ending a run that has got to the state's row.
inline int64_t Matcher::run_limit(const SearchState& entry, int64_t row) {
    const Instruction& run = instruction(entry);
    if (run.max != unbounded)
        return entry.row + run.max - run.min;
    return memo_.first_failure(at_row(entry, row)) - 1;
}

inline void Matcher::note_if_cut_short(const Instruction& run, int64_t row, int64_t limit) {
    if (run.max == unbounded && row >= limit) {
        shortcuts_.stretches_reused++;
        memo_.note_dependence();
    }
}

bool Matcher::take_greedy(Frame& frame, SearchState& state, bool first) {
    const SearchState entry = frame.state;
    const Instruction& run = instruction(entry);
    if (first) {
        const int64_t limit = run_limit(entry, entry.row);
        frame.choice = consume(entry, entry.row, limit, true);
        note_if_cut_short(run, frame.choice, limit);
        if (limit < entry.row)
            return false;
        match_.extend_to(frame.choice, run.label);
    } else {
        // The search and the memo must not see the rows of the way that failed.
        match_.truncate(frame.choice);
    }

    for (bool tried = !first;; tried = true) {
        const int64_t last = frame.choice;
        const int64_t row =
            tried
                ? skip_failing_exits(entry, last_exit(entry, entry.row, last - 1))
                : last_exit(entry, entry.row,
                            run.nested && last > entry.row ? last_useful_exit(entry, last) : last);
        if (run.max == unbounded && row < last)
            record_run(at_row(entry, row + 1), last, frame);
        else if (tried)
            memo_.record(at_row(entry, last), last, frame.dependence);
        if (row < entry.row)
            return false;
        if (leave_run(frame, row, state))
            return true;
        pager_.step();
    }
}

bool Matcher::take_reluctant(Frame& frame, SearchState& state, bool first) {
    const SearchState entry = frame.state;
    const Instruction& run = instruction(entry);
    int64_t row = frame.choice;
    if (!first) {
        match_.truncate(row);
        if (run.max != unbounded)
            memo_.record(at_row(entry, row), row, frame.dependence);
    }

    const int64_t limit = run_limit(entry, row);

    // A run that went far last time has its first exit found by the search too.
    int64_t target = !first                ? next_exit(entry, row + 1, limit)
                     : goes_far_[entry.pc] ? next_exit(entry, row, limit)
                                           : row;
    for (bool tries = first && target == row; row <= limit; tries = true) {
        if (tries) {
            if (last_exit(entry, row, row) == row && leave_run(frame, row, state)) {
                goes_far_[entry.pc] = row - entry.row > lanes;
                return true;
            }
            target = next_exit(entry, row + 1, limit);
        }
        const int64_t from = std::exchange(row, consume(entry, row, target, true));
        match_.extend_to(row, run.label);
        if (row == from || row < target)
            break;
    }
    note_if_cut_short(run, row, limit);
    if (run.max == unbounded)
        record_run(entry, row, frame);
    goes_far_[entry.pc] = row - entry.row > lanes;
    return false;
}

}  // namespace rowmatch

#include "core/match/matcher.h"

#include <array>

#include "core/error.h"
#include "core/match/dead_ends.h"

namespace rowmatch {

using Code = Instruction::Code;

namespace {

int find_first_choice(const Program& program, bool is_bounded) {
    int pc = 0;
    while (program[pc].code == Code::run && program[pc].min == program[pc].max)
        pc++;
    return program[pc].code == Code::run && (is_bounded || pc > 0 || program[pc].min > 0) ? pc : -1;
}

}  // namespace

Matcher::Matcher(const Conditions::Context& context, Conditions& conditions, MemoLimits limits,
                 bool resumable)
    : match_(context.match),
      conditions_(conditions),
      pager_(context.pager),
      clause_(context.clause),
      has_within_(clause_.within || clause_.spec.has_bounded_frame()),
      longest_(clause_.spec.longest.value != 0),
      program_(compile_pattern(clause_.spec)),
      first_choice_(find_first_choice(program_, has_within_)),
      memo_(context.clause, program_, context.match, context.scalar, context.pager, limits),
      search_(context, conditions),
      deadlines_(clause_, program_, context.match, context.window),
      earliest_ends_(context, conditions, limits.patience, resumable),
      dead_ends_(resumable ? std::vector<bool>(program_.size())
                           : find_dead_ends(clause_, program_)),
      goes_far_(program_.size()),
      stack_(context.pager) {
    // The parser of the clause has said so, unless the markers were written by hand.
    if (clause_.within ? clause_.spec.frame.has_value() : clause_.spec.absent.has_value())
        throw Error(sqlstate::syntax_error, "NOT requires WITHIN, and a window cannot have it");
}

void Matcher::begin_partition() {
    memo_.begin_partition();
    search_.begin_partition();
    earliest_ends_.begin_partition();
    counters_.clear();
    reach_ = absent_from_ = absent_until_ = sought_ = 0;
}

inline void Matcher::start_at(int64_t row) {
    match_.start_at(row);
    std::ranges::fill(required_rows_, -1);
    inside_until_ = has_within_ ? row : INT64_MAX;
    outside_from_ = INT64_MAX;
}

// The run has failed in every way.
void Matcher::note_dead_end(const SearchState& run) {
    if (!dead_ends_[run.pc])
        return;
    conditions_.strike(program_[run.pc - 1].label.variable, run.row - instruction(run).min - 1);
    shortcuts_.rows_struck++;
}

bool Matcher::attempt(int64_t row) {
    // On a frame's edge the bitmaps may have changed since the ends were worked out.
    if (row >= frame_edge_ && earliest_ends_.rules_out(row)) {
        pager_.step();
        shortcuts_.attempts_ruled_out++;
        reach_ = std::max(reach_, earliest_ends_.end() + 1);
        start_at(row);
        return false;
    }
    // Near the end of a partition, once one attempt has failed the rest often must.
    if (failed_last_ && reach_ > conditions_.ready()) {
        start_at(row);
        if (lacks_required({.row = row}))
            return false;
    }
    if (counters_.memory() > memo_.memory_limit()) {
        counters_.clear();
        memo_.forget_counters();
    }
    const int64_t steps = pager_.steps();
    failed_last_ = !find_match(row);
    if (!failed_last_)
        return true;
    earliest_ends_.note_failure(row, pager_.steps() - steps, reach_);
    return false;
}

bool Matcher::search(int64_t row, int64_t min_end) {
    start_at(row);
    memo_.begin_attempt();
    depth_ = 0;
    tentative_ = -1;
    reach_ = std::max(reach_, row + 1);

    SearchState state{.row = row};
    for (;;) {
        pager_.step();
        if (instruction(state).code != Code::accept) {
            if (!execute(state) && !backtrack(state))
                return false;
        } else if (state.row < min_end) {
            furthest_end_ = std::max(furthest_end_, state.row);
            memo_.set_horizon(std::max(furthest_end_, frame_edge_ - 1));
            if (!backtrack(state))
                return false;
        } else if (tentative_ >= 0) {
            narrow_permutation(state);
        } else {
            return true;
        }
    }
}

inline bool Matcher::execute(SearchState& state) {
    const Instruction& current = instruction(state);
    switch (current.code) {
        case Code::run:
            return open_run(state);
        case Code::split:
            return open_choice(state, 0);
        case Code::loop:
            if (current.counted && static_cast<int64_t>(state.counter) == current.max) {
                state.pc = current.target;
                return true;
            }
            if (current.counted && static_cast<int64_t>(state.counter) < current.min)
                break;
            return open_choice(state, 0);
        case Code::again:
            end_iteration(state);
            return true;
        case Code::jump:
            state.pc = current.target;
            return true;
        case Code::push:
            push_counter(state, 0);
            break;
        case Code::pop:
            pop_counter(state);
            break;
        case Code::permute:
            return open_permute(state);
        case Code::pick:
            return open_pick(state);
        case Code::partition_start:
            if (state.row != 0)
                return false;
            break;
        case Code::partition_end:
            if (has_row(state.row))
                return false;
            if (outlook_)
                outlook_->awaits_any_row = true;
            break;
        case Code::absent:
            if (!is_absent(state))
                return false;
            break;
        case Code::accept:
            break;
    }
    state.pc++;
    return true;
}

inline bool Matcher::backtrack(SearchState& state) {
    const bool may_give_up =
        !outlook_ && (reach_ > conditions_.ready() || has_within_ || !deadlines_.empty());
    for (; depth_ > 0; depth_--) {
        pager_.step();
        Frame frame = stack_[depth_ - 1];
        if (!(may_give_up && give_up(frame)) && take_choice(frame, state, false)) {
            stack_.writable(depth_ - 1) = frame;
            return true;
        }
        note_dead_end(frame.state);
        if (tentative_ == depth_ - 1)
            tentative_ = -1;
    }
    return false;
}

bool Matcher::open_choice(SearchState& state, int64_t first) {
    if (memo_.has_failed(state))
        return false;
    Frame frame{state, first, memo_.dependence()};
    if (!take_choice(frame, state, true))
        return false;
    stack_.writable(depth_++) = frame;
    return true;
}

// Takes the frame's first choice or its next one. When none is left, records the failure.
bool Matcher::take_choice(Frame& frame, SearchState& state, bool first) {
    const Instruction& current = instruction(frame.state);
    if (current.code == Code::run) {
        return current.reluctant ? take_reluctant(frame, state, first)
                                 : take_greedy(frame, state, first);
    }

    match_.truncate(frame.state.row);
    state = frame.state;
    const bool taken = current.code == Code::permute ? take_permutation(frame, state, first)
                       : current.code == Code::pick  ? take_item(frame, state, first)
                                                     : take_branch(frame, state, first);
    if (!taken)
        memo_.record(frame.state, frame.state.row, frame.dependence);
    return taken;
}

// For split and loop: choice 0 is the preferred way and 1 the other.
bool Matcher::take_branch(Frame& frame, SearchState& state, bool first) {
    const Instruction& current = instruction(state);
    for (frame.choice += first ? 0 : 1; frame.choice < 2; frame.choice++) {
        const bool onward = (frame.choice == 0) != current.reluctant;
        const int pc = onward ? state.pc + 1 : current.target;
        if (!program_[pc].next_variables.empty() &&
            (has_row(state.row)
                 ? (next_row_bits(program_[pc], state.row) >> (state.row & 63) & 1) == 0
                 : !outlook_))
            continue;
        state.pc = pc;
        state.empty_iterations += static_cast<int>(onward && current.may_be_empty);
        return true;
    }
    return false;
}

// Past its lower bound, a loop ends on an iteration that consumed no row. The count of a loop with
// no upper bound stops at the lower one, so that later iterations share their states.
void Matcher::end_iteration(SearchState& state) const {
    state.pc = instruction(state).target;
    const Instruction& loop = instruction(state);
    const bool optional = !loop.counted || static_cast<int64_t>(state.counter) >= loop.min;
    if (optional && loop.may_be_empty && state.empty_iterations > 0) {
        state.empty_iterations--;
        state.pc = loop.target;
    } else if (loop.counted && (!optional || loop.max != unbounded)) {
        state.counter++;
    }
}

// The counters of enclosing loops are the digits of one number.
void Matcher::push_counter(SearchState& state, uint64_t value) {
    const Instruction& push = instruction(state);
    if (push.outer_values > 0)
        state.outer = state.outer * push.outer_values + state.counter;
    else
        state.outer = counters_.insert(std::array<uint64_t, 2>{state.outer, state.counter});
    state.counter = value;
}

void Matcher::pop_counter(SearchState& state) const {
    if (const uint64_t values = instruction(state).outer_values; values == 1) {
        state.counter = 0;
    } else if (values > 0) {
        state.counter = state.outer % values;
        state.outer /= values;
    } else {
        const KeyTable::Key outer = counters_.key(state.outer);
        state.outer = outer[0];
        state.counter = outer[1];
    }
}

}  // namespace rowmatch

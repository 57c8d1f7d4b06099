#include "core/match/earliest_ends.h"

#include <algorithm>
#include <bit>

#include "core/match/requirements.h"

namespace rowmatch {

using Kind = Pattern::Kind;

EarliestEnds::EarliestEnds(const Conditions::Context& context, Conditions& conditions,
                           int64_t patience, bool resumable)
    : context_(context),
      conditions_(conditions),
      patience_(patience),
      resumable_(resumable),
      ends_(context.pager) {}

EarliestEnds::Fragment EarliestEnds::join(const Fragment& left, const Fragment& right) {
    for (States states = left.last; states != 0; states &= states - 1)
        follow_[std::countr_zero(states)] |= right.first;
    return {left.first | (left.may_be_empty ? right.first : 0),
            right.last | (right.may_be_empty ? left.last : 0),
            left.may_be_empty && right.may_be_empty};
}

// P{3,5} becomes P P P+.
EarliestEnds::Fragment EarliestEnds::add_repeat(const Pattern& pattern, int64_t max_copies) {
    if (max_length(pattern) == 0)
        return {};
    const int64_t copies = std::clamp<int64_t>(pattern.min.value, 1, max_copies);
    Fragment whole;
    Fragment copy;
    for (int64_t i = 0; i < copies; i++) {
        copy = add(pattern.children.front(), max_copies);
        whole = join(whole, copy);
    }
    if (pattern.max.value > copies)
        join(copy, copy);
    whole.may_be_empty |= pattern.min.value == 0;
    return whole;
}

// Stops, with a useless result, once there are too many states.
EarliestEnds::Fragment EarliestEnds::add(const Pattern& pattern, int64_t max_copies) {
    if (variables_.size() > max_states)
        return {};
    if (pattern.kind == Kind::repeat)
        return add_repeat(pattern, max_copies);
    if (pattern.kind == Kind::variable) {
        const States state = States{1} << variables_.size() % max_states;
        variables_.push_back(pattern.variable);
        return {state, state, false};
    }

    Fragment whole{.may_be_empty = pattern.kind != Kind::alternation};
    for (const Pattern& child : pattern.children) {
        const Fragment part = add(child, max_copies);
        if (pattern.kind != Kind::alternation && pattern.kind != Kind::permute) {
            whole = join(whole, part);
            continue;
        }
        whole = {whole.first | part.first, whole.last | part.last,
                 pattern.kind == Kind::permute ? whole.may_be_empty && part.may_be_empty
                                               : whole.may_be_empty || part.may_be_empty};
    }
    if (pattern.kind == Kind::permute)
        join(whole, whole);
    return whole;
}

void EarliestEnds::build() {
    const Pattern& pattern = context_.clause.spec.pattern;
    max_length_ = max_length(pattern);
    for (const int64_t max_copies : {30, 8, 1}) {
        variables_.clear();
        follow_ = {};
        whole_ = add(pattern, max_copies);
        if (variables_.size() > max_states || whole_.may_be_empty)
            continue;
        for (const VariableSet& set : pattern.contains(Kind::permute)
                                          ? required_sets(pattern)
                                          : std::vector<VariableSet>()) {
            States& states = required_.emplace_back();
            for (size_t state = 0; state < variables_.size(); state++)
                states |= set[variables_[state]] ? States{1} << state : 0;
        }
        return;
    }
    whole_ = {};
    patience_ = INT64_MAX;
}

// If the row's earliest end lay beyond the last stretch, the next one is twice as long. So a
// variable that never comes is found out after work in proportion to the rows.
void EarliestEnds::look_ahead(int64_t row, int64_t reach) {
    if (variables_.empty())
        build();
    const bool is_covered = row >= begin_ && row < end_;
    if (whole_.may_be_empty || (is_covered && ends_[row - begin_] != end_)) {
        waste_ = 0;
        return;
    }
    const bool grows = is_covered && !resumable_;
    const int64_t rows = std::max({4 * (reach - row), 4 * patience_, grows ? 2 * (end_ - row) : 2});
    if (is_covered && waste_ < rows / 4)
        return;
    waste_ = 0;

    const bool at_partition_end = !conditions_.has(row + rows);
    int64_t end = std::min(row + rows, conditions_.ready());
    if (resumable_)
        end = std::min(end, conditions_.ready() - 1 - context_.clause.footprint().ahead);
    if (end <= std::max(row, end_))
        return;
    ends_.reset();
    begin_ = row;
    end_ = end;
    work_backwards(at_partition_end && !resumable_);
}

void EarliestEnds::work_backwards(bool at_partition_end) {
    // For each state that is alive: the earliest end, if it takes the row after this one.
    std::array<std::array<int64_t, max_states>, 2> ends{};
    ends[end_ & 1].fill(end_);
    States alive = at_partition_end ? 0 : ~States{0};
    auto earliest = [&](States states, int64_t row) {
        int64_t end = never;
        for (states &= alive; states != 0; states &= states - 1)
            end = std::min(end, ends[row & 1][std::countr_zero(states)]);
        return end;
    };

    std::array<uint64_t, max_states> possible{};
    std::vector<int64_t> next_required(required_.size(), at_partition_end ? never : end_);
    const int count = static_cast<int>(variables_.size());
    for (int64_t row = end_ - 1; row >= begin_; row--) {
        context_.pager.step();
        for (int state = 0; (row == end_ - 1 || (row & 63) == 63) && state < count; state++)
            possible[state] = conditions_.bits(variables_[state], row).possible;
        States now_alive = 0;
        for (int state = 0; state < count; state++) {
            if ((possible[state] >> (row & 63) & 1) == 0)
                continue;
            const int64_t end =
                (whole_.last >> state & 1) != 0 ? row : earliest(follow_[state], row + 1);
            ends[row & 1][state] = end;
            now_alive |= end != never ? States{1} << state : 0;
        }
        alive = now_alive;
        int64_t end = earliest(whole_.first, row);
        for (size_t set = 0; set < required_.size(); set++) {
            next_required[set] = (alive & required_[set]) != 0 ? row : next_required[set];
            end = std::max(end, next_required[set]);
        }
        ends_.writable(row - begin_) = end;
    }
}

bool EarliestEnds::is_too_late(int64_t row) {
    const int64_t end = ends_[row - begin_];
    if (end == never || end - row >= max_length_)
        return true;
    const Clause& clause = context_.clause;
    return (clause.within || clause.spec.frame) && !conditions_.is_within(row, end);
}

}  // namespace rowmatch

#include "core/eval/conditions.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace rowmatch {

Conditions::Conditions(const Context& context, const Kernels& kernels,
                       std::span<VariableStats> stats)
    : context_(context),
      vector_(context.clause, context.window, context.scalar, kernels),
      stats_(stats) {
    for (const std::vector<Conjunct>& definition : context.clause.definitions) {
        Variable& variable = *variables_.emplace_back(std::make_unique<Variable>(context.pager));
        for (const Conjunct& conjunct : definition) {
            if (!conjunct.reads_match && variable.each_time.empty()) {
                variable.once.push_back(conjunct);
                continue;
            }
            variable.each_time.push_back(conjunct);
            if (!conjunct.reads_match && conjunct.node >= 0)
                variable.filters.push_back(conjunct);
        }
    }
    for (const Navigation& navigation : context.clause.navigations) {
        if (navigation.from_tested_row)
            ahead_ = std::max(ahead_, navigation.physical);
        if (navigation.in_define)
            behind_ = std::max(behind_, -navigation.physical);
    }
}

void Conditions::begin_partition() {
    ready_ = 0;
    for (const auto& variable : variables_)
        variable->bits.reset();
}

void Conditions::discard_before(int64_t row) {
    for (const auto& variable : variables_)
        variable->bits.discard_before(row >> 6);
}

bool Conditions::prepare_through(int64_t row) {
    Window& window = context_.window;
    window.has(row + ahead_);
    const int64_t end = window.complete() ? window.size() : window.size() - ahead_;
    while (ready_ < end) {
        context_.pager.step();
        const int count = static_cast<int>(std::min(end - ready_, lanes - (ready_ & 63)));
        for (int variable = 0; variable < std::ssize(variables_); variable++)
            run_kernels(variable, ready_, count);
        ready_ += count;
    }
    return row < ready_;
}

// The rows lie within one word.
void Conditions::run_kernels(int index, int64_t first, int count) {
    Variable& variable = *variables_[index];
    uint64_t possible = low_bits(count);
    uint64_t pending = 0;
    for (const Conjunct& conjunct : variable.once) {
        if (conjunct.node < 0) {
            pending = UINT64_MAX;
        } else if (possible != 0) {
            const auto [passed, unsure] = vector_.test(conjunct.node, first, count);
            possible &= passed | unsure;
            pending |= unsure;
        }
    }
    for (const Conjunct& conjunct : variable.filters) {
        const auto [passed, unsure] = vector_.test(conjunct.node, first, count);
        possible &= passed | unsure;
    }
    pending &= possible;

    // Rows still open are counted when they are decided.
    const uint64_t open = variable.each_time.empty() ? pending : possible;
    count_tests(index, count - std::popcount(open), std::popcount(possible & ~open));

    const int shift = static_cast<int>(first & 63);
    Bits& bits = variable.bits.writable(first >> 6);
    if (shift == 0)
        bits = {};
    bits.possible |= possible << shift;
    bits.pending |= pending << shift;
}

inline bool Conditions::all_hold(const std::vector<Conjunct>& conjuncts, int64_t row) {
    context_.match.tested_row = row;
    for (const Conjunct& conjunct : conjuncts) {
        const Value value =
            conjunct.node >= 0 ? context_.scalar.evaluate(conjunct.node) : Value::unsure();
        if (value.is_unsure() ? !context_.host.test(conjunct.id)
                              : value.is_null() || value.word == 0)
            return false;
    }
    return true;
}

bool Conditions::settle(int index, int64_t row) {
    Variable& variable = *variables_[index];
    const bool passed = all_hold(variable.once, row);
    if (!passed || variable.each_time.empty())
        count_tests(index, 1, static_cast<int>(passed));
    const uint64_t bit = uint64_t{1} << (row & 63);
    Bits& bits = variable.bits.writable(row >> 6);
    bits.pending &= ~bit;
    if (!passed)
        bits.possible &= ~bit;
    return passed;
}

bool Conditions::test_last_row(int index) {
    const bool passed = all_hold(variables_[index]->each_time, context_.match.end() - 1);
    count_tests(index, 1, static_cast<int>(passed));
    return passed;
}

int64_t Conditions::reopen_frame_edge() {
    const int64_t first = context_.match.frame_begin;
    if (behind_ == 0)
        return first;
    has(first + behind_ - 1);
    const int64_t end = std::min(first + behind_, ready_);
    for (int64_t base = first & ~int64_t{63}; base < end; base += lanes) {
        const uint64_t rows = low_bits(end - base) & ~low_bits(first - base);
        for (const auto& variable : variables_) {
            if (variable->once.empty() && variable->each_time.empty())
                continue;
            Bits& bits = variable->bits.writable(base >> 6);
            bits.possible |= rows;
            bits.pending |= rows;
        }
    }
    return end;
}

bool Conditions::is_within(int64_t first, int64_t row) {
    if (!context_.clause.within)
        return row < context_.match.frame_end;
    const Within& within = *context_.clause.within;
    Window& window = context_.window;
    if (window.is_null(within.column, first) || window.is_null(within.column, row))
        return false;

    const int64_t from = as_integer(window.word(within.column, within.descending ? row : first));
    const int64_t to = as_integer(window.word(within.column, within.descending ? first : row));
    if (!within.distance || from < within.low || to > within.high)
        return context_.host.is_within(first, row);

    // The rows are in order, so the difference is not negative and fits unsigned.
    const uint64_t distance = static_cast<uint64_t>(to) - from;
    if (within.slack == 0)
        return distance <= static_cast<uint64_t>(*within.distance);
    if (std::cmp_greater(distance, *within.distance + within.slack))
        return false;
    return std::cmp_less(distance, *within.distance - within.slack) ||
           context_.host.is_within(first, row);
}

}  // namespace rowmatch

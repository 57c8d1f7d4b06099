#include "core/match/deadlines.h"

#include <algorithm>
#include <bit>

#include "core/match/flow.h"

namespace rowmatch {
namespace {

using Code = Instruction::Code;

// In a set of deadlines, this stands for a way on that has none. Later deadlines give no horizon.
constexpr int escape_bit = 63;
constexpr uint64_t escapes = uint64_t{1} << escape_bit;

bool finds_same_row(const Navigation& a, const Navigation& b) {
    return a.set == b.set && a.from_first == b.from_first && a.logical == b.logical &&
           a.from_tested_row == b.from_tested_row;
}

// The instructions that can be reached once a row has been taken.
std::vector<bool> reached_after_a_row(const Program& program) {
    std::vector<bool> reached(program.size());
    std::vector<int> pending;
    for (int pc = 0; pc < std::ssize(program); pc++) {
        if (program[pc].code == Code::run)
            pending.push_back(pc + 1);
    }
    while (!pending.empty()) {
        const int pc = pending.back();
        pending.pop_back();
        if (!reached[pc])
            for_each_successor(program, pc, [&](int next) { pending.push_back(next); });
        reached[pc] = true;
    }
    return reached;
}

VariableSet first_variables(const Program& program) {
    return flow_backward<VariableSet>(program, [](const Instruction& run, VariableSet set) {
        if (run.code != Code::run)
            return set;
        return (run.min > 0 ? VariableSet() : set).set(run.label.variable);
    })[0];
}

}  // namespace

Deadlines::Deadlines(const Clause& clause, const Program& program, MatchState& match,
                     Window& window)
    : clause_(clause), program_(program), match_(match), window_(window) {
    if (empty())
        return;
    ahead_ = variables_ahead(program);
    horizons_.resize(program.size());
    const std::vector<Deadline>& all = clause.deadlines;
    for (auto each = all.begin(); each != all.end() && each - all.begin() < escape_bit; ++each) {
        const Navigation& from = anchor(*each);
        auto is_same = [&](const Deadline& other) { return finds_same_row(anchor(other), from); };
        if (!from.from_tested_row && std::none_of(all.begin(), each, is_same))
            add_horizons(from);
    }
}

// Finds, for each instruction, the first deadline on each way on that counts from this row.
void Deadlines::add_horizons(const Navigation& from) {
    std::vector<DeadlineSet> own(clause_.definitions.size());
    for (int i = 0; i < std::min<int64_t>(std::ssize(clause_.deadlines), escape_bit); i++) {
        const Deadline& deadline = clause_.deadlines[i];
        if (finds_same_row(anchor(deadline), from))
            own[deadline.variable] = DeadlineSet{1} << i;
    }
    auto moves_it = [&](const Instruction& run) {
        return !from.from_first && clause_.sets[from.set][run.label.variable];
    };
    const std::vector<DeadlineSet> first =
        flow_backward<DeadlineSet>(program_, [&](const Instruction& run, DeadlineSet after) {
            if (run.code != Code::run)
                return run.code == Code::accept ? escapes : after;
            if (moves_it(run))
                return escapes;
            return run.min > 0 && own[run.label.variable] != 0 ? own[run.label.variable] : after;
        });
    for (size_t pc = 0; pc < program_.size(); pc++) {
        const Instruction& run = program_[pc];
        if (run.code == Code::run && !moves_it(run) && (first[pc + 1] & escapes) == 0)
            horizons_[pc].push_back(first[pc + 1]);
    }
}

// `row` is the one that the deadline's navigation finds in its set.
int64_t Deadlines::counted_from(const Deadline& deadline, int64_t row) {
    row += anchor(deadline).physical;
    if (row < match_.frame_begin || is_null(row))
        return always_late;
    const int64_t from = position(row);
    const std::optional<int64_t> distance =
        deadline.varying_distance ? deadline.varying_distance(deadline.descending ? ~from : from)
                                  : deadline.distance;
    int64_t last = 0;
    if (!distance || __builtin_add_overflow(from, std::max<int64_t>(*distance, 0), &last))
        return no_deadline;
    return last;
}

// For a deadline whose row, if the match has it already, will stay the same.
int64_t Deadlines::once_fixed(const Deadline& deadline, int pc, int64_t row) {
    const Navigation& from = anchor(deadline);
    RowSet& set = match_.set(from.set);
    const int64_t rows = set.count_before(row);
    if (rows > from.logical)
        return counted_from(deadline,
                            set.nth(from.from_first ? from.logical : rows - 1 - from.logical));
    return from.from_first && (ahead_[pc] & clause_.sets[from.set]).any() ? no_deadline
                                                                          : always_late;
}

int64_t Deadlines::find_horizon(int pc, int64_t row) {
    int64_t earliest = no_deadline;
    for (DeadlineSet set : horizons_[pc]) {
        int64_t latest = always_late;
        for (; set != 0; set &= set - 1)
            latest =
                std::max(latest, once_fixed(clause_.deadlines[std::countr_zero(set)], pc, row));
        earliest = std::min(earliest, latest);
    }
    return earliest;
}

int64_t Deadlines::of_variable(int variable, int pc, int64_t row) {
    int64_t earliest = no_deadline;
    for (const Deadline& deadline : clause_.deadlines) {
        const Navigation& from = anchor(deadline);
        if (deadline.variable == variable &&
            (from.from_first || (ahead_[pc] & clause_.sets[from.set]).none()))
            earliest = std::min(earliest, once_fixed(deadline, pc, row));
    }
    return earliest;
}

int64_t Deadlines::of_next_row(int pc, int64_t row) {
    const Label label = program_[pc].label;
    int64_t earliest = horizon(pc, row);
    match_.extend_to(row + 1, label);
    for (const Deadline& deadline : clause_.deadlines) {
        const Navigation& from = anchor(deadline);
        RowSet& set = match_.set(from.set);
        if (deadline.variable != label.variable)
            continue;
        if (set.size() <= from.logical) {
            earliest = always_late;
            continue;
        }
        const int64_t found =
            set.nth(from.from_first ? from.logical : set.size() - 1 - from.logical);
        if (found + from.physical < row)
            earliest = std::min(earliest, counted_from(deadline, found));
    }
    match_.truncate(row);
    return earliest;
}

// FIRST(b.ts) bounds nothing while the first b is still to come. A match begins with one of
// `first`.
bool Deadlines::is_fixed_by_then(const Deadline& deadline, int pc, const VariableSet& first) const {
    const Navigation& from = anchor(deadline);
    const VariableSet& set = clause_.sets[from.set];
    return !from.from_first || (ahead_[pc] & set).none() ||
           (from.logical == 0 && (first & ~set).none());
}

bool Deadlines::cover_pattern() const {
    const std::vector<bool> is_later = reached_after_a_row(program_);
    const VariableSet first = first_variables(program_);
    for (int pc = 0; pc < std::ssize(program_); pc++) {
        const Instruction& run = program_[pc];
        if (run.code != Code::run || (run.max == 1 && !is_later[pc]))
            continue;
        if (empty())
            return false;
        DeadlineSet fixed = 0;
        bool is_covered = false;
        for (int i = 0; i < std::ssize(clause_.deadlines); i++) {
            if (is_fixed_by_then(clause_.deadlines[i], pc, first)) {
                is_covered |= clause_.deadlines[i].variable == run.label.variable;
                fixed |= i < escape_bit ? DeadlineSet{1} << i : 0;
            }
        }
        for (const DeadlineSet set : horizons_[pc])
            is_covered |= (set & ~fixed) == 0;
        if (!is_covered)
            return false;
    }
    return true;
}

}  // namespace rowmatch

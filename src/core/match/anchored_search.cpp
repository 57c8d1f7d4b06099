#include "core/match/anchored_search.h"

#include <algorithm>

namespace rowmatch {
namespace {

// The variables that can take a match's first row, and those that can take a later one.
struct Roles {
    VariableSet first;
    VariableSet later;
};

void add_variables(const Automaton& automaton, const Automaton::Choices& choices,
                   VariableSet& set) {
    for (const int choice : choices) {
        if (choice != Automaton::accept)
            set.set(automaton.positions[choice].label.variable);
    }
}

bool reads_only_first_row(const Clause& clause, const Roles& roles, int index) {
    if (index < 0)
        return true;
    const ExpressionNode& node = clause.nodes[index];
    if (node.op != Op::navigate) {
        return node.op != Op::aggregate && reads_only_first_row(clause, roles, node.left) &&
               reads_only_first_row(clause, roles, node.right);
    }
    const Navigation& navigation = clause.navigations[node.index];
    const VariableSet& set = clause.sets[navigation.set];
    return navigation.from_tested_row ||
           (navigation.logical == 0 && navigation.physical <= 0 && (roles.first & ~set).none() &&
            (navigation.from_first || (roles.later & set).none()));
}

}  // namespace

bool AnchoredSearch::suits(const Clause& clause, const Automaton& automaton) {
    Roles roles;
    add_variables(automaton, automaton.start, roles.first);
    for (const Automaton::Position& position : automaton.positions)
        add_variables(automaton, position.next, roles.later);
    for (const std::vector<Conjunct>& definition : clause.definitions) {
        for (const Conjunct& conjunct : definition) {
            if (!reads_only_first_row(clause, roles, conjunct.node))
                return false;
        }
    }
    return true;
}

AnchoredSearch::AnchoredSearch(const Automaton& automaton, const Conditions::Context& context,
                               Conditions& conditions)
    : automaton_(automaton),
      match_(context.match),
      pager_(context.pager),
      conditions_(conditions),
      variables_(context.clause.definitions.size()),
      tried_(automaton.positions.size()) {}

// The first row is in every set that a condition reads, whichever variable takes it.
void AnchoredSearch::begin(int64_t first, int rows) {
    pager_.step();
    attempt_++;
    first_ = first;
    rows_ = rows;
    std::ranges::fill(tried_, 0);
    match_.start_at(first);
    match_.extend_to(first + 1, automaton_.positions[automaton_.start.front()].label);
}

void AnchoredSearch::run_kernels(int variable) {
    uint64_t passed = UINT64_MAX;
    uint64_t unsure = 0;
    for (const Conjunct& conjunct : conditions_.tested_each_time(variable)) {
        const auto verdicts = conditions_.kernels().test(conjunct.node, first_, rows_);
        unsure |= passed & verdicts.unsure;
        passed &= verdicts.passed;
    }
    variables_[variable] = {attempt_, {passed, unsure}};
}

void AnchoredSearch::store_match(int rows) {
    auto label_of = [&](int row) { return automaton_.positions[*stack_[row].choice].label; };
    match_.start_at(first_);
    for (int row = 0; row < rows; row++) {
        const Label label = label_of(row);
        if (row + 1 == rows || label_of(row + 1).variable != label.variable ||
            label_of(row + 1).excluded != label.excluded)
            match_.extend_to(first_ + row + 1, label);
    }
}

}  // namespace rowmatch

// What lies ahead of each instruction of a program, found as a compiler's data flow is.
#pragma once

#include <vector>

#include "core/clause.h"
#include "core/match/program.h"

namespace rowmatch {

// Calls `visit` with each instruction that can come next. Counters are left out of account, so
// some paths made of these steps cannot be taken.
template <class Visit>
void for_each_successor(const Program& program, int pc, Visit visit) {
    using Code = Instruction::Code;
    const Instruction& instruction = program[pc];
    for (const int item : instruction.items)
        visit(item);
    switch (instruction.code) {
        case Code::split:
        case Code::loop:
            visit(pc + 1);
            [[fallthrough]];
        case Code::jump:
        case Code::again:
        case Code::pick:
            return visit(instruction.target);
        case Code::push:
            return visit(instruction.min > 0 ? pc + 2 : pc + 1);
        case Code::permute:
        case Code::accept:
            return;
        default:
            return visit(pc + 1);
    }
}

// Only loops lead backwards, so this takes a pass for each level of nesting at most.
// It gives the least sets for which each instruction's is what `transfer` makes of the instruction
// and the union of its successors' sets.
template <class Set, class Transfer>
std::vector<Set> flow_backward(const Program& program, Transfer transfer) {
    std::vector<Set> sets(program.size());
    for (bool changed = true; changed;) {
        changed = false;
        for (int pc = static_cast<int>(program.size()) - 1; pc >= 0; pc--) {
            Set after{};
            for_each_successor(program, pc, [&](int next) { after |= sets[next]; });
            const Set set = transfer(program[pc], after);
            changed |= set != sets[pc];
            sets[pc] = set;
        }
    }
    return sets;
}

// For each instruction, the variables that can still be given a row, or be tested by NOT.
inline std::vector<VariableSet> variables_ahead(const Program& program) {
    return flow_backward<VariableSet>(program, [](const Instruction& instruction, VariableSet set) {
        const bool tests = instruction.code == Instruction::Code::run ||
                           instruction.code == Instruction::Code::absent;
        return tests ? set.set(instruction.label.variable) : set;
    });
}

}  // namespace rowmatch

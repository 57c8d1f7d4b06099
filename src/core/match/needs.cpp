#include "core/match/needs.h"

#include "core/match/flow.h"
#include "core/match/permutation.h"
#include "core/match/requirements.h"

namespace rowmatch {

using Code = Instruction::Code;

Needs::Needs(const Pattern& pattern, const Program& program)
    : program_(program), ahead_(variables_ahead(program)) {
    std::vector<uint32_t> sets_of(max_pattern_variables);
    for (const VariableSet& set : required_sets(pattern)) {
        std::vector<int>& members = members_.emplace_back();
        for (int variable = 0; variable < max_pattern_variables; variable++) {
            if (set[variable]) {
                members.push_back(variable);
                sets_of[variable] |= uint32_t{1} << (members_.size() - 1);
            }
        }
    }
    avoidable_ = flow_backward<uint32_t>(program, [&](const Instruction& run, uint32_t after) {
        if (run.code == Code::accept)
            return UINT32_MAX;
        return run.code == Code::run && run.min > 0 ? after & ~sets_of[run.label.variable] : after;
    });

    std::vector<int> open{-1};
    for (int pc = 0; pc < std::ssize(program); pc++) {
        counted_by_.push_back(open.back());
        if (program[pc].code == Code::push || program[pc].code == Code::permute)
            open.push_back(pc);
        else if (program[pc].code == Code::pop)
            open.pop_back();
    }
}

// The flow of a PERMUTE lets it end after any item, so the items that are left are added here.
uint32_t Needs::from(const SearchState& state) const {
    const Instruction& instruction = program_[state.pc];
    uint32_t avoidable = avoidable_[instruction.code == Code::run ? state.pc + 1 : state.pc];
    auto add_items = [&](const Instruction& permute, Permutation permutation) {
        for (int item = 0; item < std::ssize(permute.items); item++) {
            if (!permutation.is_matched(item))
                avoidable &= avoidable_[permute.items[item]];
        }
    };
    if (instruction.code == Code::permute)
        add_items(instruction, Permutation());
    if (counted_by_[state.pc] >= 0)
        add_items(program_[counted_by_[state.pc]], Permutation(state.counter));
    return ~avoidable;
}

}  // namespace rowmatch

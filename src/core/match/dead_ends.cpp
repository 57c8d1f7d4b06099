#include "core/match/dead_ends.h"

#include <algorithm>

#include "core/match/flow.h"

namespace rowmatch {
namespace {

using Code = Instruction::Code;

// Whether the conditions of the variables `ahead` see no row before the latest one of `variable`.
bool forgets_earlier_rows(const Clause& clause, int variable, const VariableSet& behind,
                          const VariableSet& ahead) {
    auto looks_back = [&](const auto& reader) {
        return reader.in_define && (reader.reads_label || (clause.sets[reader.set] & behind).any());
    };
    auto navigates_back = [&](const Navigation& navigation) {
        const bool stops_there = clause.sets[navigation.set][variable] && !navigation.from_first &&
                                 navigation.logical == 0 && !navigation.reads_label;
        return looks_back(navigation) && ahead[navigation.defined] && !navigation.from_tested_row &&
               !stops_there;
    };
    return std::ranges::none_of(clause.aggregates, looks_back) &&
           std::ranges::none_of(clause.navigations, navigates_back);
}

}  // namespace

std::vector<bool> find_dead_ends(const Clause& clause, const Program& program) {
    std::vector<bool> found(program.size());
    const PatternSpec& spec = clause.spec;
    auto reads_match = [](const Navigation& each) {
        return each.in_define && !each.from_tested_row;
    };
    if (clause.within || spec.frame || spec.longest.value != 0 ||
        clause.defines_read_match_number || clause.defines_read_row_number ||
        std::ranges::none_of(clause.navigations, reads_match))
        return found;

    const std::vector<VariableSet> ahead = variables_ahead(program);
    std::vector<int> ways_in(program.size());
    std::vector<int> uses(spec.variables.size());
    std::vector<VariableSet> leads_to(spec.variables.size());
    for (int pc = 0; pc < std::ssize(program); pc++) {
        for_each_successor(program, pc, [&](int next) { ways_in[next]++; });
        if (program[pc].code == Code::run) {
            uses[program[pc].label.variable]++;
            leads_to[program[pc].label.variable] |= ahead[pc + 1];
        }
    }
    for (size_t pc = 1; pc < program.size(); pc++) {
        const Instruction& before = program[pc - 1];
        const int variable = before.label.variable;
        if (program[pc].code != Code::run || ways_in[pc] != 1 || before.code != Code::run ||
            before.min != 1 || before.max != 1 || before.nested || uses[variable] != 1)
            continue;
        VariableSet behind;
        for (size_t other = 0; other < leads_to.size(); other++)
            behind[other] = leads_to[other][variable];
        found[pc] = behind.any() && forgets_earlier_rows(clause, variable, behind, ahead[pc]);
    }
    return found;
}

}  // namespace rowmatch

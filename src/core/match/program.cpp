#include "core/match/program.h"

#include <algorithm>

#include "core/clause.h"
#include "core/match/flow.h"
#include "core/state_count.h"

namespace rowmatch {
namespace {

using Code = Instruction::Code;
using Kind = Pattern::Kind;

// Testing for more variables than this costs more than it saves.
constexpr size_t max_next_variables = 4;

class Compiler {
  public:
    Program compile(const PatternSpec& spec) {
        add(spec.pattern);
        if (spec.absent)
            emit({.code = Code::absent, .label = {*spec.absent}});
        emit({.code = Code::accept});
        return std::move(program_);
    }

  private:
    int here() const { return static_cast<int>(program_.size()); }

    int emit(Instruction instruction) {
        instruction.nested = !counters_.empty();
        instruction.outer_values = counters_.empty() ? 1 : counters_.back();
        program_.push_back(std::move(instruction));
        return here() - 1;
    }

    void add(const Pattern& pattern);
    void add_run(int variable, int64_t min, int64_t max, bool reluctant);
    void add_alternation(const Pattern& pattern);
    void add_repeat(const Pattern& pattern);
    void add_permute(const Pattern& pattern);

    Program program_;
    std::vector<uint64_t> counters_;  // that are open: how many values each has
    int exclusions_ = 0;
};

bool is_ambiguous(const Pattern& pattern) {
    return pattern.kind == Kind::alternation || pattern.kind == Kind::permute ||
           (pattern.kind == Kind::repeat && pattern.min.value != pattern.max.value) ||
           std::any_of(pattern.children.begin(), pattern.children.end(), is_ambiguous);
}

void Compiler::add(const Pattern& pattern) {
    switch (pattern.kind) {
        case Kind::variable:
            add_run(pattern.variable, 1, 1, false);
            break;
        case Kind::sequence:
            for (const Pattern& child : pattern.children)
                add(child);
            break;
        case Kind::alternation:
            add_alternation(pattern);
            break;
        case Kind::permute:
            add_permute(pattern);
            break;
        case Kind::repeat:
            add_repeat(pattern);
            break;
        case Kind::exclusion:
            exclusions_++;
            add(pattern.children.front());
            exclusions_--;
            break;
        case Kind::partition_start:
            emit({.code = Code::partition_start});
            break;
        case Kind::partition_end:
            emit({.code = Code::partition_end});
            break;
    }
}

void Compiler::add_run(int variable, int64_t min, int64_t max, bool reluctant) {
    emit({.code = Code::run,
          .reluctant = reluctant,
          .label = {variable, exclusions_ > 0},
          .min = min,
          .max = max});
}

void Compiler::add_alternation(const Pattern& pattern) {
    std::vector<int> exits;
    for (size_t i = 0; i + 1 < pattern.children.size(); i++) {
        const int split = emit({.code = Code::split});
        add(pattern.children[i]);
        exits.push_back(emit({.code = Code::jump}));
        program_[split].target = here();
    }
    add(pattern.children.back());
    for (const int exit : exits)
        program_[exit].target = here();
}

void Compiler::add_repeat(const Pattern& pattern) {
    const int64_t min = pattern.min.value;
    const int64_t max = pattern.max.value;
    const Pattern* body = &pattern.children.front();
    while (body->kind == Kind::sequence && body->children.size() == 1)
        body = &body->children.front();

    if (max == 0)
        return;
    if (body->kind == Kind::variable)
        return add_run(body->variable, min, max, pattern.reluctant);
    if (min == 1 && max == 1)
        return add(*body);
    if (max == 1) {
        const int split = emit({.code = Code::split, .reluctant = pattern.reluctant});
        add(*body);
        program_[split].target = here();
        return;
    }

    // P+ enters its body without asking, unless it must tell an empty first pass from a later one.
    const bool empty = body->may_be_empty();
    const bool counted = max != unbounded || min > (empty ? 0 : 1);
    if (counted) {
        emit({.code = Code::push, .min = min});
        counters_.push_back((max == unbounded ? min : max) + 1);
    } else if (min == 1) {
        emit({.code = Code::jump, .target = here() + 2});
    }
    const int loop = emit({.code = Code::loop,
                           .reluctant = pattern.reluctant,
                           .counted = counted,
                           .may_be_empty = empty,
                           .min = counted ? min : 0,
                           .max = max});
    add(*body);
    emit({.code = Code::again, .target = loop});
    program_[loop].target = here();
    if (counted) {
        counters_.pop_back();
        emit({.code = Code::pop});
    }
}

void Compiler::add_permute(const Pattern& pattern) {
    const auto& children = pattern.children;
    if (children.size() == 1)
        return add(children.front());

    const int permute =
        emit({.code = Code::permute,
              .ambiguous = std::any_of(children.begin(), children.end(), is_ambiguous)});
    counters_.push_back(0);
    const int pick = emit({.code = Code::pick});
    for (const Pattern& child : children) {
        program_[pick].items.push_back(here());
        add(child);
        emit({.code = Code::jump, .target = pick});
    }
    program_[permute].items = program_[pick].items;
    counters_.pop_back();
    program_[pick].target = emit({.code = Code::pop});
}

// The variables that can take the next row. All bits are set if a match can do without one.
VariableSet next_variables(const Instruction& instruction, VariableSet after) {
    if (instruction.code == Code::run)
        return (instruction.min == 0 ? after : VariableSet()).set(instruction.label.variable);
    const bool needs_no_row = instruction.code == Code::partition_end ||
                              instruction.code == Code::absent || instruction.code == Code::accept;
    return needs_no_row ? after.set() : after;
}

void find_next_variables(Program& program) {
    const std::vector<VariableSet> sets = flow_backward<VariableSet>(program, next_variables);
    for (size_t pc = 0; pc < program.size(); pc++) {
        const size_t count = sets[pc].count();
        std::vector<int>& variables = program[pc].next_variables;
        for (int variable = 0; count <= max_next_variables && variables.size() < count;
             variable++) {
            if (sets[pc].test(variable))
                variables.push_back(variable);
        }
    }
}

}  // namespace

Program compile_pattern(const PatternSpec& spec) {
    check_state_count(spec.pattern);
    Program program = Compiler().compile(spec);
    find_next_variables(program);
    return program;
}

}  // namespace rowmatch

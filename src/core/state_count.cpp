#include "core/state_count.h"

#include "core/error.h"

namespace rowmatch {
namespace {

using Kind = Pattern::Kind;

bool is_one_variable(const Pattern& pattern) {
    return pattern.kind == Kind::sequence && pattern.children.size() == 1
               ? is_one_variable(pattern.children.front())
               : pattern.kind == Kind::variable;
}

int64_t counter_values(const Pattern& pattern) {
    if (pattern.kind == Kind::permute && pattern.children.size() > 1)
        return int64_t{1} << pattern.children.size();
    if (pattern.kind != Kind::repeat || pattern.max.value <= 1 ||
        is_one_variable(pattern.children.front()))
        return 1;
    if (pattern.max.value != unbounded)
        return pattern.max.value + 1;
    return pattern.min.value > 1 || pattern.may_be_empty() ? pattern.min.value + 1 : 1;
}

void check(const Pattern& pattern, int64_t states, int position) {
    states *= counter_values(pattern);
    if (states > max_pattern_states) {
        Error error(sqlstate::statement_too_complex, "row pattern has too many states", position,
                    "Lower the bounds of the nested groups, or use * or + for some of them.");
        error.detail =
            "The bounds of nested groups and permutations must not multiply to more than " +
            std::to_string(max_pattern_states) + ".";
        throw std::move(error);
    }
    for (const Pattern& child : pattern.children)
        check(child, states, position);
}

}  // namespace

void check_state_count(const Pattern& pattern, int position) {
    check(pattern, 1, position);
}

}  // namespace rowmatch

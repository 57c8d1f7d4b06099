#include "core/match/requirements.h"

#include <algorithm>

namespace rowmatch {
namespace {

using Kind = Pattern::Kind;

// Each set costs its users a search, and a few are as good as many.
constexpr size_t max_required_sets = 16;

}  // namespace

std::vector<VariableSet> required_sets(const Pattern& pattern) {
    if (pattern.kind == Kind::variable)
        return {VariableSet().set(pattern.variable)};
    if (pattern.kind == Kind::repeat && (pattern.min.value == 0 || pattern.min.parameter != 0))
        return {};

    std::vector<VariableSet> sets;
    if (pattern.kind == Kind::alternation) {
        // The last variable of a branch is the likeliest to be rare.
        VariableSet any;
        for (const Pattern& child : pattern.children) {
            const std::vector<VariableSet> branch = required_sets(child);
            if (branch.empty())
                return {};
            any |= branch.back();
        }
        return {any};
    }
    for (const Pattern& child : pattern.children) {
        for (const VariableSet& set : required_sets(child)) {
            if (sets.size() < max_required_sets && std::ranges::count(sets, set) == 0)
                sets.push_back(set);
        }
    }
    return sets;
}

int64_t max_length(const Pattern& pattern) {
    int64_t length = pattern.kind == Kind::variable ? 1 : 0;
    for (const Pattern& child : pattern.children) {
        const int64_t part = max_length(child);
        if (pattern.kind == Kind::alternation)
            length = std::max(length, part);
        else if (__builtin_add_overflow(length, part, &length))
            return unbounded;
    }
    if (pattern.kind == Kind::repeat && __builtin_mul_overflow(length, pattern.max.value, &length))
        return unbounded;
    return length;
}

}  // namespace rowmatch

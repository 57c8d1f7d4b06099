#include "core/clause.h"

#include <algorithm>

#include "core/error.h"

namespace rowmatch {

Clause::Clause(PatternSpec spec)
    : spec(std::move(spec)), sets{VariableSet().set()}, definitions(this->spec.variables.size()) {
    if (this->spec.skip == SkipMode::to_first || this->spec.skip == SkipMode::to_last)
        skip_set = find_set(this->spec.skip_target);
}

int Clause::find_variable(std::string_view name) const {
    const auto found = std::find(spec.variables.begin(), spec.variables.end(), name);
    if (found == spec.variables.end()) {
        throw Error(sqlstate::undefined_object,
                    "pattern variable \"" + std::string(name) + "\" does not exist");
    }
    return static_cast<int>(found - spec.variables.begin());
}

int Clause::find_set(std::string_view name) {
    if (name.empty())
        return whole_match;
    const auto subset = std::find_if(spec.subsets.begin(), spec.subsets.end(),
                                     [&](const Subset& each) { return each.name == name; });
    VariableSet set;
    if (subset == spec.subsets.end()) {
        set.set(find_variable(name));
    } else {
        for (const int member : subset->members)
            set.set(member);
    }
    if (set.count() == spec.variables.size())
        return whole_match;

    const auto index = std::find(sets.begin(), sets.end(), set) - sets.begin();
    if (index == std::ssize(sets))
        sets.push_back(set);
    return static_cast<int>(index);
}

int Clause::add_navigation(Navigation navigation, std::optional<int> defined) {
    navigation.logical = std::min(navigation.logical, max_offset);
    navigation.physical = std::clamp(navigation.physical, -max_offset, max_offset);
    navigation.in_define = defined.has_value();
    navigation.defined = defined.value_or(0);
    navigation.from_tested_row = defined && sets[navigation.set].test(*defined) &&
                                 !navigation.from_first && navigation.logical == 0 &&
                                 !navigation.reads_label;
    // Whether NEXT finds a row depends on where the frame ends.
    if (navigation.physical > 0 && spec.has_bounded_frame())
        navigation.from_tested_row = false;
    navigations.push_back(navigation);
    return static_cast<int>(navigations.size()) - 1;
}

Footprint Clause::footprint() const {
    Footprint footprint;
    footprint.behind = spec.pattern.contains(Pattern::Kind::partition_start) ? 1 : 0;
    footprint.end_anchor = spec.pattern.contains(Pattern::Kind::partition_end);
    footprint.match_number = reads_match_number;
    for (const Navigation& navigation : navigations) {
        footprint.behind = std::max(footprint.behind, -navigation.physical);
        footprint.ahead = std::max(footprint.ahead, navigation.physical);
    }
    return footprint;
}

}  // namespace rowmatch

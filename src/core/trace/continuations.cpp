// Each part of the pattern maps the set of places in the labels where it may begin to the set where
// it may end. A variable that is tried at the place after the last label is one that can come next.
// In "a b* c" over a, b: a maps {0} to {1}, b* maps that to {1, 2}, and both b and c are tried
// at 2.
#include "core/trace/continuations.h"

#include <set>
#include <vector>

namespace rowmatch {
namespace {

using Kind = Pattern::Kind;
using Places = std::set<size_t>;

struct Walk {
    Places repeat(const Pattern& pattern, Places places) {
        const Pattern& body = pattern.children.front();
        int64_t count = 0;
        for (; count < pattern.min.value; count++) {
            Places next = follow(body, places);
            if (next == places)
                return places;
            places = std::move(next);
        }
        for (Places fresh = places; count < pattern.max.value && !fresh.empty(); count++) {
            fresh = follow(body, fresh);
            std::erase_if(fresh, [&](size_t place) { return !places.insert(place).second; });
        }
        return places;
    }

    // By the set of items that are done.
    Places permute(const std::vector<Pattern>& items, const Places& places) {
        std::vector<Places> after(size_t{1} << items.size());
        after.front() = places;
        for (size_t done = 0; done < after.size(); done++) {
            for (size_t item = 0; item < items.size(); item++) {
                if ((done >> item & 1) == 0)
                    after[done | size_t{1} << item].merge(follow(items[item], after[done]));
            }
        }
        return after.back();
    }

    Places follow(const Pattern& pattern, Places places) {
        if (places.empty())
            return places;
        check_interrupts();
        const bool at_end = places.contains(labels.size());
        Places result;
        switch (pattern.kind) {
            case Kind::variable:
                found.variables[pattern.variable] = found.variables[pattern.variable] || at_end;
                for (const size_t place : places) {
                    if (place < labels.size() && labels[place] == pattern.variable)
                        result.insert(place + 1);
                }
                break;
            case Kind::sequence:
            case Kind::exclusion:
                for (const Pattern& child : pattern.children)
                    places = follow(child, std::move(places));
                return places;
            case Kind::alternation:
                for (const Pattern& child : pattern.children)
                    result.merge(follow(child, places));
                break;
            case Kind::permute:
                return permute(pattern.children, places);
            case Kind::repeat:
                return repeat(pattern, std::move(places));
            case Kind::partition_start:
                if (at_start && places.contains(0))
                    return {0};
                found.partition_start |= at_end;
                break;
            case Kind::partition_end:
                found.partition_end |= at_end;
                break;
        }
        return result;
    }

    std::span<const int> labels;
    bool at_start;
    void (*check_interrupts)();
    Continuations found{};
};

}  // namespace

Continuations find_continuations(const Pattern& pattern, std::span<const int> labels, bool at_start,
                                 void (*check_interrupts)()) {
    Walk walk{labels, at_start, check_interrupts};
    walk.found.complete = walk.follow(pattern, {0}).contains(labels.size());
    return walk.found;
}

}  // namespace rowmatch

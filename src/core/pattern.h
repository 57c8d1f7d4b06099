// The parts of a MATCH_RECOGNIZE clause that hold no expression.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rowmatch {

inline constexpr int max_pattern_depth = 200;
inline constexpr int max_pattern_variables = 250;
inline constexpr int64_t max_repeat_bound = 1'000'000;
inline constexpr int max_permute_items = 12;
inline constexpr int64_t max_pattern_states = 10'000'000;  // see state_count.h

inline constexpr int64_t unbounded = INT64_MAX;

struct Bound {
    int64_t value = 0;
    int parameter = 0;  // n for $n, whose value is not known yet; else 0

    bool operator==(const Bound&) const = default;
};

// A syntax tree. The parser bounds its depth, so it may be walked recursively.
struct Pattern {
    enum class Kind : uint8_t {
        variable,
        sequence,     // of any number of children: none is ()
        alternation,  // children in order of preference
        permute,
        repeat,     // one child
        exclusion,  // {- child -}
        partition_start,
        partition_end,
    };

    Kind kind = Kind::sequence;
    std::vector<Pattern> children;
    int variable = 0;  // index into PatternSpec::variables
    Bound min;
    Bound max;
    bool reluctant = false;

    bool contains(Kind wanted) const {
        return kind == wanted || std::any_of(children.begin(), children.end(),
                                             [&](const Pattern& p) { return p.contains(wanted); });
    }

    bool may_be_empty() const {
        auto is_so = [](const Pattern& child) { return child.may_be_empty(); };
        if (kind == Kind::alternation)
            return std::any_of(children.begin(), children.end(), is_so);
        return kind != Kind::variable && ((kind == Kind::repeat && min.value == 0) ||
                                          std::all_of(children.begin(), children.end(), is_so));
    }

    bool operator==(const Pattern&) const = default;
};

enum class RowsPerMatch : uint8_t { one, all_show_empty, all_omit_empty, all_with_unmatched };

enum class SkipMode : uint8_t { past_last_row, to_next_row, to_first, to_last };

struct Subset {
    std::string name;
    std::vector<int> members;  // indexes into PatternSpec::variables

    bool operator==(const Subset&) const = default;
};

// The window form. Each row looks for a match in its own frame, which begins at that row, and no
// navigation leaves the frame. Every row is output once, as unmatched if an earlier match skips it.
struct WindowFrame {
    Bound following{unbounded};
    bool seek = false;  // the match may start at any row of the frame, not only at the first

    bool operator==(const WindowFrame&) const = default;
};

struct PatternSpec {
    std::vector<std::string> variables;  // as CLASSIFIER prints them, in order of first appearance
    std::vector<Subset> subsets;
    Pattern pattern;
    std::optional<int> absent;  // the variable after NOT
    Bound longest;              // not zero under use_longest_match
    RowsPerMatch rows_per_match = RowsPerMatch::one;
    SkipMode skip = SkipMode::past_last_row;
    std::string skip_target;           // a variable or subset, for to_first and to_last
    std::optional<WindowFrame> frame;  // with it, rows_per_match is all_with_unmatched

    bool has_bounded_frame() const { return frame && frame->following.value != unbounded; }

    bool operator==(const PatternSpec&) const = default;
};

}  // namespace rowmatch

// A MATCH_RECOGNIZE clause, as the host has prepared it for the core.
#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/eval/expression.h"
#include "core/match/progress.h"
#include "core/pattern.h"

namespace rowmatch {

using VariableSet = std::bitset<max_pattern_variables>;

// The index in Clause::sets of all the rows of the match.
inline constexpr int whole_match = 0;

// Larger offsets are as good as this one, and sums of a few of these cannot overflow.
inline constexpr int64_t max_offset = int64_t{1} << 60;

// Finds a row: `logical` rows of a set in from one end, then `physical` rows of the partition on.
struct Navigation {
    int set = whole_match;
    bool from_first = false;
    bool final = false;
    int64_t logical = 0;
    int64_t physical = 0;
    bool reads_label = false;
    bool in_define = false;
    bool from_tested_row = false;  // derived: it does not depend on the match so far
    int defined = 0;               // if in_define, the variable in whose DEFINE it stands
};

struct Aggregate {
    enum class Kind : uint8_t {
        host,
        count,
        count_distinct,
        sum,
        min,
        max,
        float_sum,
        float_min,
        float_max
    };

    Kind kind = Kind::host;
    int set = whole_match;
    bool final = false;
    int argument = -1;  // expression nodes, if any
    int filter = -1;
    bool reads_label = false;
    bool in_define = false;
    bool of_strings = false;  // for count_distinct; other values are equal if their words are
};

// One of the ANDed parts of a DEFINE.
struct Conjunct {
    int id = 0;     // for HostEvaluator
    int node = -1;  // if it is compiled
    bool reads_match = false;
};

struct Within {
    int column = 0;  // of the first ORDER BY key
    bool descending = false;

    // The bound, if the key is an integer. The host judges keys outside `low` to `high`, and those
    // within `slack` of the bound.
    std::optional<int64_t> distance{};
    int64_t slack = 0;
    int64_t low = INT64_MIN;
    int64_t high = INT64_MAX;
};

// A conjunct of a DEFINE that fails unless the tested row's first ORDER BY key, an integer, lies at
// most `distance` further on than that of an earlier row.
struct Deadline {
    int variable = 0;
    int navigation = 0;  // finds the earlier row
    int column = 0;
    bool descending = false;
    int64_t distance = 0;

    // If set, gives the distance from that row's key, or nothing if it is not known.
    std::function<std::optional<int64_t>(int64_t key)> varying_distance{};
};

struct Clause {
    // Throws Error if the skip target is unknown.
    explicit Clause(PatternSpec spec);

    // The index in `sets` of a variable, a subset, or "" for the whole match. Throws Error.
    int find_set(std::string_view name);
    int find_variable(std::string_view name) const;

    // `defined` is the variable in whose DEFINE the navigation stands, if any.
    int add_navigation(Navigation navigation, std::optional<int> defined);

    int add_node(ExpressionNode node) {
        nodes.push_back(std::move(node));
        return static_cast<int>(nodes.size()) - 1;
    }

    Footprint footprint() const;

    PatternSpec spec;
    std::vector<VariableSet> sets;
    int skip_set = whole_match;
    std::vector<std::vector<Conjunct>> definitions;  // for each variable
    std::vector<Navigation> navigations;
    std::vector<Aggregate> aggregates;
    std::vector<ExpressionNode> nodes;
    std::optional<Within> within;
    std::vector<Deadline> deadlines;
    bool reads_match_number = false;
    bool defines_read_match_number = false;
    bool defines_read_row_number = false;  // MATCH_ROW_NUMBER()
};

// Evaluates what is not compiled or came out unsure, against the scan's MatchState.
class HostEvaluator {
  public:
    virtual bool test(int conjunct) = 0;

    // Whether `row` is within the bound of `first`. Neither key is null.
    virtual bool is_within(int64_t first, int64_t row) = 0;

  protected:
    ~HostEvaluator() = default;
};

}  // namespace rowmatch

// A clause and its input, described so that both the engine and the backtracker can run it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/pattern.h"

namespace rowmatch::test {

// One conjunct of a DEFINE, over the rows' single value v.
struct Condition {
    enum class Kind : uint8_t {
        bit,           // bit `number` of v is set
        compare,       // v <= the v that the navigation finds; `otherwise` if it finds no row
        label,         // the row that the navigation finds is not labelled `number`
        count,         // count(set.*) <= number
        sum,           // sum(set.v) % 3 <> number, or there is no such row
        match_number,  // MATCH_NUMBER() % 2 = number % 2
        apart,         // abs(v - the v that the navigation finds) >= number
        deadline,      // time - the time that the navigation finds <= number
    };

    Kind kind = Kind::bit;
    int number = 0;
    bool compiled = true;
    std::string set{};  // a variable, a subset, or "" for all
    bool from_first = false;
    int logical = 0;
    int physical = 0;
    bool otherwise = true;
};

struct Case {
    PatternSpec spec;
    std::vector<std::vector<Condition>> definitions{};  // for each variable
    std::optional<int> within{};                        // in time
    std::vector<std::vector<int>> partitions{};

    std::vector<int> times{};  // of the rows of every partition; by default, their numbers

    int time(int row) const { return times.empty() ? row : times[row]; }
    std::vector<Condition>& tests_of(const std::string& variable);

    // Variable A is defined by bit 0, B by bit 1, and so on. `text` is a spec without its version.
    static Case from_text(const std::string& text);

    std::string describe() const;
};

// An output row, as "partition:row#match number=labels so far".
std::string describe_output(int partition, int64_t row, int64_t number, const std::string& labels);

}  // namespace rowmatch::test

// A small pattern as a position automaton, for OnePassMatcher and Cuts.
//
// A position is one occurrence of a variable, after bounded repeats and PERMUTE have been written
// out. It takes one row, and lists the positions that may take the next, in order of preference:
//
//   A B*? C{1,2}      start: A     A: C1 B     B: C1 B     C1: C2 accept     C2: accept
//
// Trying those lists in order finds the same match as the backtracking search. That would not be so
// for a repeat whose body can be empty, as in (A*)*, where what may follow depends on whether the
// iteration has taken a row; such a pattern has no automaton, and nor has one with ^ or $.
#pragma once

#include <optional>
#include <vector>

#include "core/eval/match_state.h"
#include "core/pattern.h"

namespace rowmatch {

struct Automaton {
    using Choices = std::vector<int>;

    // Ends the match. Its position takes no row, and its label means nothing.
    static constexpr int accept = 0;

    struct Position {
        Label label;
        Choices next;
    };

    // A position leads only to itself and to earlier ones, unless `has_cycles`.
    std::vector<Position> positions;
    Choices start;
    bool has_cycles = false;
};

// The pattern's bounds must be bound. Nothing if it has no automaton, or that would be large.
std::optional<Automaton> make_automaton(const PatternSpec& spec);

}  // namespace rowmatch

// A pattern compiled for the matcher. Its size is linear in the pattern's: nothing is unrolled.
//
//   A{2,5}          run A 2 5
//   P | Q           split L1;  P;  jump L2;  L1: Q;  L2:
//   (P){2,5}        push;  L1: loop L2;  P;  again L1;  L2: pop
//   PERMUTE(P, Q)   permute;  L1: pick L2;  P;  jump L1;  Q;  jump L1;  L2: pop
//
// Loops that need no count, such as (A B)*, have no push and pop.
#pragma once

#include <cstdint>
#include <vector>

#include "core/eval/match_state.h"
#include "core/pattern.h"

namespace rowmatch {

struct Instruction {
    enum class Code : uint8_t {
        run,      // consume from `min` to `max` rows as `label`
        split,    // go on, or else to `target`
        jump,     // to `target`
        push,     // a counter, at zero
        pop,      // a counter or a permutation
        loop,     // go on into the body, or leave to `target`
        again,    // end an iteration of the loop at `target`
        permute,  // push a permutation of `items`
        pick,     // go to its next item, or when none is left to `target`
        partition_start,
        partition_end,
        absent,  // no later row within the bound is a `label`
        accept,
    };

    Code code = Code::accept;
    bool reluctant = false;
    bool counted = false;       // loop: it has a counter
    bool may_be_empty = false;  // loop: its body can match no rows
    bool ambiguous = false;     // permute: an item can match in more than one way
    bool nested = false;        // inside a counted loop or a PERMUTE
    Label label{};
    int target = 0;
    int64_t min = 0;
    int64_t max = 0;
    uint64_t outer_values = 1;  // how many the enclosing counter has; 0 if it is a permutation
    std::vector<int> items{};   // permute and pick: where each begins

    // If not empty, no path from here succeeds unless the next row is one of these variables.
    std::vector<int> next_variables{};
};

using Program = std::vector<Instruction>;

// The pattern's bounds must be bound. Throws Error if it has too many states.
Program compile_pattern(const PatternSpec& spec);

}  // namespace rowmatch

// What a pattern allows after some rows, given their variables. No condition is tested.
#pragma once

#include <span>

#include "core/clause.h"

namespace rowmatch {

struct Continuations {
    VariableSet variables;         // that the next row may be
    bool partition_start = false;  // a ^ was in the way
    bool partition_end = false;    // a $ can come next
    bool complete = false;         // the pattern can end here
};

// `at_start` says whether the first of the rows is the first of its partition. The work can be
// long, so `check_interrupts` is called now and then, and may throw.
Continuations find_continuations(const Pattern& pattern, std::span<const int> labels, bool at_start,
                                 void (*check_interrupts)());

}  // namespace rowmatch

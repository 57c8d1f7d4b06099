// What every match of a pattern needs, as a regex engine finds its required literals.
#pragma once

#include <cstdint>
#include <vector>

#include "core/clause.h"

namespace rowmatch {

// Every match has a row from each of these sets: for "a (b | c) d?", they are {a} and {b, c}. A
// lower bound that is not known yet counts as zero.
std::vector<VariableSet> required_sets(const Pattern& pattern);

// The most rows that a match can have, or `unbounded`. The bounds must be known.
int64_t max_length(const Pattern& pattern);

}  // namespace rowmatch

// The limit on how far nested repeats and permutations may multiply.
#pragma once

#include "core/pattern.h"

namespace rowmatch {

// Inside ((a b){1,9} c){99} the matcher can be in 10 x 100 states at each row, one for each value
// of the two counters, and inside a PERMUTE of n items in 2 ^ n. A repeat of one variable has no
// counter. Throws Error if the product is anywhere over max_pattern_states. A bound that is not
// known yet counts as zero.
void check_state_count(const Pattern& pattern, int position = -1);

}  // namespace rowmatch

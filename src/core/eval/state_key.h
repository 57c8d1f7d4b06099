// Sums up as much of the match so far as any DEFINE can read, now or after more rows.
//
// Two attempts that stand at the same row with the same key get the same answer to every further
// test, so a failure of one is a failure of the other. With "z AS price > LAST(a.price)" the key
// is just the last row of a, however the rows before it were labelled.
#pragma once

#include <cstdint>
#include <vector>

#include "core/clause.h"
#include "core/eval/match_state.h"
#include "core/eval/scalar.h"

namespace rowmatch {

// Relative keys are alike for like histories that end at different rows. Absolute ones stay the
// same as the match grows by rows that no DEFINE reads.
enum class KeyRows : uint8_t { relative, absolute };

void append_state_key(const Clause& clause, MatchState& match, ScalarEvaluator& scalar,
                      KeyRows rows, std::vector<uint64_t>& key);

}  // namespace rowmatch

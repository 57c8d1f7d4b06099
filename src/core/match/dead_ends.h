// Where a failure depends on one row of the match, and so holds for every later attempt.
//
// In "a x*? b y*? c" with c AS price > b.price * 1.05, nothing after b looks further back than b.
// If the rest fails once after a b at some row, it will fail there whatever came before, so that
// row can be struck from b's bitmap. Each b is then followed up once, and not once for every a.
// That would not be so if c read a.price too, or under WITHIN.
#pragma once

#include <vector>

#include "core/clause.h"
#include "core/match/program.h"

namespace rowmatch {

// For each instruction, whether it is a run that can only come right after such a variable.
std::vector<bool> find_dead_ends(const Clause& clause, const Program& program);

}  // namespace rowmatch

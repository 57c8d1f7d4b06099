// Gives each window that has a row pattern a query of its own, in the form that a MATCH_RECOGNIZE
// clause is lowered to. Server code.
#pragma once

#include "pg/lower/analysis.h"

namespace rowmatch {

// Changes an analysed query and its subqueries in place.
void split_pattern_windows(Query* query);

}  // namespace rowmatch

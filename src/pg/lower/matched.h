// The parts that a MATCH_RECOGNIZE clause and a window with a row pattern have in common: the
// arguments of _matched. Server code.
#pragma once

#include "pg/lower/expression.h"

namespace rowmatch {

// `items` are the raw bounds, WITHIN and conditions (core/syntax/statement.h), and are scribbled
// on. `order` and `key_type` describe the first ORDER BY key, if there is a WITHIN.
List* lower_matched_arguments(ExpressionScope& scope, List* items, const SortGroupClause* order,
                              Oid key_type);

}  // namespace rowmatch

// Finds the conjuncts of DEFINE that are deadlines (core/clause.h), such as ts <= PREV(ts) + c,
// ts - a.ts < c and FIRST(ts) + c >= ts. The key must be an integer, a date or a timestamp.
#pragma once

#include "core/clause.h"
#include "pg/eval/binding.h"

namespace rowmatch {

// Engine code. The clause must have the binding's navigations, in the same order.
void add_deadlines(const Binding& binding, ExprContext* context, Clause& clause);

}  // namespace rowmatch

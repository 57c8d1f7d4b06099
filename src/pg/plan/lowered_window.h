// Recognizes the window that lowering made of a clause. Server code.
#pragma once

#include "core/pattern.h"
#include "pg/server.h"

extern "C" {
#include "nodes/pathnodes.h"
}

namespace rowmatch {

struct LoweredWindow {
    WindowClause* window;
    List* partition_order;  // the pathkeys of its PARTITION BY
    PathTarget* target;     // the window's output, with FuncExprs in place of its WindowFuncs
    List* markers;          // those FuncExprs, _matched first
    RowsPerMatch rows_per_match;
    int variables;
    bool may_degrade;
    bool parallel_safe;  // whether its expressions can run in a worker
};

// False if the query level has no marker. Raises if it has some, but not as lowering puts them.
bool recognize_lowered_window(PlannerInfo* root, LoweredWindow* result);

// The item of `target` that a key of the window stands for: its place from 0, and its expression.
int key_place(const PathTarget* target, const SortGroupClause* key);
Expr* key_expression(const PathTarget* target, const SortGroupClause* key);

}  // namespace rowmatch

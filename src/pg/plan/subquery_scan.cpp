// A lowered clause is a subquery with a filter that only keeps _matched from being dropped as
// unused (docs/lowering.md). Once the plan is made that filter can go, and so can the Subquery Scan
// if all it does is choose columns:
//
//   Subquery Scan on _matches: symbol, n
//     Filter: _matched IS NOT NULL                      =>    RowMatch: symbol, n
//     ->  RowMatch: symbol, n, _matched, ts
//
// In a finished plan a node refers to its child's columns by position, so the nodes above need no
// change. A plan that misses this step, because it is the one that loads the library, is as right.
// All of this is server code.
#include "pg/plan/subquery_scan.h"

#include "pg/plan/scan_plan.h"
#include "pg/scan/node.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/planner.h"
}

namespace rowmatch {
namespace {

planner_hook_type previous_hook = nullptr;

bool is_row_match(const Plan* plan) {
    return IsA(plan, CustomScan) &&
           reinterpret_cast<const CustomScan*>(plan)->methods == scan_methods();
}

// The number of the child's column that an expression is, or else 0.
int column_number(const void* expression) {
    return IsA(expression, Var) ? static_cast<const Var*>(expression)->varattno : 0;
}

Expr* output_of(const Plan* plan, int column) {
    return list_nth_node(TargetEntry, plan->targetlist, column - 1)->expr;
}

// In custom_scan_tlist. The measures follow it.
int matched_column(const CustomScan* scan) {
    return list_length(read_scan_plan(scan).child_columns) + 1;
}

bool is_matched(Plan* plan, int column) {
    if (is_row_match(plan))
        return column_number(output_of(plan, column)) == matched_column(castNode(CustomScan, plan));
    if (!IsA(plan, Append))
        return false;
    for (Plan* child : PointerList<Plan>(castNode(Append, plan)->appendplans)) {
        if (!is_matched(child, column))
            return false;
    }
    return true;
}

void drop_matched_filter(SubqueryScan* scan) {
    List* kept = NIL;
    for (Expr* filter : PointerList<Expr>(scan->scan.plan.qual)) {
        const auto* test = reinterpret_cast<const NullTest*>(filter);
        if (!IsA(test, NullTest) || test->nulltesttype != IS_NOT_NULL ||
            column_number(test->arg) <= 0 || !is_matched(scan->subplan, column_number(test->arg)))
            kept = lappend(kept, filter);
    }
    scan->scan.plan.qual = kept;
}

// A measure that is computed but not chosen is volatile, and must still run. A reference to the
// whole row is no choice of columns; row locks have one, and need the Subquery Scan to recheck a
// row.
bool only_chooses_columns(const Plan* outer, const CustomScan* inner) {
    if (outer->qual != NIL || outer->initPlan != NIL ||
        contain_volatile_functions(reinterpret_cast<Node*>(inner->scan.plan.targetlist)))
        return false;
    Bitmapset* chosen = nullptr;
    for (const TargetEntry* target : PointerList<TargetEntry>(outer->targetlist)) {
        if (column_number(target->expr) > 0)
            chosen = bms_add_member(chosen, column_number(target->expr));
        else if (!IsA(target->expr, Const))
            return false;
    }
    for (const TargetEntry* target : PointerList<TargetEntry>(inner->scan.plan.targetlist)) {
        const int column = column_number(target->expr);
        if (!bms_is_member(target->resno, chosen) && !IsA(target->expr, Const) &&
            (column <= 0 || column > matched_column(inner)))
            return false;
    }
    return true;
}

// So that EXPLAIN goes on calling a marker's column by its name in the subquery. It could not name
// the fields of a record that way.
void name_markers(CustomScan* inner, Index subquery) {
    const int first = matched_column(inner);
    inner->custom_relids = bms_add_member(inner->custom_relids, static_cast<int>(subquery));
    for (const TargetEntry* target : PointerList<TargetEntry>(inner->scan.plan.targetlist)) {
        for (const Var* var :
             PointerList<Var>(pull_var_clause(reinterpret_cast<Node*>(target->expr), 0))) {
            if (var->varattno < first || var->vartype == RECORDOID || target->resjunk)
                continue;
            list_nth_node(TargetEntry, inner->custom_scan_tlist, var->varattno - 1)->expr =
                &makeVar(static_cast<int>(subquery), target->resno, var->vartype, var->vartypmod,
                         var->varcollid, 0)
                     ->xpr;
        }
    }
}

Plan* simplify_subquery_scan(SubqueryScan* scan) {
    Plan* outer = &scan->scan.plan;
    Plan* inner = scan->subplan;
    drop_matched_filter(scan);
    if (!is_row_match(inner) || !only_chooses_columns(outer, castNode(CustomScan, inner)))
        return outer;

    name_markers(castNode(CustomScan, inner), scan->scan.scanrelid);
    List* targets = copyObject(outer->targetlist);
    for (TargetEntry* target : PointerList<TargetEntry>(targets)) {
        if (const int column = column_number(target->expr))
            target->expr = copyObject(output_of(inner, column));
    }
    inner->targetlist = targets;
    inner->plan_width = outer->plan_width;
    return inner;
}

bool find_columns_read(Node* node, Bitmapset** columns) {
    if (node != nullptr && IsA(node, Var))
        *columns = bms_add_member(*columns, castNode(Var, node)->varattno);
    return expression_tree_walker(node, find_columns_read, columns);
}

// The planner gives an aggregate all of a subquery's columns, thinking that they cost nothing.
void drop_unread_columns(const Agg* aggregate, CustomScan* scan) {
    if (aggregate->groupingSets != NIL || aggregate->chain != NIL)
        return;
    Bitmapset* read = nullptr;
    find_columns_read(reinterpret_cast<Node*>(aggregate->plan.targetlist), &read);
    find_columns_read(reinterpret_cast<Node*>(aggregate->plan.qual), &read);
    for (int i = 0; i < aggregate->numCols; i++)
        read = bms_add_member(read, aggregate->grpColIdx[i]);
    for (TargetEntry* target : PointerList<TargetEntry>(scan->scan.plan.targetlist)) {
        const int column = column_number(target->expr);
        if (column <= 0 || column > matched_column(scan) || bms_is_member(target->resno, read))
            continue;
        const Var* var = castNode(Var, target->expr);
        target->expr = &makeNullConst(var->vartype, var->vartypmod, var->varcollid)->xpr;
    }
}

Plan* simplify(Plan* plan);

void simplify_each(List* plans) {
    ListCell* cell = nullptr;
    foreach (cell, plans)
        lfirst(cell) = simplify(static_cast<Plan*>(lfirst(cell)));
}

Plan* simplify(Plan* plan) {
    if (plan == nullptr)
        return nullptr;
    check_stack_depth();
    plan->lefttree = simplify(plan->lefttree);
    plan->righttree = simplify(plan->righttree);
    if (IsA(plan, Append))
        simplify_each(castNode(Append, plan)->appendplans);
    else if (IsA(plan, MergeAppend))
        simplify_each(castNode(MergeAppend, plan)->mergeplans);
    else if (is_row_match(plan))
        simplify_each(castNode(CustomScan, plan)->custom_plans);
    else if (IsA(plan, Agg) && is_row_match(plan->lefttree))
        drop_unread_columns(castNode(Agg, plan), castNode(CustomScan, plan->lefttree));
    if (!IsA(plan, SubqueryScan))
        return plan;
    SubqueryScan* scan = castNode(SubqueryScan, plan);
    scan->subplan = simplify(scan->subplan);
    return simplify_subquery_scan(scan);
}

PlannedStmt* plan(Query* query, const char* source, int options, ParamListInfo parameters) {
    PlannedStmt* result = (previous_hook != nullptr ? previous_hook : standard_planner)(
        query, source, options, parameters);
    result->planTree = simplify(result->planTree);
    simplify_each(result->subplans);
    return result;
}

}  // namespace

void install_subquery_scan_hook() {
    previous_hook = planner_hook;
    planner_hook = plan;
}

}  // namespace rowmatch

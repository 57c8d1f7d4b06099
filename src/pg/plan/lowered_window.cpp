#include "pg/plan/lowered_window.h"

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"
#include "pg/markers.h"
#include "pg/plan/planned_aggregate.h"
#include "pg/plan/remote.h"
#include "pg/pointer_list.h"

extern "C" {
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {
namespace {

struct Found {
    List* matched = NIL;
    List* measures = NIL;
    Index window = 0;
};

bool has_window_marker(Node* node, void* context) {
    if (node == nullptr)
        return false;
    if (IsA(node, WindowFunc))
        return marker_of(node) != Marker::none;
    return expression_tree_walker(node, has_window_marker, context);
}

// EXPLAIN cannot show a WindowFunc that has no WindowAgg beneath it.
Node* replace_window_markers(Node* node, Found* found) {
    if (node == nullptr || !IsA(node, WindowFunc))
        return expression_tree_mutator(node, replace_window_markers, found);

    const WindowFunc* function = castNode(WindowFunc, node);
    const Marker marker = marker_of(node);
    if (marker == Marker::none || function->aggfilter != nullptr ||
        (found->window != 0 && found->window != function->winref))
        raise_misplaced_marker();
    found->window = function->winref;

    FuncExpr* call = makeFuncExpr(function->winfnoid, function->wintype, list_copy(function->args),
                                  function->wincollid, function->inputcollid, COERCE_EXPLICIT_CALL);
    if (marker != Marker::measure) {
        found->matched = list_append_unique(found->matched, call);
        return reinterpret_cast<Node*>(call);
    }
    // Equal measures share a column, which volatile ones must not.
    if (contain_volatile_functions(reinterpret_cast<Node*>(call))) {
        call->args = lappend(call->args,
                             makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
                                       Int32GetDatum(list_length(found->measures)), false, true));
    }
    found->measures = list_append_unique(found->measures, call);
    return reinterpret_cast<Node*>(call);
}

bool has_unsafe_aggregate(Node* node, void* context) {
    if (marker_of(node) == Marker::planned_aggregate) {
        const Oid aggregate = read_planned_aggregate(castNode(FuncExpr, node)).call->aggfnoid;
        if (func_parallel(aggregate) != PROPARALLEL_SAFE)
            return true;
    }
    return expression_tree_walker(node, has_unsafe_aggregate, context);
}

WindowClause* find_window(const Query* query, Index reference) {
    for (WindowClause* window : PointerList<WindowClause>(query->windowClause)) {
        if (window->winref == reference)
            return window;
    }
    raise_misplaced_marker();
}

}  // namespace

bool recognize_lowered_window(PlannerInfo* root, LoweredWindow* result) {
    const PathTarget* target = root->upper_targets[UPPERREL_WINDOW];
    auto* outputs = reinterpret_cast<Node*>(target->exprs);
    if (!has_window_marker(outputs, nullptr))
        return false;

    Found found;
    const Query* query = root->parse;
    result->target = copy_pathtarget(const_cast<PathTarget*>(target));
    result->target->exprs = castNode(List, replace_window_markers(outputs, &found));
    if (list_length(found.matched) != 1 || query->hasAggs || query->groupClause != NIL ||
        query->groupingSets != NIL || root->hasHavingQual || query->hasTargetSRFs ||
        query->distinctClause != NIL || query->sortClause != NIL)
        raise_misplaced_marker();
    result->window = find_window(query, found.window);
    result->partition_order =
        make_pathkeys_for_sortclauses(root, result->window->partitionClause, root->processed_tlist);
    result->markers = list_concat(found.matched, found.measures);

    auto* expressions = reinterpret_cast<Node*>(result->target->exprs);
    result->parallel_safe = root->glob->parallelModeOK && is_parallel_safe(root, expressions) &&
                            (root->glob->maxParallelHazard == PROPARALLEL_SAFE ||
                             !has_unsafe_aggregate(expressions, nullptr));

    const FuncExpr* matched = linitial_node(FuncExpr, result->markers);
    const char* text = read_spec_argument(matched).spec;
    call_engine([&] {
        const PatternSpec spec = parse_spec(text);
        result->rows_per_match = spec.rows_per_match;
        result->variables = static_cast<int>(spec.variables.size());
        result->may_degrade = spec.skip == SkipMode::to_first || spec.skip == SkipMode::to_last;
    });
    return true;
}

int key_place(const PathTarget* target, const SortGroupClause* key) {
    for (int i = 0; i < list_length(target->exprs); i++) {
        if (get_pathtarget_sortgroupref(target, i) == key->tleSortGroupRef)
            return i;
    }
    elog(ERROR, "row pattern key not found in the scan's input");
}

Expr* key_expression(const PathTarget* target, const SortGroupClause* key) {
    return static_cast<Expr*>(list_nth(target->exprs, key_place(target, key)));
}

}  // namespace rowmatch

#include "pg/plan/planned_aggregate.h"

#include "pg/markers.h"
#include "pg/pointer_list.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "optimizer/planmain.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
}

namespace rowmatch {
namespace {

// The arguments of the planned marker. The aggregate's own follow.
enum Argument : uint8_t { guard, how, variable, description, filter, fixed_arguments };

Node* find_value(Node* argument) {
    if (!IsA(argument, SubLink) || castNode(SubLink, argument)->subLinkType != EXPR_SUBLINK)
        raise_misplaced_marker();
    const Query* query = castNode(Query, castNode(SubLink, argument)->subselect);
    return reinterpret_cast<Node*>(linitial_node(TargetEntry, query->targetList)->expr);
}

Aggref* find_call(Node* value) {
    if (Expr** wrapped = json_aggregate_call(value))
        value = reinterpret_cast<Node*>(*wrapped);
    if (!IsA(value, Aggref) || castNode(Aggref, value)->agglevelsup != 0)
        raise_misplaced_marker();
    return copyObject(castNode(Aggref, value));
}

// Drops the subquery's own column from the filter.
Node* users_filter(Expr* filter) {
    List* kept = NIL;
    for (Expr* conjunct : PointerList<Expr>(make_ands_implicit(filter))) {
        if (!IsA(conjunct, Var) || castNode(Var, conjunct)->varlevelsup != 0)
            kept = lappend(kept, conjunct);
    }
    return reinterpret_cast<Node*>(make_ands_explicit(kept));
}

// Moves an expression of the subquery to the query around it, and returns a NULL in its place.
Node* lift(PlannerInfo* root, Node* expression, List** lifted) {
    if (contain_vars_of_level(expression, 0))
        raise_misplaced_marker();
    IncrementVarSublevelsUp(expression, -1, 1);
    *lifted = lappend(*lifted, eval_const_expressions(root, expression));
    return reinterpret_cast<Node*>(
        makeNullConst(exprType(expression), exprTypmod(expression), exprCollation(expression)));
}

Node* fill_placeholder(Node* node, Node* value) {
    if (node != nullptr && IsA(node, CaseTestExpr))
        return value;
    return expression_tree_mutator(node, fill_placeholder, value);
}

Node* plan_aggregate(PlannerInfo* root, const FuncExpr* marker) {
    Node* value = find_value(static_cast<Node*>(lthird(marker->args)));
    Aggref* call = find_call(value);
    List* lifted = NIL;
    lift(root, users_filter(call->aggfilter), &lifted);
    call->aggfilter = nullptr;
    for (TargetEntry* argument : PointerList<TargetEntry>(call->args)) {
        argument->expr =
            reinterpret_cast<Expr*>(lift(root, reinterpret_cast<Node*>(argument->expr), &lifted));
    }
    ListCell* cell = nullptr;
    foreach (cell, call->aggdirectargs)
        lfirst(cell) = lift(root, static_cast<Node*>(lfirst(cell)), &lifted);
    if (root->glob != nullptr)
        record_plan_function_dependency(root, call->aggfnoid);

    List* arguments = lappend(NIL, makeNullConst(INTERNALOID, -1, InvalidOid));
    arguments = lappend(lappend(arguments, linitial(marker->args)), lsecond(marker->args));
    arguments =
        lappend(arguments, makeConst(TEXTOID, -1, InvalidOid, -1,
                                     CStringGetTextDatum(nodeToString(call)), false, false));
    Node* coercion = json_aggregate_coercion(value);
    auto* planned = reinterpret_cast<Node*>(makeFuncExpr(
        marker_oid(Marker::planned_aggregate), call->aggtype, list_concat(arguments, lifted),
        coercion != nullptr ? call->aggcollid : marker->funccollid, InvalidOid,
        COERCE_EXPLICIT_CALL));
    return coercion != nullptr ? fill_placeholder(coercion, planned) : planned;
}

}  // namespace

PlannedAggregate read_planned_aggregate(const FuncExpr* marker) {
    const PointerList<Node> arguments(marker->args);
    auto* call = castNode(
        Aggref,
        stringToNode(TextDatumGetCString(castNode(Const, arguments[description])->constvalue)));
    auto* condition = reinterpret_cast<Expr*>(arguments[filter]);
    const int direct = fixed_arguments + list_length(call->args);
    return {arguments[how],
            arguments[variable],
            call,
            make_ands_implicit(condition) != NIL ? condition : nullptr,
            list_truncate(list_copy_tail(marker->args, fixed_arguments), list_length(call->args)),
            list_copy_tail(marker->args, direct)};
}

}  // namespace rowmatch

// Every marker names this function. For most, all it does is make the server load the library
// before it plans a stored view.
ROWMATCH_FUNCTION(rowmatch_marker_support) {
    auto* request = reinterpret_cast<Node*>(PG_GETARG_POINTER(0));
    if (IsA(request, SupportRequestSimplify)) {
        const auto* simplify = reinterpret_cast<SupportRequestSimplify*>(request);
        // Without a root this is not planning, and the result might be turned back into SQL.
        if (simplify->root != nullptr && rowmatch::marker_of(reinterpret_cast<Node*>(
                                             simplify->fcall)) == rowmatch::Marker::aggregate)
            PG_RETURN_POINTER(rowmatch::plan_aggregate(simplify->root, simplify->fcall));
    }
    PG_RETURN_POINTER(nullptr);
}

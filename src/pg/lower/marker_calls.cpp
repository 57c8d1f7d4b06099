#include "pg/lower/marker_calls.h"

extern "C" {
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"
}

namespace rowmatch {
namespace {

// (SELECT aggregate FILTER (WHERE _row AND ...) FROM (SELECT true AS _row) _match)
Node* make_aggregate_subquery(Node* call) {
    Aggref* aggregate = castNode(Aggref, unwrap_call(call));
    IncrementVarSublevelsUp(call, 1, 0);
    aggregate->agglevelsup = 0;

    ParseState* pstate = make_parsestate(nullptr);
    TargetEntry* row =
        makeTargetEntry(as_expr(makeBoolConst(true, false)), 1, pstrdup("_row"), false);
    add_subquery(pstate, make_select(pstate, list_make1(row)), "_match");
    Expr* filter = as_expr(makeVarFromTargetEntry(1, row));
    if (aggregate->aggfilter != nullptr)
        filter = makeBoolExpr(AND_EXPR, list_make2(filter, aggregate->aggfilter), -1);
    aggregate->aggfilter = filter;

    Query* query = make_select(
        pstate,
        list_make1(makeTargetEntry(as_expr(call), 1, get_func_name(aggregate->aggfnoid), false)));
    query->hasAggs = true;
    SubLink* link = makeNode(SubLink);
    link->subLinkType = EXPR_SUBLINK;
    link->subselect = as_node(query);
    link->location = -1;
    return as_node(link);
}

Node* substitute_null(Node* node, void* context) {
    if (node != nullptr && IsA(node, CoerceToDomainValue))
        return as_node(makeNullConst(exprType(node), exprTypmod(node), exprCollation(node)));
    return expression_tree_mutator(node, substitute_null, context);
}

bool may_forbid_null(Oid type) {
    if (!DomainHasConstraints(type))
        return false;
    auto* domain = static_cast<DomainConstraintRef*>(palloc(sizeof(DomainConstraintRef)));
    InitDomainConstraintRef(type, domain, CurrentMemoryContext, false);
    ListCell* cell;
    foreach (cell, domain->constraints) {
        const auto* constraint = static_cast<DomainConstraintState*>(lfirst(cell));
        if (constraint->constrainttype == DOM_CONSTRAINT_NOTNULL)
            return true;
        Node* verdict = eval_const_expressions(
            nullptr, substitute_null(as_node(constraint->check_expr), nullptr));
        if (!IsA(verdict, Const) || (!castNode(Const, verdict)->constisnull &&
                                     !DatumGetBool(castNode(Const, verdict)->constvalue)))
            return true;
    }
    return false;
}

}  // namespace

Node* make_window_marker(Marker marker, Oid type, List* arguments) {
    WindowFunc* call = makeNode(WindowFunc);
    call->winfnoid = marker_oid(marker);
    call->wintype = type;
    call->args = arguments;
    call->winref = lowered_window;
    call->location = -1;
    return as_node(call);
}

// A function's result has no typmod, so a cast gives back the one that the value had.
Node* make_measure(Node* value) {
    value = make_nullable(value);
    const Oid type = exprType(value);
    Node* measure = make_window_marker(Marker::measure, type, list_make1(value));
    if (marker_of(value) == Marker::navigate)
        value = static_cast<Node*>(llast(castNode(FuncExpr, value)->args));
    if (exprTypmod(value) < 0 || type == RECORDOID || type == RECORDARRAYOID)
        return measure;
    return as_node(makeRelabelType(as_expr(measure), type, exprTypmod(value), InvalidOid,
                                   COERCE_EXPLICIT_CAST));
}

Node* make_navigation(const char* how, const char* variable, Node* logical, Node* physical,
                      Node* value, int location) {
    return make_marker(Marker::navigate, exprType(value),
                       list_make5(make_text(how), make_text(variable), logical, physical, value),
                       location);
}

Node* unwrap_call(Node* node) {
    Expr** call = json_aggregate_call(node);
    return call != nullptr ? as_node(*call) : node;
}

Node* make_aggregate(const char* how, const char* variable, Node* call) {
    Node* marker = make_marker(
        Marker::aggregate, exprType(call),
        list_make3(make_text(how), make_text(variable), make_aggregate_subquery(copyObject(call))),
        exprLocation(call));
    return keep_explicit_collation(marker, call);
}

// Only an explicit collation prevails over another that is not the default. The rival is only
// compared, so any other OID will do.
Node* keep_explicit_collation(Node* value, Node* original) {
    const Oid collation = exprCollation(original);
    if (!OidIsValid(collation))
        return value;
    Const* rival = makeNullConst(
        TEXTOID, -1, collation == C_COLLATION_OID ? C_COLLATION_OID + 1 : C_COLLATION_OID);
    if (select_common_collation(nullptr, list_make2(copyObject(original), rival), true) !=
        collation)
        return value;
    CollateExpr* collate = makeNode(CollateExpr);
    collate->arg = as_expr(value);
    collate->collOid = collation;
    collate->location = -1;
    return as_node(collate);
}

Node* make_nullable(Node* value) {
    const Oid type = exprType(value);
    const Oid element = get_element_type(type);
    const Oid domain = OidIsValid(element) ? element : type;
    if (!may_forbid_null(domain))
        return value;
    int32 typmod = -1;
    Oid base = getBaseTypeAndTypmod(domain, &typmod);
    if (OidIsValid(element))
        base = get_array_type(base);
    if (!OidIsValid(base))
        return value;
    return coerce_to_target_type(nullptr, value, type, base, typmod, COERCION_EXPLICIT,
                                 COERCE_EXPLICIT_CAST, -1);
}

}  // namespace rowmatch

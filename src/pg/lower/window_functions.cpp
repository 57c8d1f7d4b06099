#include "pg/lower/window_functions.h"

#include "pg/lower/marker_calls.h"
#include "pg/pointer_list.h"

extern "C" {
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/regproc.h"
}

namespace rowmatch {
namespace {

Aggref* as_aggregate(const WindowFunc* function) {
    Aggref* call = makeNode(Aggref);
    call->aggfnoid = function->winfnoid;
    call->aggtype = function->wintype;
    call->aggcollid = function->wincollid;
    call->inputcollid = function->inputcollid;
    for (Expr* argument : PointerList<Expr>(function->args)) {
        const auto number = static_cast<AttrNumber>(list_length(call->args) + 1);
        call->args = lappend(call->args, makeTargetEntry(argument, number, nullptr, false));
        call->aggargtypes = lappend_oid(call->aggargtypes, exprType(as_node(argument)));
    }
    call->aggfilter = function->aggfilter;
    call->aggstar = function->winstar;
    call->aggvariadic = OidIsValid(get_func_variadictype(call->aggfnoid)) &&
                        get_func_variadictype(call->aggfnoid) != ANYOID;
    call->aggkind = AGGKIND_NORMAL;
    call->aggno = call->aggtransno = -1;
    call->location = function->location;
    return call;
}

// How far the nth row is from the first. If n is NULL there is no such row.
Node* offset_of_nth(Node* n) {
    if (IsA(n, Const) && !castNode(Const, n)->constisnull) {
        const int32 value = DatumGetInt32(castNode(Const, n)->constvalue);
        if (value <= 0)
            ereport(ERROR, errcode(ERRCODE_INVALID_ARGUMENT_FOR_NTH_VALUE),
                    errmsg("argument of nth_value must be greater than zero"));
        return make_bigint(value - 1);
    }
    CoalesceExpr* offset = makeNode(CoalesceExpr);
    offset->coalescetype = INT8OID;
    offset->args = list_make2(makeFuncExpr(F_INT48MI, INT8OID, list_make2(n, make_bigint(1)),
                                           InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL),
                              make_bigint(PG_INT64_MAX));
    offset->location = -1;
    return as_node(offset);
}

}  // namespace

bool reads_frame(const WindowFunc* function) {
    const Oid oid = function->winfnoid;
    return function->winagg || oid == F_FIRST_VALUE || oid == F_LAST_VALUE || oid == F_NTH_VALUE ||
           oid >= FirstNormalObjectId;
}

Node* frame_function_as_measure(Node* call) {
    const WindowFunc* function = castNode(WindowFunc, unwrap_call(call));
    if (function->winagg) {
        Expr** wrapped = json_aggregate_call(call);
        if (wrapped == nullptr)
            return make_aggregate("frame", all_rows, as_node(as_aggregate(function)));
        *wrapped = as_expr(as_aggregate(function));
        return make_aggregate("frame", all_rows, call);
    }
    const PointerList<Node> arguments(function->args);
    if (marker_of(call) == Marker::measure)
        return arguments[0];
    if (function->winfnoid >= FirstNormalObjectId)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot call %s over a window with a row pattern",
                       format_procedure(function->winfnoid)),
                errhint("Use an aggregate, a built-in window function or a measure."));
    return make_navigation(function->winfnoid == F_LAST_VALUE ? "last" : "first", all_rows,
                           arguments.size() > 1 ? offset_of_nth(arguments[1]) : make_bigint(0),
                           make_bigint(0), arguments[0], function->location);
}

Node* nth_value_as_subscript(const WindowFunc* function) {
    if (function->winfnoid != F_NTH_VALUE)
        return nullptr;
    auto* n = static_cast<Node*>(lsecond(function->args));
    if (!contain_vars_of_level(n, 0) && !contain_aggs_of_level(n, 0) &&
        !contain_volatile_functions(n))
        return nullptr;

    WindowFunc* values = copyObject(function);
    values->winfnoid = F_ARRAY_AGG_ANYNONARRAY;
    values->winagg = true;
    values->wintype = get_array_type(function->wintype);
    values->args = list_delete_last(values->args);
    if (!OidIsValid(values->wintype) || type_is_array_domain(function->wintype))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("nth_value of type %s over a row pattern needs the same n on every row",
                       format_type_be(function->wintype)));

    SubscriptingRef* element = makeNode(SubscriptingRef);
    element->refcontainertype = values->wintype;
    element->refelemtype = element->refrestype = function->wintype;
    element->reftypmod = -1;
    element->refcollid = function->wincollid;
    element->refupperindexpr = list_make1(n);
    element->refexpr = as_expr(values);
    return as_node(element);
}

}  // namespace rowmatch

#include "pg/lower/matched.h"

#include "pg/lower/nodes.h"
#include "pg/lower/within.h"

extern "C" {
#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
}

namespace rowmatch {
namespace {

// It travels among the bounds, as 0 or 1.
Node* lower_option(ExpressionScope& scope, Node* raw) {
    scope.enter("OPTIONS");
    const char* name = name_of(BoundKind::option);
    Node* value = coerce_to_boolean(scope.pstate, lower_constant(scope, raw, name), name);
    for (const Oid type : {INT4OID, INT8OID})
        value = coerce_to_target_type(scope.pstate, value, exprType(value), type, -1,
                                      COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
    return value;
}

Node* lower_bound(ExpressionScope& scope, Node* raw, BoundKind kind) {
    if (kind == BoundKind::option)
        return lower_option(scope, raw);
    scope.enter("PATTERN");
    Node* bound = lower_count(scope, raw, name_of(kind));
    if (kind == BoundKind::repeat && IsA(bound, Const) &&
        DatumGetInt64(castNode(Const, bound)->constvalue) > max_repeat_bound)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("repeat bound must not exceed %d", static_cast<int>(max_repeat_bound)),
                parser_errposition(scope.pstate, exprLocation(raw)));
    return bound;
}

}  // namespace

List* lower_matched_arguments(ExpressionScope& scope, List* items, const SortGroupClause* order,
                              Oid key_type) {
    const ClauseSyntax& clause = *scope.clause;
    int item = 0;
    auto next = [&] { return list_nth_node(ResTarget, items, item++)->val; };

    List* bounds = NIL;
    for (const BoundKind kind : clause.bounds)
        bounds = lappend(bounds, lower_bound(scope, next(), kind));

    scope.enter("WITHIN");
    Node* within =
        clause.has_within ? lower_within(scope, next(), key_type, order->sortop) : nullptr;

    scope.enter("DEFINE");
    List* conditions = NIL;
    for (const std::string& variable : clause.defined) {
        List* arguments = list_make2(make_text(variable.c_str()), lower_condition(scope, next()));
        conditions = lappend(conditions, make_marker(Marker::define, BOOLOID, arguments, -1));
    }

    List* arguments = list_make3(make_text(clause.spec_text.c_str()),
                                 make_array(conditions, BOOLOID), make_array(bounds, INT8OID));
    return within != nullptr ? lappend(arguments, within) : arguments;
}

}  // namespace rowmatch

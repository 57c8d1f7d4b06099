#include "pg/lower/nodes.h"

extern "C" {
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "parser/parse_coerce.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {

Node* make_text(const char* value) {
    return as_node(makeConst(TEXTOID, -1, DEFAULT_COLLATION_OID, -1, CStringGetTextDatum(value),
                             false, false));
}

Node* make_bigint(int64 value) {
    return as_node(
        makeConst(INT8OID, -1, InvalidOid, sizeof(int64), Int64GetDatum(value), false, true));
}

Node* make_array(List* elements, Oid element_type) {
    const Oid type = get_array_type(element_type);
    if (elements == NIL)
        return as_node(makeNullConst(type, -1, InvalidOid));
    ArrayExpr* array = makeNode(ArrayExpr);
    array->array_typeid = type;
    array->element_typeid = element_type;
    array->elements = elements;
    array->location = -1;
    return as_node(array);
}

Node* make_null_test(Node* value, NullTestType test) {
    NullTest* node = makeNode(NullTest);
    node->arg = as_expr(value);
    node->nulltesttype = test;
    node->location = -1;
    return as_node(node);
}

Node* make_marker(Marker marker, Oid type, List* arguments, int location) {
    FuncExpr* call = makeFuncExpr(marker_oid(marker), type, arguments, InvalidOid, InvalidOid,
                                  COERCE_EXPLICIT_CALL);
    call->location = location;
    return as_node(call);
}

Query* make_select(ParseState* pstate, List* targets, Node* where) {
    Query* query = makeNode(Query);
    query->commandType = CMD_SELECT;
    query->querySource = QSRC_ORIGINAL;
    query->canSetTag = true;
    query->targetList = targets;
    query->jointree = makeFromExpr(pstate->p_joinlist, where);
    query->hasSubLinks = pstate->p_hasSubLinks || checkExprHasSubLink(as_node(targets));
    take_range_table(query, pstate);
    return query;
}

ParseNamespaceItem* add_subquery(ParseState* pstate, Query* subquery, const char* alias,
                                 bool lateral) {
    ParseNamespaceItem* item =
        addRangeTableEntryForSubquery(pstate, subquery, makeAlias(alias, NIL), lateral, true);
    addNSItemToQuery(pstate, item, true, false, false);
    return item;
}

List* select_all(const Query* subquery, int index) {
    List* targets = NIL;
    ListCell* cell;
    foreach (cell, subquery->targetList) {
        TargetEntry* column = lfirst_node(TargetEntry, cell);
        if (column->resjunk)
            continue;
        TargetEntry* target = flatCopyTargetEntry(column);
        target->expr = as_expr(makeVarFromTargetEntry(index, column));
        target->ressortgroupref = 0;
        targets = lappend(targets, target);
    }
    return targets;
}

Node* make_matched_filter(TargetEntry* matched) {
    return make_null_test(as_node(makeVarFromTargetEntry(1, matched)), IS_NOT_NULL);
}

Node* resolve_unknown(ParseState* pstate, Node* value) {
    if (exprType(value) != UNKNOWNOID)
        return value;
    return coerce_type(pstate, value, UNKNOWNOID, TEXTOID, -1, COERCION_IMPLICIT,
                       COERCE_IMPLICIT_CAST, -1);
}

}  // namespace rowmatch

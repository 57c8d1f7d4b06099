#include "views/access/trees.h"

#include "pg/markers.h"

extern "C" {
#include "rewrite/rewriteManip.h"
}

namespace rowmatch::views {
namespace {

List* collect_operands(const Query* query, Node* operation, List* operands) {
    check_stack_depth();
    if (IsA(operation, RangeTblRef)) {
        const int index = castNode(RangeTblRef, operation)->rtindex;
        return lappend(operands, rt_fetch(index, query->rtable)->subquery);
    }
    const auto* pair = castNode(SetOperationStmt, operation);
    return collect_operands(query, pair->rarg, collect_operands(query, pair->larg, operands));
}

void inline_with_query(Query* query, const CommonTableExpr* with) {
    find_node(as_node(query), [&](Node* node, int depth) {
        if (!IsA(node, RangeTblEntry))
            return false;
        auto* entry = castNode(RangeTblEntry, node);
        if (entry->rtekind != RTE_CTE || static_cast<int>(entry->ctelevelsup) != depth ||
            strcmp(entry->ctename, with->ctename) != 0)
            return false;
        entry->rtekind = RTE_SUBQUERY;
        entry->subquery = copyObject(castNode(Query, with->ctequery));
        IncrementVarSublevelsUp(as_node(entry->subquery), depth, 1);
        entry->ctename = nullptr;
        entry->ctelevelsup = 0;
        entry->coltypes = entry->coltypmods = entry->colcollations = NIL;
        return false;
    });
}

}  // namespace

List* relations_in(const Query* query) {
    List* relations = NIL;
    find_node(as_node(const_cast<Query*>(query)), [&](Node* node, int) {
        if (IsA(node, RangeTblEntry) && castNode(RangeTblEntry, node)->rtekind == RTE_RELATION)
            relations = list_append_unique_oid(relations, castNode(RangeTblEntry, node)->relid);
        return false;
    });
    return relations;
}

Const* int4_const(int32 value) {
    return makeConst(INT4OID, -1, InvalidOid, sizeof(int32), Int32GetDatum(value), false, true);
}

WindowFunc* clause_marker(const Query* query) {
    if (!query->hasWindowFuncs)
        return nullptr;
    WindowFunc* found = nullptr;
    find_node(as_node(query->targetList), [&](Node* node, int depth) {
        const Marker marker = marker_of(node);
        if (depth == 0 && (marker == Marker::matched || marker == Marker::matched_within))
            found = castNode(WindowFunc, node);
        return found != nullptr;
    });
    return found;
}

WindowClause* window_of(const Query* clause) {
    return linitial_node(WindowClause, clause->windowClause);
}

Node* key_expression(const Query* clause, SortGroupClause* key) {
    return get_sortgroupclause_expr(key, clause->targetList);
}

int only_input(const Query* query) {
    const List* from = query->jointree->fromlist;
    if (list_length(from) != 1 || !IsA(linitial(from), RangeTblRef))
        return 0;
    return linitial_node(RangeTblRef, from)->rtindex;
}

List* set_operands(const Query* query) {
    return collect_operands(query, query->setOperations, NIL);
}

void inline_with_queries(Query* query) {
    find_node(as_node(query), [](Node* node, int) {
        if (!IsA(node, Query) || castNode(Query, node)->hasRecursive)
            return false;
        auto* owner = castNode(Query, node);
        // The last first: it may refer to earlier ones.
        while (owner->cteList != NIL) {
            const auto* with = llast_node(CommonTableExpr, owner->cteList);
            owner->cteList = list_delete_last(owner->cteList);
            inline_with_query(owner, with);
        }
        return false;
    });
}

}  // namespace rowmatch::views

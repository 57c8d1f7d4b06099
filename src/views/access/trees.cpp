#include "views/access/trees.h"

#include "pg/markers.h"

extern "C" {
#include "parser/parse_clause.h"
#include "parser/parse_oper.h"
#include "parser/parse_relation.h"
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

Node* substitute(Node* node, void* outputs) {
    if (node != nullptr && IsA(node, Var)) {
        const TargetEntry* output =
            get_tle_by_resno(static_cast<List*>(outputs), castNode(Var, node)->varattno);
        return as_node(copyObject(output->expr));
    }
    return expression_tree_mutator(node, substitute, outputs);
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

Const* int8_const(int64 value) {
    return makeConst(INT8OID, -1, InvalidOid, sizeof(int64), Int64GetDatum(value), false, true);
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
    if (query->jointree->fromlist == NIL)
        return 0;
    auto* item = static_cast<Node*>(linitial(query->jointree->fromlist));
    while (IsA(item, JoinExpr))
        item = castNode(JoinExpr, item)->larg;
    return castNode(RangeTblRef, item)->rtindex;
}

RangeTblEntry* input_of(const Query* query) {
    return rt_fetch(only_input(query), query->rtable);
}

List* substitute_outputs(const List* expressions, const Query* subquery) {
    return castNode(List,
                    substitute(as_node(const_cast<List*>(expressions)), subquery->targetList));
}

TargetEntry* append_output(Query* query, Node* value) {
    const int before = ExecCleanTargetListLength(query->targetList);
    TargetEntry* added =
        makeTargetEntry(reinterpret_cast<Expr*>(value), 0, psprintf("value_%d", before + 1), false);
    query->targetList = list_insert_nth(query->targetList, before, added);
    AttrNumber number = 0;
    for (TargetEntry* output : each<TargetEntry>(query->targetList))
        output->resno = ++number;
    return added;
}

SortGroupClause* default_key(Query* query, TargetEntry* output) {
    SortGroupClause* key = makeNode(SortGroupClause);
    key->tleSortGroupRef = assignSortGroupRef(output, query->targetList);
    get_sort_group_operators(exprType(as_node(output->expr)), true, true, false, &key->sortop,
                             &key->eqop, nullptr, &key->hashable);
    return key;
}

Query* select_from(RangeTblEntry* entry) {
    Query* query = makeNode(Query);
    query->commandType = CMD_SELECT;
    query->canSetTag = true;
    query->jointree = makeFromExpr(NIL, nullptr);
    if (entry != nullptr) {
        RangeTblRef* item = makeNode(RangeTblRef);
        item->rtindex = 1;
        query->rtable = list_make1(entry);
        query->jointree->fromlist = list_make1(item);
    }
    return query;
}

Query* select_from_table(Oid table, bool with_children) {
    ParseState* state = make_parsestate(nullptr);
    Relation relation = table_open(table, AccessShareLock);
    Query* query = select_from(addRangeTableEntryForRelation(state, relation, AccessShareLock,
                                                             nullptr, with_children, true)
                                   ->p_rte);
    table_close(relation, NoLock);
    take_range_table(query, state);
    return query;
}

RangeTblEntry* subquery_entry(Query* query, const char* alias) {
    return addRangeTableEntryForSubquery(make_parsestate(nullptr), query, makeAlias(alias, NIL),
                                         false, true)
        ->p_rte;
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

#include "views/capture/bounds.h"

#include "views/access/trees.h"

extern "C" {
#include "catalog/pg_inherits.h"
#include "utils/partcache.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

// Conditions that are false for none of the table's rows.
List* constraints_of(Relation table) {
    if (table->rd_rel->relispartition)
        return RelationGetPartitionQual(table);
    List* all = NIL;
    const TupleConstr* constraints = RelationGetDescr(table)->constr;
    for (int i = 0; constraints != nullptr && i < constraints->num_check; i++) {
        const ConstrCheck& check = constraints->check[i];
        if (check.ccvalid)
            all =
                list_concat(all, make_ands_implicit(static_cast<Expr*>(stringToNode(check.ccbin))));
    }
    return all;
}

bool is_column(const void* node, AttrNumber number) {
    return IsA(node, Var) && static_cast<const Var*>(node)->varattno == number;
}

// The B-tree strategy, if the condition compares the column with a constant. Otherwise 0.
int strategy_of(Node* condition, AttrNumber column, const KeyType& type) {
    if (!is_opclause(condition) || !is_column(get_leftop(condition), column))
        return InvalidStrategy;
    const auto* comparison = castNode(OpExpr, condition);
    Node* value = get_rightop(comparison);
    if (value == nullptr || !IsA(value, Const) || castNode(Const, value)->constisnull ||
        exprType(value) != type.type || comparison->inputcollid != type.collation)
        return InvalidStrategy;
    return get_op_opfamily_strategy(
        comparison->opno, lookup_type_cache(type.type, TYPECACHE_BTREE_OPFAMILY)->btree_opf);
}

// Otherwise a bucket could have rows on both sides of the bound, and no span would cover it.
bool falls_between_buckets(const Branch& branch, Node* condition, int strategy) {
    if (strategy != BTLessStrategyNumber && strategy != BTGreaterEqualStrategyNumber)
        return false;
    auto* limit = castNode(Const, get_rightop(condition));
    auto* bucket = copyObject(castNode(FuncExpr, branch.bucket));
    lsecond(bucket->args) = limit;
    if (find_node(as_node(bucket->args),
                  [](Node* node, int) { return !IsA(node, List) && !IsA(node, Const); }))
        return false;
    const auto* start =
        castNode(Const, evaluate_expr(&bucket->xpr, limit->consttype, -1, InvalidOid));
    return !start->constisnull && start->constvalue == limit->constvalue;
}

}  // namespace

bool may_have_bounds(const Branch& branch) {
    return branch.with_children && IsA(branch.position, Var) &&
           (get_rel_relkind(branch.table) == RELKIND_PARTITIONED_TABLE ||
            has_subclass(branch.table));
}

Span* bounds_of(Relation leaf, const ViewQuery& view_query, int branch) {
    const Branch& source = view_query.branch(branch);
    if (branch >= list_length(view_query.branches) || !may_have_bounds(source))
        return nullptr;
    const KeyType& type = *view_query.position;
    const AttrNumber column =
        get_attnum(RelationGetRelid(leaf),
                   get_attname(source.table, castNode(Var, source.position)->varattno, false));

    Span span{{}, branch};
    bool is_never_null = TupleDescAttr(RelationGetDescr(leaf), column - 1)->attnotnull;
    for (Node* condition : each<Node>(constraints_of(leaf))) {
        if (IsA(condition, NullTest) && castNode(NullTest, condition)->nulltesttype == IS_NOT_NULL)
            is_never_null |= is_column(castNode(NullTest, condition)->arg, column);
        const int strategy = strategy_of(condition, column, type);
        if (strategy == InvalidStrategy)
            continue;
        const Value limit = value_of(castNode(Const, get_rightop(condition))->constvalue);
        if (source.bucket != nullptr && !falls_between_buckets(source, condition, strategy))
            continue;
        if (strategy >= BTEqualStrategyNumber)
            span.range.low = limit;
        if (strategy <= BTEqualStrategyNumber)
            span.range.high = limit;
        linitial(castNode(OpExpr, condition)->args) = copyObject(source.position);
        span.conditions = lappend(span.conditions, condition);
    }
    if (type.descending)
        std::swap(span.range.low, span.range.high);
    return is_never_null && !span.range.low.null && !span.range.high.null ? make<Span>(span)
                                                                          : nullptr;
}

}  // namespace rowmatch::views

#include "views/query/joins.h"

#include "views/access/compat.h"

extern "C" {
#include "rewrite/rewriteManip.h"
}

namespace rowmatch::views {
namespace {

// Returns whether the item is in that part of the join tree.
bool move_left(Query* query, Node* tree, int index) {
    check_stack_depth();
    if (IsA(tree, RangeTblRef))
        return castNode(RangeTblRef, tree)->rtindex == index;
    auto* join = castNode(JoinExpr, tree);
    if (move_left(query, join->larg, index))
        return true;
    if (!move_left(query, join->rarg, index))
        return false;
    std::swap(join->larg, join->rarg);
    if (join->jointype == JOIN_LEFT || join->jointype == JOIN_RIGHT)
        join->jointype = join->jointype == JOIN_LEFT ? JOIN_RIGHT : JOIN_LEFT;
    rt_fetch(join->rtindex, query->rtable)->jointype = join->jointype;
    return true;
}

Node* without_aliases(Query* query, Node* expression) {
    return flatten_join_alias_vars(nullptr, query, expression);
}

List* conjuncts(Node* condition) {
    if (condition == nullptr || !is_andclause(condition))
        return condition != nullptr ? list_make1(condition) : NIL;
    List* all = NIL;
    for (Node* part : each<Node>(castNode(BoolExpr, condition)->args))
        all = list_concat(all, conjuncts(part));
    return all;
}

struct FlatJoins {
    explicit FlatJoins(Query* owner) : query(owner) {
        for (Node* tree : each<Node>(query->jointree->fromlist))
            add(tree);
        conditions = list_concat(conditions, read(query->jointree->quals));
    }

    List* read(Node* condition) const { return conjuncts(without_aliases(query, condition)); }

    void add_item(Node* item, bool is_left, List* on) {
        items = lappend(items, make<JoinedItem>(JoinedItem{castNode(RangeTblRef, item)->rtindex,
                                                           is_left, on, NIL}));
    }

    void add(Node* tree) {
        check_stack_depth();
        if (IsA(tree, RangeTblRef)) {
            add_item(tree, false, NIL);
            return;
        }
        const auto* join = castNode(JoinExpr, tree);
        add(join->larg);
        if (join->jointype == JOIN_INNER) {
            add(join->rarg);
            conditions = list_concat(conditions, read(join->quals));
        } else if (join->jointype == JOIN_LEFT && IsA(join->rarg, RangeTblRef)) {
            add_item(join->rarg, true, read(join->quals));
        } else {
            is_complete = false;
        }
    }

    Query* query;
    List* items = NIL;
    List* conditions = NIL;  // of WHERE and the inner joins
    bool is_complete = true;
};

// The condition with the item on its left, if it equates that with the `known` items. Else null.
OpExpr* as_equality(Node* condition, int index, const Bitmapset* known) {
    if (!IsA(condition, OpExpr) || list_length(castNode(OpExpr, condition)->args) != 2 ||
        checkExprHasSubLink(condition))
        return nullptr;
    OpExpr* equality = copyObject(castNode(OpExpr, condition));
    if (get_mergejoin_opfamilies(equality->opno) == NIL || !op_strict(equality->opno))
        return nullptr;
    if (bms_is_member(index, items_read(get_rightop(equality)))) {
        equality->opno = get_commutator(equality->opno);
        equality->opfuncid = get_opcode(equality->opno);
        equality->args = list_make2(get_rightop(equality), get_leftop(equality));
    }
    const bool fits = OidIsValid(equality->opno) &&
                      bms_equal(items_read(get_leftop(equality)), bms_make_singleton(index)) &&
                      bms_is_subset(items_read(get_rightop(equality)), known);
    return fits ? equality : nullptr;
}

List* equalities_of(const List* conditions, int index, const Bitmapset* known) {
    List* equalities = NIL;
    for (Node* condition : each<Node>(conditions)) {
        if (OpExpr* equality = as_equality(condition, index, known))
            equalities = lappend(equalities, equality);
    }
    return equalities;
}

// Null if none of the items can be joined to the `known` ones.
JoinedItem* next_item(const FlatJoins& joins, const Bitmapset* known) {
    JoinedItem* next = nullptr;
    for (JoinedItem* item : each<JoinedItem>(joins.items)) {
        if (bms_is_member(item->index, known))
            continue;
        Bitmapset* read = bms_del_member(items_read(as_node(item->conditions)), item->index);
        if (item->is_left && !bms_is_subset(read, known))
            continue;
        item->equalities =
            equalities_of(item->is_left ? item->conditions : joins.conditions, item->index, known);
        if (bms_overlap(items_read(as_node(item->equalities)), known))
            return item;
        next = next != nullptr ? next : item;
    }
    return next;
}

// Gives the Vars of an expression of the joined query the range table of a subquery over one item.
Node* inside_subquery(Node* expression, int index) {
    expression = copyObject(expression);
    IncrementVarSublevelsUp(expression, 1, 0);
    find_node(as_node(list_make1(expression)), [&](Node* node, int depth) {
        auto* var = IsA(node, Var) ? castNode(Var, node) : nullptr;
        if (var != nullptr && static_cast<int>(var->varlevelsup) == depth + 1 &&
            var->varno == index)
            *var = *makeVar(1, var->varattno, var->vartype, var->vartypmod, var->varcollid, depth);
        return false;
    });
    return expression;
}

struct Replacement {
    const Query* query;
    const JoinedItem* item;
};

Node* column_as_subquery(Var* column, replace_rte_variables_context* context) {
    const auto& [query, item] = *static_cast<Replacement*>(context->callback_arg);
    Query* subquery = select_from(copyObject(rt_fetch(item->index, query->rtable)));
    copy_permissions(query, subquery);
    append_output(subquery, as_node(makeVar(1, column->varattno, column->vartype, column->vartypmod,
                                            column->varcollid, 0)));
    subquery->jointree->quals =
        inside_subquery(as_node(make_ands_explicit(item->conditions)), item->index);
    subquery->hasSubLinks = checkExprHasSubLink(subquery->jointree->quals);

    SubLink* link = makeNode(SubLink);
    link->subLinkType = EXPR_SUBLINK;
    link->subselect = as_node(subquery);
    link->location = -1;
    IncrementVarSublevelsUp(as_node(link), static_cast<int>(column->varlevelsup), 0);
    return as_node(link);
}

// The equalities of an inner join stay in WHERE, where they fail if there is no row to join.
void replace_joins(Query* query) {
    List* items = NIL;
    list_joined_items(query, &items);
    List* conditions = FlatJoins(query).conditions;
    Node* parts = as_node(list_make2(without_aliases(query, as_node(query->targetList)),
                                     conditions ? make_ands_explicit(conditions) : nullptr));
    for (int i = list_length(items) - 1; i >= 0; i--) {
        Replacement replacement{query, static_cast<JoinedItem*>(list_nth(items, i))};
        parts = replace_rte_variables(parts, replacement.item->index, 0, column_as_subquery,
                                      &replacement, &query->hasSubLinks);
    }
    for_each_var(parts, [](Var* var) {
        *var = *makeVar(1, var->varattno, var->vartype, var->vartypmod, var->varcollid,
                        var->varlevelsup);
    });
    query->jointree = select_from(input_of(query))->jointree;
    query->targetList = static_cast<List*>(linitial(castNode(List, parts)));
    query->jointree->quals = static_cast<Node*>(lsecond(castNode(List, parts)));
}

}  // namespace

void turn_joins_into_subqueries(Query* query) {
    check_stack_depth();
    if (query->setOperations != nullptr) {
        for (Query* operand : each<Query>(set_operands(query)))
            turn_joins_into_subqueries(operand);
        return;
    }
    RangeTblEntry* input = input_of(query);
    if (has_joins(query)) {
        replace_joins(query);
        query->rtable = list_make1(input);
    }
    if (input->rtekind == RTE_SUBQUERY)
        turn_joins_into_subqueries(input->subquery);
}

bool has_joins(const Query* query) {
    const List* from = query->jointree->fromlist;
    return list_length(from) > 1 || (from != NIL && IsA(linitial(from), JoinExpr));
}

void put_first(Query* query, int index) {
    List*& from = query->jointree->fromlist;
    for (int i = 0; i < list_length(from); i++) {
        auto* tree = static_cast<Node*>(list_nth(from, i));
        if (move_left(query, tree, index)) {
            from = lcons(tree, list_delete_nth_cell(from, i));
            return;
        }
    }
}

Bitmapset* items_read(Node* expression) {
    Bitmapset* items = nullptr;
    for_each_var(expression, [&](const Var* var) { items = bms_add_member(items, var->varno); });
    return items;
}

List* choose_input(Query* query, List* keys) {
    keys = castNode(List, without_aliases(query, as_node(keys)));
    for (Node* key : each<Node>(keys)) {
        if (int index = 0; bms_get_singleton_member(items_read(key), &index))
            put_first(query, index);
    }

    // A column that an inner join equates with one of the input's is as good as that.
    const Bitmapset* input = bms_make_singleton(only_input(query));
    const List* conditions = FlatJoins(query).conditions;
    List* result = NIL;
    for (Node* key : each<Node>(keys)) {
        const int index = IsA(key, Var) ? castNode(Var, key)->varno : 0;
        for (const OpExpr* equality : each<OpExpr>(equalities_of(conditions, index, input))) {
            Node* other = get_rightop(equality);
            if (equal(get_leftop(equality), key) && exprType(other) == exprType(key) &&
                exprCollation(other) == exprCollation(key))
                key = other;
        }
        result = lappend(result, key);
    }
    return bms_is_subset(items_read(as_node(result)), input) ? result : NIL;
}

bool list_joined_items(Query* query, List** items) {
    const FlatJoins joins(query);
    Bitmapset* known = bms_make_singleton(only_input(query));
    *items = NIL;
    while (JoinedItem* item = next_item(joins, known)) {
        if (!item->is_left)
            item->conditions = item->equalities;
        known = bms_add_member(known, item->index);
        *items = lappend(*items, item);
    }
    return joins.is_complete && list_length(*items) == list_length(joins.items) - 1;
}

}  // namespace rowmatch::views

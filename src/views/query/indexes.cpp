#include "views/query/indexes.h"

#include "views/access/objects.h"
#include "views/access/trees.h"
#include "views/query/time_buckets.h"

extern "C" {
#include "catalog/pg_am.h"
#include "optimizer/clauses.h"
#include "utils/ruleutils.h"
}

namespace rowmatch::views {
namespace {

Node* without_relabels(Node* node) {
    while (IsA(node, RelabelType) || IsA(node, CollateExpr))
        node = IsA(node, RelabelType) ? as_node(castNode(RelabelType, node)->arg)
                                      : as_node(castNode(CollateExpr, node)->arg);
    return node;
}

// A key that reads no column needs no place in an index.
List* varying(List* keys) {
    List* result = NIL;
    for (Node* key : each<Node>(keys)) {
        if (contain_var_clause(key))
            result = list_append_unique(result, key);
    }
    return result;
}

bool holds_key(Relation index, int column, Node* key) {
    if (index->rd_indcollation[column] != exprCollation(key))
        return false;
    key = without_relabels(eval_const_expressions(nullptr, key));
    const AttrNumber number = index->rd_index->indkey.values[column];
    if (number != InvalidAttrNumber)
        return IsA(key, Var) && castNode(Var, key)->varattno == number;

    int earlier = 0;
    for (int i = 0; i < column; i++)
        earlier += index->rd_index->indkey.values[i] == InvalidAttrNumber;
    auto* held = static_cast<Node*>(list_nth(RelationGetIndexExpressions(index), earlier));
    key = copyObject(key);
    fix_opfuncids(key);
    return equal(without_relabels(held), key);
}

bool is_indexable(Node* key) {
    return !contain_mutable_functions(key);
}

// An index must start with `keys`, in any order, and go on with `position` unless that is null.
struct Wanted {
    List* keys;
    Node* position;

    Wanted(List* partition_keys, Node* order_key)
        : keys(varying(partition_keys)),
          position(contain_var_clause(order_key) && !list_member(keys, order_key) ? order_key
                                                                                  : nullptr) {}
    int width() const { return list_length(keys) + static_cast<int>(position != nullptr); }
};

bool serves(Relation index, const Wanted& wanted) {
    const int count = list_length(wanted.keys);
    if (index->rd_rel->relam != BTREE_AM_OID || !index->rd_index->indisvalid ||
        IndexRelationGetNumberOfKeyAttributes(index) < wanted.width())
        return false;

    for (Node* key : each<Node>(wanted.keys)) {
        int column = 0;
        while (column < count && !holds_key(index, column, key))
            column++;
        if (column == count)
            return false;
    }
    return wanted.position == nullptr || holds_key(index, count, wanted.position);
}

char* index_element(Node* key, Oid table) {
    while (IsA(key, RelabelType))
        key = as_node(castNode(RelabelType, key)->arg);
    char* text =
        deparse_expression(key, deparse_context_for(get_rel_name(table), table), false, true);
    return IsA(key, Var) ? text : psprintf("(%s)", text);
}

bool find_index(const Branch& branch, const Wanted& wanted, bool partial_too = true) {
    bool found = false;
    Relation table = table_open(branch.table, AccessShareLock);
    ListCell* cell = nullptr;
    List* indexes = RelationGetIndexList(table);
    foreach (cell, indexes) {
        Relation index = index_open(lfirst_oid(cell), AccessShareLock);
        found = found ||
                (serves(index, wanted) && (partial_too || RelationGetIndexPredicate(index) == NIL));
        index_close(index, AccessShareLock);
    }
    table_close(table, NoLock);
    return found;
}

bool is_computed_from(Node* key, Node* position) {
    return !IsA(without_relabels(key), Var) &&
           list_difference(pull_var_clause(key, 0), pull_var_clause(position, 0)) == NIL;
}

template <class Test>
List* keys_where(const Branch& branch, Test test) {
    List* keys = NIL;
    for (Node* key : each<Node>(varying(branch.partition_keys))) {
        if (test(key))
            keys = lappend(keys, key);
    }
    return keys;
}

// Whether an index on `keys` and the position leads to a partition without passing all the others.
bool narrows_search(const Branch& branch, List* keys) {
    return keys != NIL || varying(branch.partition_keys) == NIL ||
           keys_where(branch, [&](Node* key) { return is_time_bucket(key, branch.position); });
}

}  // namespace

bool has_whole_index(const Branch& branch) {
    const Wanted wanted(branch.partition_keys, branch.position);
    return wanted.width() == 0 || find_index(branch, wanted);
}

bool has_index(const Branch& branch) {
    List* indexable = keys_where(branch, is_indexable);
    List* needed = keys_where(branch, [&](Node* key) {
        return is_indexable(key) && !is_computed_from(key, branch.position);
    });
    for (List* keys : {indexable, needed}) {
        if (narrows_search(branch, keys) && find_index(branch, {keys, branch.position}))
            return true;
    }
    return has_whole_index(branch);
}

bool has_leakproof_keys(const ViewQuery& view_query, const Branch& branch) {
    const auto compares_safely = [](const KeyType& type) {
        return get_func_leakproof(get_opcode(type.operator_for(BTEqualStrategyNumber)));
    };
    if (varying(branch.partition_keys) == NIL)
        return !contain_leaked_vars(branch.position) && compares_safely(*view_query.position);
    bool narrows = false;
    for (int i = 0; i < view_query.partition.count; i++) {
        auto* key = static_cast<Node*>(list_nth(branch.partition_keys, i));
        if (!contain_var_clause(key))
            continue;
        if (!compares_safely(view_query.partition[i]))
            return false;
        narrows |= !contain_leaked_vars(key);
    }
    return narrows;
}

bool keys_can_fail(const Branch& branch) {
    for (Node* key : each<Node>(varying(branch.partition_keys))) {
        if (!IsA(without_relabels(key), Var))
            return !find_index(branch, {branch.partition_keys, branch.position}, false);
    }
    return false;
}

char* index_statement(const ViewQuery& view_query, const Branch& branch) {
    Wanted wanted(keys_where(branch, is_indexable), branch.position);
    if (wanted.position != nullptr && !is_indexable(wanted.position))
        wanted.position = nullptr;
    if (has_index(branch) || wanted.width() == 0 || !narrows_search(branch, wanted.keys) ||
        find_index(branch, wanted))
        return nullptr;

    StringInfoData elements;
    initStringInfo(&elements);
    List* keys = wanted.position ? lappend(wanted.keys, wanted.position) : wanted.keys;
    for (Node* key : each<Node>(keys))
        appendStringInfo(&elements, "%s%s", elements.len > 0 ? ", " : "",
                         index_element(key, branch.table));

    const KeyType& position = *view_query.position;
    if (equal(llast(keys), branch.position)) {
        if (position.descending)
            appendStringInfoString(&elements, " DESC");
        if (position.nulls_first != position.descending)
            appendStringInfoString(&elements,
                                   position.nulls_first ? " NULLS FIRST" : " NULLS LAST");
    }
    return psprintf("CREATE INDEX ON %s (%s);", qualified_name(branch.table), elements.data);
}

}  // namespace rowmatch::views

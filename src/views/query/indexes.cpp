#include "views/query/indexes.h"

#include "views/access/objects.h"
#include "views/access/trees.h"

extern "C" {
#include "catalog/pg_am.h"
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

bool serves(Relation index, const Branch& branch) {
    List* keys = varying(branch.partition_keys);
    const int count = list_length(keys);
    const bool positioned =
        contain_var_clause(branch.position) && !list_member(keys, branch.position);
    if (index->rd_rel->relam != BTREE_AM_OID || !index->rd_index->indisvalid ||
        IndexRelationGetNumberOfKeyAttributes(index) < count + positioned)
        return false;

    for (Node* key : each<Node>(keys)) {
        int column = 0;
        while (column < count && !holds_key(index, column, key))
            column++;
        if (column == count)
            return false;
    }
    return !positioned || holds_key(index, count, branch.position);
}

char* index_element(Node* key, Oid table) {
    while (IsA(key, RelabelType))
        key = as_node(castNode(RelabelType, key)->arg);
    char* text =
        deparse_expression(key, deparse_context_for(get_rel_name(table), table), false, true);
    return IsA(key, Var) ? text : psprintf("(%s)", text);
}

bool find_index(const Branch& branch, bool partial_too) {
    bool found = false;
    Relation table = table_open(branch.table, AccessShareLock);
    ListCell* cell = nullptr;
    List* indexes = RelationGetIndexList(table);
    foreach (cell, indexes) {
        Relation index = index_open(lfirst_oid(cell), AccessShareLock);
        found = found ||
                (serves(index, branch) && (partial_too || RelationGetIndexPredicate(index) == NIL));
        index_close(index, AccessShareLock);
    }
    table_close(table, NoLock);
    return found;
}

}  // namespace

bool has_index(const Branch& branch) {
    return varying(lappend(list_copy(branch.partition_keys), branch.position)) == NIL ||
           find_index(branch, true);
}

bool keys_can_fail(const Branch& branch) {
    for (Node* key : each<Node>(varying(branch.partition_keys))) {
        if (!IsA(without_relabels(key), Var))
            return !find_index(branch, false);
    }
    return false;
}

char* index_statement(const ViewQuery& view_query, const Branch& branch) {
    StringInfoData elements;
    initStringInfo(&elements);
    List* keys = varying(lappend(list_copy(branch.partition_keys), branch.position));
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

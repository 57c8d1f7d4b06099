// Small tools for analysed queries.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "nodes/parsenodes.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
}

namespace rowmatch::views {

// Calls `visit(node, depth)` for each expression node, Query and RangeTblEntry at or under `root`,
// until it returns true. `depth` counts the queries entered, not `root`.
template <class Visit>
bool find_node(Node* root, Visit visit) {
    struct Walk {
        Visit& visit;
        Node* root;
        int depth;

        static bool step(Node* node, void* context) {
            auto* walk = static_cast<Walk*>(context);
            if (node == nullptr)
                return false;
            if (walk->visit(node, walk->depth))
                return true;
            if (IsA(node, RangeTblEntry))
                return false;
            if (!IsA(node, Query))
                return expression_tree_walker(node, step, context);
            const int depth = walk->depth;
            walk->depth += node != walk->root;
            const bool found =
                query_tree_walker(castNode(Query, node), step, context, QTW_EXAMINE_RTES_BEFORE);
            walk->depth = depth;
            return found;
        }
    };
    Walk walk{visit, root, 0};
    return Walk::step(root, &walk);
}

// The oids of the relations that the query names, each once.
List* relations_in(const Query* query);

Const* int4_const(int32 value);
Const* int8_const(int64 value);

// The _matched call, if `query` is a lowered clause (docs/lowering.md).
WindowFunc* clause_marker(const Query* query);

WindowClause* window_of(const Query* clause);
Node* key_expression(const Query* clause, SortGroupClause* key);

// The range table index of the leftmost item in FROM, or 0. In a ViewQuery any others are lookups.
int only_input(const Query* query);
RangeTblEntry* input_of(const Query* query);

// Calls `visit` with each Var at or under `root` that reads the FROM of the query that `root` is
// in.
template <class Visit>
void for_each_var(Node* root, Visit visit) {
    find_node(as_node(list_make1(root)), [&](Node* node, int depth) {
        if (IsA(node, Var) && static_cast<int>(castNode(Var, node)->varlevelsup) == depth)
            visit(castNode(Var, node));
        return false;
    });
}

// Rewrites expressions over a subquery's outputs in terms of its FROM. They must have no sublink.
List* substitute_outputs(const List* expressions, const Query* subquery);

// Adds an output after those that are not junk.
TargetEntry* append_output(Query* query, Node* value);

// Sorts or groups by one of the query's outputs, in its type's default order.
SortGroupClause* default_key(Query* query, TargetEntry* output);

// A SELECT of nothing from that entry or, if it is null, from nothing.
Query* select_from(RangeTblEntry* entry);
Query* select_from_table(Oid table, bool with_children);
RangeTblEntry* subquery_entry(Query* query, const char* alias);

// The queries that a set operation combines, from left to right.
List* set_operands(const Query* query);

// Turns references to non-recursive WITH queries into subqueries.
void inline_with_queries(Query* query);

}  // namespace rowmatch::views

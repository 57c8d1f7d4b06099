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

// The _matched call, if `query` is a lowered clause (docs/lowering.md).
WindowFunc* clause_marker(const Query* query);

WindowClause* window_of(const Query* clause);
Node* key_expression(const Query* clause, SortGroupClause* key);

// The range table index of the only item in FROM, or 0.
int only_input(const Query* query);

// The queries that a set operation combines, from left to right.
List* set_operands(const Query* query);

// Turns references to non-recursive WITH queries into subqueries.
void inline_with_queries(Query* query);

}  // namespace rowmatch::views

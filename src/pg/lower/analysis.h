// The state that the parser's hooks share while one text is analysed. Server code.
#pragma once

#include "core/syntax/statement.h"
#include "pg/lower/lower.h"

namespace rowmatch {

struct Arguments;
struct ExpressionScope;

// Each ParseState inherits a pointer to this from its parent.
struct Analysis {
    const Statement* statement;
    List* trees;  // a RawStmt for each clause, and one for the rest
    Arguments* arguments;
    ExpressionScope* scope;  // inside MEASURES, DEFINE or WITHIN, subqueries included; else null
};

inline Analysis& analysis_of(ParseState* pstate) {
    return *static_cast<Analysis*>(pstate->p_ref_hook_state);
}

// Whether `raw` is a column reference that the rewriter made up.
bool is_placeholder(const Analysis& analysis, Node* raw);

// The index of the clause whose placeholder `raw` is a column reference of, or -1.
int placeholder_of(const Analysis& analysis, Node* raw);

// The name that an item of a raw select list has or would be given.
char* name_of_item(const ResTarget* item);

inline SelectStmt* tree_at(const Analysis& analysis, int index) {
    return castNode(SelectStmt, list_nth_node(RawStmt, analysis.trees, index)->stmt);
}

template <class T>
Node* as_node(T* node) {
    return reinterpret_cast<Node*>(node);
}

template <class T>
Expr* as_expr(T* node) {
    return reinterpret_cast<Expr*>(node);
}

}  // namespace rowmatch

#include "pg/lower/pattern_calls.h"

#include "pg/lower/expression.h"
#include "pg/lower/nodes.h"

extern "C" {
#include "nodes/makefuncs.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "utils/formatting.h"
}

namespace rowmatch {
namespace {

struct Spelling {
    const char* name;
    PatternCall kind;
    int min_arguments;
    int max_arguments;
};

constexpr Spelling spellings[] = {
    {"prev", PatternCall::prev, 1, 2},
    {"next", PatternCall::next, 1, 2},
    {"first", PatternCall::first, 1, 2},
    {"last", PatternCall::last, 1, 2},
    {"classifier", PatternCall::classifier, 0, 0},
    {"match_number", PatternCall::match_number, 0, 0},
    // Snowflake's
    {"lag", PatternCall::prev, 1, 3},
    {"lead", PatternCall::next, 1, 3},
    {"first_value", PatternCall::first, 1, 1},
    {"last_value", PatternCall::last, 1, 1},
    {"match_sequence_number", PatternCall::row_count, 0, 0},
    {"row_number", PatternCall::row_count, 0, 0},
    // BigQuery's and Flink's
    {"match_row_number", PatternCall::row_number, 0, 0},
    {"match_rowtime", PatternCall::row_time, 0, 1},
};

bool is_named(const FuncCall* call, const char* name) {
    return list_length(call->funcname) == 1 && strcmp(strVal(linitial(call->funcname)), name) == 0;
}

const Spelling* spelling_of(const FuncCall* call) {
    for (const Spelling& spelling : spellings) {
        if (is_named(call, spelling.name))
            return &spelling;
    }
    return nullptr;
}

void check_form(ParseState* pstate, const FuncCall* call, const Spelling& spelling) {
    const int count = list_length(call->args);
    bool plain = !call->agg_star && !call->agg_distinct && call->agg_order == NIL &&
                 call->agg_filter == nullptr && !call->func_variadic;
    ListCell* cell;
    foreach (cell, call->args)
        plain = plain && !IsA(lfirst(cell), NamedArgExpr);
    if (plain && count >= spelling.min_arguments && count <= spelling.max_arguments)
        return;

    const char* const forms[] = {"()", "(value)", "(value [, offset])",
                                 "(value [, offset [, default]])"};
    const char* form = spelling.kind == PatternCall::classifier ? "([variable])"
                       : spelling.kind == PatternCall::row_time ? "([value])"
                                                                : forms[spelling.max_arguments];
    ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid call of %s", name_of(call)),
            errdetail("The form is %s%s.", name_of(call), form),
            errhint("To call a function of the same name, qualify it with its schema."),
            parser_errposition(pstate, call->location));
}

// A raw tree has no mutator, so the node is overwritten where its parent points.
template <class T>
void overwrite(FuncCall* call, const T* replacement) {
    static_assert(sizeof(T) <= sizeof(FuncCall));
    memcpy(static_cast<void*>(call), replacement, sizeof(T));
}

void disguise(FuncCall* call) {
    FuncCall* original = makeNode(FuncCall);
    *original = *call;
    ColumnRef* reference = makeNode(ColumnRef);
    reference->fields = list_make1(original);
    reference->location = call->location;
    overwrite(call, reference);
}

// LAG(x, n, d) is CASE WHEN LAG(x IS NULL, n) IS NULL THEN d ELSE LAG(x, n) END.
void expand_default(FuncCall* call) {
    FuncCall* value = makeNode(FuncCall);
    *value = *call;
    value->args = list_make2(linitial(call->args), lsecond(call->args));
    FuncCall* probe = copyObject(value);
    FuncCall* inner = disguised_call(static_cast<Node*>(linitial(probe->args)));
    const bool compound = inner != nullptr && inner->args != NIL;
    void*& operand = linitial(compound ? inner->args : probe->args);
    operand = make_null_test(static_cast<Node*>(operand));
    disguise(value);
    disguise(probe);

    CaseWhen* no_row = makeNode(CaseWhen);
    no_row->expr = as_expr(make_null_test(as_node(probe)));
    no_row->result = static_cast<Expr*>(lthird(call->args));
    no_row->location = -1;
    CaseExpr* choice = makeNode(CaseExpr);
    choice->args = list_make1(no_row);
    choice->defresult = as_expr(value);
    choice->location = call->location;
    overwrite(call, choice);
}

// MATCH_ROWTIME() is LAST of the first ORDER BY key.
void expand_row_time(ParseState* pstate, FuncCall* call) {
    const List* keys = analysis_of(pstate).scope->order_keys;
    if (call->args == NIL && keys == NIL)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("MATCH_ROWTIME requires ORDER BY"),
                parser_errposition(pstate, call->location));
    if (call->args == NIL)
        call->args = list_make1(copyObject(linitial_node(SortBy, keys)->node));
    call->funcname = list_make1(makeString(pstrdup("last")));
    disguise(call);
}

bool is_quoted(const ParseState* pstate, const FuncCall* call) {
    return call->location >= 0 && pstate->p_sourcetext[call->location] == '"';
}

void rewrite_call(ParseState* pstate, FuncCall* call) {
    if (call->over != nullptr || is_quoted(pstate, call))
        return;
    const Spelling* spelling = spelling_of(call);
    if (spelling != nullptr)
        check_form(pstate, call, *spelling);
    // Trino takes count() for count(*).
    if ((spelling != nullptr && spelling->kind == PatternCall::row_count) ||
        (is_named(call, "count") && call->args == NIL)) {
        call->funcname = SystemFuncName(pstrdup("count"));
        call->agg_star = true;
    } else if (spelling != nullptr && spelling->kind == PatternCall::row_time) {
        expand_row_time(pstate, call);
    } else if (spelling != nullptr && list_length(call->args) == 3) {
        expand_default(call);
    } else if (spelling != nullptr) {
        disguise(call);
    }
}

struct Walk {
    ParseState* pstate;
    List* ordered_calls;
};

bool disguise_walker(Node* node, void* context) {
    auto& walk = *static_cast<Walk*>(context);
    if (node == nullptr || IsA(node, SelectStmt))
        return false;
    raw_expression_tree_walker(node, disguise_walker, context);
    if (IsA(node, FuncCall)) {
        FuncCall* call = castNode(FuncCall, node);
        if (call->agg_order != NIL)
            walk.ordered_calls = lappend(walk.ordered_calls, call);
        rewrite_call(walk.pstate, call);
    }
    return false;
}

}  // namespace

List* disguise_pattern_calls(ParseState* pstate, Node* raw) {
    Walk walk{pstate, NIL};
    disguise_walker(raw, &walk);
    return walk.ordered_calls;
}

FuncCall* disguised_call(Node* raw) {
    if (!IsA(raw, ColumnRef))
        return nullptr;
    void* field = linitial(castNode(ColumnRef, raw)->fields);
    return IsA(field, FuncCall) ? castNode(FuncCall, field) : nullptr;
}

Node* call_without_parentheses(ParseState* pstate, const ColumnRef* reference) {
    FuncCall* call =
        makeFuncCall(reference->fields, NIL, COERCE_EXPLICIT_CALL, reference->location);
    const Spelling* spelling = spelling_of(call);
    if (spelling == nullptr || spelling->max_arguments > 0 || is_quoted(pstate, call) ||
        colNameToVar(pstate, spelling->name, false, reference->location) != nullptr)
        return nullptr;
    rewrite_call(pstate, call);
    return as_node(call);
}

PatternCall kind_of(const FuncCall* call) {
    return call == nullptr ? PatternCall::none : spelling_of(call)->kind;
}

const char* name_of(const FuncCall* call) {
    const char* name = strVal(linitial(call->funcname));
    return asc_toupper(name, strlen(name));
}

}  // namespace rowmatch

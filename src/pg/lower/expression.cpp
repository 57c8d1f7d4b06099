// The server analyses each expression as if it stood in a select list over the input. The column
// hook gives it a plain Var for A.x, and a finished _navigate for FIRST, LAST, PREV and NEXT.
// Only then is it known which calls are aggregates, so a second pass wraps those, and the columns
// that no navigation or aggregate has claimed.
//
// A Var, an Aggref or a _classifier keeps the location of the text that it came from. That finds
// its annotation, and so its pattern variable and any RUNNING or FINAL.
#include "pg/lower/expression.h"

#include "pg/lower/marker_calls.h"
#include "pg/lower/pattern_calls.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "parser/parse_expr.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {
namespace {

const char* variable_at(const ExpressionScope& scope, int location) {
    const Annotation* annotation = scope.clause->annotation_at(location);
    if (annotation == nullptr)
        return all_rows;
    const bool is_row = bms_is_member(location, scope.whole_rows);
    return (is_row ? annotation->row_of : annotation->variable).c_str();
}

// For CLASSIFIER and MATCH_ROW_NUMBER, which belong to a row as a column does.
bool is_row_marker(Node* node) {
    return marker_of(node) == Marker::classifier || marker_of(node) == Marker::row_number;
}

// Whether the call at `location` follows FINAL.
bool apply_semantics(ExpressionScope& scope, int location) {
    const Annotation* annotation = scope.clause->annotation_at(location);
    if (annotation == nullptr)
        return false;
    const bool final = annotation->semantics == Semantics::final;
    if (final && !scope.allows_final)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("cannot use FINAL in %s", scope.part),
                errdetail("A condition sees only the rows that have been matched so far."),
                parser_errposition(scope.pstate, location));
    scope.applied = bms_add_member(scope.applied,
                                   static_cast<int>(annotation - scope.clause->annotations.data()));
    return final;
}

bool is_input_column(Node* node) {
    return IsA(node, Var) && castNode(Var, node)->varlevelsup == 0;
}

// Finds the one variable whose rows a navigation or an aggregate reads.
struct VariableSearch {
    const ExpressionScope* scope;
    const char* inside;
    const char* variable;     // null until one is found
    bool unqualified_agrees;  // with any variable, as it does in ORDER BY and FILTER
};

void note_variable(VariableSearch& search, const char* variable, int location) {
    if (search.variable != nullptr && strcmp(search.variable, variable) != 0) {
        const bool both_named = search.variable[0] != '\0' && variable[0] != '\0';
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
                errmsg("all columns inside %s must have the same pattern variable", search.inside),
                both_named
                    ? errdetail("Both \"%s\" and \"%s\" are used.", search.variable, variable)
                    : errdetail("Some columns are qualified with \"%s%s\" and some are not.",
                                search.variable, variable),
                parser_errposition(search.scope->pstate, location));
    }
    search.variable = variable;
}

const char* navigation_name(Node* marker) {
    const Const* how = linitial_node(Const, castNode(FuncExpr, marker)->args);
    const char* words = TextDatumGetCString(how->constvalue);
    if (strstr(words, "prev") != nullptr)
        return "PREV";
    if (strstr(words, "next") != nullptr)
        return "NEXT";
    return strstr(words, "first") != nullptr ? "FIRST" : "LAST";
}

bool variable_walker(Node* node, void* context) {
    auto& search = *static_cast<VariableSearch*>(context);
    if (node == nullptr)
        return false;
    const Marker marker = marker_of(node);
    if (marker == Marker::navigate || IsA(node, Aggref))
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
                errmsg("%s cannot be nested inside %s",
                       IsA(node, Aggref) ? "an aggregate" : navigation_name(node), search.inside),
                errhint("The only nesting allowed is FIRST or LAST as the whole first argument of "
                        "PREV or NEXT."),
                parser_errposition(search.scope->pstate, exprLocation(node)));
    if (is_row_marker(node) || is_input_column(node)) {
        const char* variable = variable_at(*search.scope, exprLocation(node));
        if (variable[0] != '\0' || !(is_row_marker(node) || search.unqualified_agrees))
            note_variable(search, variable, exprLocation(node));
    }
    return expression_tree_walker(node, variable_walker, context);
}

// Leaves in `found` the first node whose value depends on the match.
bool match_walker(Node* node, void* found) {
    if (node == nullptr)
        return false;
    if (is_input_column(node) || IsA(node, Aggref) || marker_of(node) != Marker::none) {
        *static_cast<Node**>(found) = node;
        return true;
    }
    return expression_tree_walker(node, match_walker, found);
}

void check_reads_no_row(const ExpressionScope& scope, Node* value, const char* what) {
    Node* found = nullptr;
    if (match_walker(value, static_cast<void*>(&found)))
        ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
                errmsg("%s must not depend on the rows being matched", what),
                errhint("Use a constant or a parameter."),
                parser_errposition(scope.pstate, exprLocation(found)));
}

[[noreturn]] void raise_correlated(const ExpressionScope& scope, int location) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("a subquery in %s cannot be correlated with the rows being matched", scope.part),
            errhint("Compute the value as a column of the input, or call a function."),
            parser_errposition(scope.pstate, location));
}

bool forbidden_walker(Node* node, void* context) {
    const auto& scope = *static_cast<ExpressionScope*>(context);
    if (node == nullptr)
        return false;
    if (IsA(node, Query) && contain_vars_of_level(node, 1))
        raise_correlated(scope, locate_var_of_level(node, 1));
    if (IsA(node, GroupingFunc))
        ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
                errmsg("grouping operations are not allowed in %s", scope.part),
                parser_errposition(scope.pstate, exprLocation(node)));
    if (IsA(node, Aggref) && castNode(Aggref, node)->agglevelsup > 0)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("an aggregate in %s cannot read only columns of an outer query", scope.part),
                parser_errposition(scope.pstate, exprLocation(node)));
    return expression_tree_walker(node, forbidden_walker, context);
}

Node* analyze(ExpressionScope& scope, Node* raw) {
    scope.ordered_calls =
        list_concat(scope.ordered_calls, disguise_pattern_calls(scope.pstate, raw));
    Node* value = transformExpr(scope.pstate, raw, EXPR_KIND_SELECT_TARGET);
    check_scalar(scope.pstate, value, scope.part);
    forbidden_walker(value, &scope);
    return value;
}

Node* offset_of(ExpressionScope& scope, const FuncCall* call, int64 otherwise) {
    if (list_length(call->args) < 2)
        return make_bigint(otherwise);
    return lower_count(scope, static_cast<Node*>(lsecond(call->args)),
                       psprintf("offset of %s", name_of(call)));
}

bool is_logical(const FuncCall* call) {
    return kind_of(call) == PatternCall::first || kind_of(call) == PatternCall::last;
}

Node* lower_navigation(ExpressionScope& scope, const FuncCall* outer) {
    const FuncCall* call = outer;
    const char* direction = "";
    Node* physical = make_bigint(0);
    if (!is_logical(call)) {
        direction = kind_of(call) == PatternCall::prev ? "prev " : "next ";
        physical = offset_of(scope, call, 1);
        const FuncCall* inner = disguised_call(static_cast<Node*>(linitial(call->args)));
        if (is_logical(inner))
            call = inner;
    }
    const bool final = is_logical(call) && apply_semantics(scope, call->location);
    Node* logical = is_logical(call) ? offset_of(scope, call, 0) : make_bigint(0);
    const char* how = psprintf("%s%s%s", direction, final ? "final " : "",
                               kind_of(call) == PatternCall::first ? "first" : "last");

    Node* value = transformExpr(scope.pstate, static_cast<Node*>(linitial(call->args)),
                                EXPR_KIND_SELECT_TARGET);
    VariableSearch search{&scope, name_of(call), nullptr, false};
    variable_walker(value, &search);
    return make_navigation(how, search.variable != nullptr ? search.variable : all_rows, logical,
                           physical, resolve_unknown(scope.pstate, value), outer->location);
}

Node* lower_call(ExpressionScope& scope, const FuncCall* call) {
    if (kind_of(call) == PatternCall::classifier)
        return make_marker(Marker::classifier, TEXTOID, NIL, call->location);
    if (kind_of(call) == PatternCall::row_number)
        return make_marker(Marker::row_number, INT8OID, NIL, call->location);
    if (kind_of(call) != PatternCall::match_number)
        return lower_navigation(scope, call);
    if (scope.clause->spec.frame)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot use MATCH_NUMBER in a window"),
                errhint("Use MATCH_RECOGNIZE, or count the matches in a query around this one."),
                parser_errposition(scope.pstate, call->location));
    return make_marker(Marker::match_number, INT8OID, NIL, call->location);
}

// Analysis takes the B.x of array_agg(A.x ORDER BY B.x) for the argument, so only the raw call has
// it.
bool raw_variable_walker(Node* node, void* context) {
    auto& search = *static_cast<VariableSearch*>(context);
    if (node == nullptr || IsA(node, SelectStmt) || IsA(node, Query))
        return false;
    if (IsA(node, ColumnRef)) {
        const char* variable = variable_at(*search.scope, exprLocation(node));
        if (variable[0] != '\0')
            note_variable(search, variable, exprLocation(node));
    }
    return raw_expression_tree_walker(node, raw_variable_walker, context);
}

const char* variable_of_aggregate(const ExpressionScope& scope, Aggref* aggregate) {
    const char* starred = variable_at(scope, aggregate->location);
    VariableSearch search{&scope, "an aggregate", starred[0] != '\0' ? starred : nullptr, false};
    ListCell* cell;
    foreach (cell, aggregate->args) {
        TargetEntry* argument = lfirst_node(TargetEntry, cell);
        search.unqualified_agrees = argument->resjunk;
        variable_walker(as_node(argument), &search);
    }
    search.unqualified_agrees = true;
    variable_walker(as_node(aggregate->aggfilter), &search);
    foreach (cell, scope.ordered_calls) {
        const FuncCall* call = lfirst_node(FuncCall, cell);
        if (call->location == aggregate->location)
            raw_variable_walker(as_node(call->agg_order), &search);
    }
    return search.variable != nullptr ? search.variable : all_rows;
}

Node* lower_aggregate(ExpressionScope& scope, Node* call) {
    Aggref* aggregate = castNode(Aggref, unwrap_call(call));
    check_reads_no_row(scope, as_node(aggregate->aggdirectargs),
                       "direct argument of an ordered-set aggregate");
    const char* how = apply_semantics(scope, aggregate->location) ? "final" : "running";
    const char* variable = variable_of_aggregate(scope, aggregate);
    assign_expr_collations(scope.pstate, call);
    scope.pstate->p_hasSubLinks = true;
    return make_aggregate(how, variable, call);
}

// The server knows the fields of an anonymous record only while it is a column, and could not print
// one of a navigation's result.
Node* without_record_fields(Node* node) {
    while (IsA(node, FieldSelect) &&
           exprType(as_node(castNode(FieldSelect, node)->arg)) == RECORDOID)
        node = as_node(castNode(FieldSelect, node)->arg);
    return node;
}

Node* mark_mutator(Node* node, void* context) {
    auto& scope = *static_cast<ExpressionScope*>(context);
    if (node == nullptr || marker_of(node) == Marker::navigate)
        return node;
    if (IsA(unwrap_call(node), Aggref))
        return lower_aggregate(scope, node);
    if (is_input_column(without_record_fields(node)) || is_row_marker(node))
        return make_navigation("last", variable_at(scope, exprLocation(node)), make_bigint(0),
                               make_bigint(0), node, exprLocation(node));
    return expression_tree_mutator(node, mark_mutator, context);
}

Node* whole_input_row(ParseState* pstate, int location) {
    if (pstate->p_namespace == NIL)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
                errmsg("cannot refer to the whole row of a SELECT without FROM"),
                parser_errposition(pstate, location));
    const auto* input = static_cast<ParseNamespaceItem*>(llast(pstate->p_namespace));
    // A view's definition could not name the row.
    if ((input->p_rte->rtekind == RTE_JOIN && input->p_rte->alias == nullptr) ||
        list_length(pstate->p_joinlist) > 1)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot refer to the whole row of a join that has no alias"),
                errhint("Put an alias before MATCH_RECOGNIZE."),
                parser_errposition(pstate, location));
    Var* row = makeWholeRowVar(input->p_rte, input->p_rtindex, 0, true);
    row->location = location;
    markVarForSelectPriv(pstate, row);
    return as_node(row);
}

// `names` is a column of the input, and then any fields of it.
Node* resolve_input_column(ParseState* pstate, List* names, int location) {
    if (IsA(linitial(names), A_Star))
        return whole_input_row(pstate, location);
    const char* name = strVal(linitial(names));
    Node* column = colNameToVar(pstate, name, true, location);
    if (column == nullptr)
        errorMissingColumn(pstate, nullptr, name, location);
    if (list_length(names) == 1)
        return column;

    ColumnRef* reference = makeNode(ColumnRef);
    reference->fields = list_make1(linitial(names));
    reference->location = location;
    A_Indirection* fields = makeNode(A_Indirection);
    fields->arg = as_node(reference);
    fields->indirection = list_copy_tail(names, 1);
    return transformExpr(pstate, as_node(fields), pstate->p_expr_kind);
}

// The x of x.y, where x is no pattern variable.
Node* resolve_other_qualifier(ParseState* pstate, ColumnRef* reference) {
    const char* qualifier = strVal(linitial(reference->fields));
    int levels_up = 0;
    if (refnameNamespaceItem(pstate, nullptr, qualifier, reference->location, &levels_up) !=
        nullptr)
        return nullptr;
    Node* column = colNameToVar(pstate, qualifier, true, reference->location);
    if (column != nullptr && type_is_rowtype(exprType(column)))
        return resolve_input_column(pstate, reference->fields, reference->location);
    if (list_length(reference->fields) > 2)
        return nullptr;
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
            errmsg("pattern variable \"%s\" does not appear in PATTERN", qualifier),
            pstate->p_sourcetext[reference->location] == '"'
                ? errhint("Unquoted pattern variables fold to upper case.")
                : 0,
            parser_errposition(pstate, reference->location));
}

// A lone word that names no column is a call without its parentheses, or a variable's whole row.
Node* resolve_word(ExpressionScope& scope, ColumnRef* reference) {
    ParseState* pstate = scope.pstate;
    if (Node* call = call_without_parentheses(pstate, reference))
        return transformExpr(pstate, call, pstate->p_expr_kind);
    const Annotation* annotation = scope.clause->annotation_at(reference->location);
    if (annotation == nullptr || annotation->row_of.empty())
        return nullptr;
    const char* name = strVal(linitial(reference->fields));
    int levels_up = 0;
    if (colNameToVar(pstate, name, false, reference->location) != nullptr ||
        refnameNamespaceItem(pstate, nullptr, name, reference->location, &levels_up) != nullptr)
        return nullptr;
    scope.whole_rows = bms_add_member(scope.whole_rows, reference->location);
    return whole_input_row(pstate, reference->location);
}

// In a subquery, a table of its own hides a pattern variable of the same name.
void check_not_variable(const ExpressionScope& scope, ParseState* pstate, ColumnRef* reference) {
    int levels_up = 0;
    const bool found = refnameNamespaceItem(pstate, nullptr, strVal(linitial(reference->fields)),
                                            reference->location, &levels_up) != nullptr;
    int depth = 0;
    for (; pstate != scope.pstate; pstate = pstate->parentParseState)
        depth++;
    if (!found || levels_up >= depth)
        raise_correlated(scope, reference->location);
}

}  // namespace

Node* resolve_in_expression(ExpressionScope& scope, ParseState* pstate, ColumnRef* reference) {
    if (const FuncCall* call = disguised_call(as_node(reference)))
        return lower_call(scope, call);
    if (list_length(reference->fields) == 1)
        return pstate == scope.pstate ? resolve_word(scope, reference) : nullptr;
    const bool qualified = variable_at(scope, reference->location)[0] != '\0';
    if (pstate != scope.pstate) {
        if (qualified)
            check_not_variable(scope, pstate, reference);
        return nullptr;
    }
    if (!qualified)
        return resolve_other_qualifier(pstate, reference);
    return resolve_input_column(pstate, list_copy_tail(reference->fields, 1), reference->location);
}

Node* lower_measure(ExpressionScope& scope, Node* raw) {
    scope.enter("MEASURES", true);
    if (IsA(raw, ColumnRef) && IsA(llast(castNode(ColumnRef, raw)->fields), A_Star))
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("cannot use \"*\" as a measure"),
                errhint("Name each column, or use ALL ROWS PER MATCH."),
                parser_errposition(scope.pstate, exprLocation(raw)));
    return mark_mutator(resolve_unknown(scope.pstate, analyze(scope, raw)), &scope);
}

Node* lower_condition(ExpressionScope& scope, Node* raw) {
    return mark_mutator(coerce_to_boolean(scope.pstate, analyze(scope, raw), scope.part), &scope);
}

Node* lower_constant(ExpressionScope& scope, Node* raw, const char* what) {
    Node* value = analyze(scope, raw);
    check_reads_no_row(scope, value, what);
    if (IsA(value, Const) && castNode(Const, value)->constisnull)
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s must not be null", what),
                parser_errposition(scope.pstate, exprLocation(value)));
    return value;
}

Node* lower_count(ExpressionScope& scope, Node* raw, const char* what) {
    Node* value = lower_constant(scope, raw, what);
    const int location = exprLocation(value);
    Node* count = coerce_to_target_type(scope.pstate, value, exprType(value), INT8OID, -1,
                                        COERCION_IMPLICIT, COERCE_IMPLICIT_CAST, -1);
    if (count == nullptr)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("%s must be an integer, not type %s", what, format_type_be(exprType(value))),
                parser_errposition(scope.pstate, location));
    if (IsA(value, Const))
        count = eval_const_expressions(nullptr, count);
    if (IsA(count, Const) && DatumGetInt64(castNode(Const, count)->constvalue) < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("%s must not be negative", what),
                parser_errposition(scope.pstate, location));
    return count;
}

void check_semantics_applied(const ExpressionScope& scope) {
    int index = 0;
    for (const Annotation& annotation : scope.clause->annotations) {
        if (annotation.semantics != Semantics::unspecified && !bms_is_member(index, scope.applied))
            ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
                    errmsg("%s can only be applied to FIRST, LAST or an aggregate",
                           annotation.semantics == Semantics::final ? "FINAL" : "RUNNING"),
                    errhint("Move it inside, as in round(FINAL avg(x)) or PREV(FINAL LAST(x))."),
                    parser_errposition(scope.pstate, annotation.offset));
        index++;
    }
}

void check_scalar(ParseState* pstate, Node* value, const char* part) {
    if (pstate->p_hasWindowFuncs)
        ereport(ERROR, errcode(ERRCODE_WINDOWING_ERROR),
                errmsg("window functions are not allowed in %s", part),
                errhint("Compute the value as a column of the input."),
                parser_errposition(pstate, locate_windowfunc(value)));
    if (pstate->p_hasTargetSRFs)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("set-returning functions are not allowed in %s", part),
                parser_errposition(pstate, exprLocation(pstate->p_last_srf)));
}

}  // namespace rowmatch

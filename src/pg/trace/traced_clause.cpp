#include "pg/trace/traced_clause.h"

#include <algorithm>

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"
#include "pg/lower/marker_calls.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
}

namespace rowmatch {
namespace {

WindowFunc* find_matched(const Query* query) {
    for (const TargetEntry* column : PointerList<TargetEntry>(query->targetList)) {
        const Marker marker = marker_of(as_node(column->expr));
        if (marker == Marker::matched || marker == Marker::matched_within)
            return castNode(WindowFunc, column->expr);
    }
    return nullptr;
}

// "(a, 1)" or "a, 1". Commas beyond those that part the keys belong to the first that is a string.
List* split_key(const char* text, List* keys) {
    const size_t length = strlen(text);
    char* rest =
        text[0] == '(' && text[length - 1] == ')' ? pnstrdup(text + 1, length - 2) : pstrdup(text);
    int surplus = static_cast<int>(std::count(text, text + length, ',')) + 1 - list_length(keys);
    if (surplus < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("partition \"%s\" does not have a value for each key", text),
                errhint("Write the %d values of PARTITION BY as in '(a, 1)'.", list_length(keys)));
    List* values = NIL;
    for (int i = 0; i + 1 < list_length(keys); i++) {
        char* end = strchr(rest, ',');
        for (; surplus > 0 &&
               TypeCategory(exprType(static_cast<Node*>(list_nth(keys, i)))) == TYPCATEGORY_STRING;
             surplus--)
            end = strchr(end + 1, ',');
        *end = '\0';
        values = lappend(values, rest);
        rest = end + (end[1] == ' ' ? 2 : 1);
    }
    return lappend(values, rest);
}

Node* make_key_test(const SortGroupClause* clause, Node* key, const char* text) {
    Node* is_null = make_null_test(key);
    const bool may_be_null = strcmp(text, "null") == 0;
    if (may_be_null && TypeCategory(exprType(key)) != TYPCATEGORY_STRING)
        return is_null;

    Expr* equals = make_opclause(clause->eqop, BOOLOID, false, as_expr(copyObject(key)),
                                 as_expr(read_key(text, key)), InvalidOid, exprCollation(key));
    return as_node(may_be_null ? make_orclause(list_make2(is_null, equals)) : equals);
}

// SELECT * FROM query, with the WITH queries of `original`.
Query* enclose(Query* query, const Query* original, bool filters) {
    ParseState* pstate = make_parsestate(nullptr);
    add_subquery(pstate, query, "_traced");
    List* columns = select_all(query, 1);
    Node* filter = filters ? make_matched_filter(llast_node(TargetEntry, columns)) : nullptr;
    Query* outer = make_select(pstate, columns, filter);
    outer->cteList = copyObject(original->cteList);
    outer->hasRecursive = original->hasRecursive;
    return outer;
}

Node* at_row(const char* how, Node* value) {
    Node* navigation =
        make_navigation(how, all_rows, make_bigint(0), make_bigint(0), copyObject(value), -1);
    exprSetCollation(navigation, exprCollation(value));
    return navigation;
}

}  // namespace

Node* at_first_row(Node* value) {
    return at_row("first", value);
}

Node* at_last_row(Node* value) {
    return at_row("last", value);
}

Const* read_key(const char* text, Node* key) {
    const Oid type = getBaseType(exprType(key));
    Oid input = InvalidOid;
    Oid parameter = InvalidOid;
    getTypeInputInfo(type, &input, &parameter);
    return makeConst(type, -1, exprCollation(key), get_typlen(type),
                     OidInputFunctionCall(input, pstrdup(text), parameter, -1), false,
                     get_typbyval(type));
}

TracedClause::TracedClause(Query* query) {
    if (!find(query))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("query text has no row pattern to trace"),
                errhint("Pass the text that holds the MATCH_RECOGNIZE clause or the window."));
    for (int level = 1; level <= list_length(around_); level++) {
        if (contain_vars_of_level(as_node(clause_), level))
            ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("cannot trace a row pattern that reads a column of an outer query"),
                    errhint("Put one of that column's values in its place."));
    }
    window_ = linitial_node(WindowClause, clause_->windowClause);
    const char* text = marker_text(static_cast<Node*>(linitial(matched_->args)));
    spec_ = ContextOwned<PatternSpec>::create(CurrentMemoryContext, [&] {
                return new PatternSpec(parse_spec(text));
            })->get();
}

bool TracedClause::find(Query* query) {
    matched_ = find_matched(query);
    // Markers that were written by hand need not be under a query, nor have a window by name.
    if (matched_ != nullptr && around_ != NIL && list_length(query->windowClause) == 1) {
        clause_ = query;
        return true;
    }
    around_ = lcons(query, around_);
    if (query_tree_walker(query, find_in, this, QTW_IGNORE_CTE_SUBQUERIES))
        return true;
    for (const CommonTableExpr* with : PointerList<CommonTableExpr>(query->cteList)) {
        if (find(castNode(Query, with->ctequery)))
            return true;
    }
    around_ = list_delete_first(around_);
    return false;
}

bool TracedClause::find_in(Node* node, TracedClause* self) {
    if (node != nullptr && IsA(node, Query))
        return self->find(castNode(Query, node));
    return expression_tree_walker(node, find_in, self);
}

SortGroupClause* TracedClause::order() const {
    return window_->orderClause != NIL ? linitial_node(SortGroupClause, window_->orderClause)
                                       : nullptr;
}

Node* TracedClause::order_key() const {
    return order() != nullptr ? get_sortgroupclause_expr(order(), clause_->targetList)
                              : as_node(makeNullConst(INT4OID, -1, InvalidOid));
}

Node* TracedClause::condition_of(int variable) const {
    return condition_in(static_cast<Node*>(lsecond(matched_->args)),
                        spec_->variables[variable].c_str());
}

void TracedClause::choose_partition(const char* key) {
    if (!is_partitioned())
        return;
    List* keys = get_sortgrouplist_exprs(window_->partitionClause, clause_->targetList);
    const PointerList<char> values(split_key(key, keys));
    for (int i = 0; i < values.size(); i++)
        AddQual(clause_, make_key_test(list_nth_node(SortGroupClause, window_->partitionClause, i),
                                       static_cast<Node*>(list_nth(keys, i)), values[i]));
}

Query* TracedClause::make_query(List* conditions) const {
    WindowFunc* matched = copyObject(matched_);
    linitial(matched->args) = call_engine([&] {
        PatternSpec spec = *spec_;
        spec.rows_per_match = spec.frame ? spec.rows_per_match : RowsPerMatch::one;
        const std::string text = format_spec(spec);
        return call_server([&] { return make_text(text.c_str()); });
    });
    List* definitions = NIL;
    for (int i = 0; i < list_length(conditions); i++) {
        List* arguments =
            list_make2(make_text(spec_->variables[i].c_str()), list_nth(conditions, i));
        definitions = lappend(definitions, make_marker(Marker::define, BOOLOID, arguments, -1));
    }
    if (definitions != NIL)
        lsecond(matched->args) = make_array(definitions, BOOLOID);

    Query* query = copyObject(clause_);
    List* columns = NIL;
    auto add = [&](Node* value) {
        const auto number = static_cast<AttrNumber>(list_length(columns) + 1);
        columns = lappend(columns, makeTargetEntry(as_expr(value), number, pstrdup("_"), false));
    };
    for (Node* value : {makeBoolConst(true, false),
                        at_last_row(make_marker(Marker::row_number, INT8OID, NIL, -1)),
                        at_first_row(order_key()), at_last_row(order_key())}) {
        Node* measure = make_window_marker(Marker::measure, exprType(value), list_make1(value));
        assign_expr_collations(nullptr, measure);
        add(measure);
    }
    add(as_node(matched));
    for (TargetEntry* key : PointerList<TargetEntry>(query->targetList)) {
        key->resno = static_cast<AttrNumber>(list_length(columns) + 1);
        key->resjunk = true;
        columns = key->ressortgroupref != 0 ? lappend(columns, key) : columns;
    }
    query->targetList = columns;
    for (const Query* original : PointerList<Query>(around_))
        query = enclose(query, original, original == linitial(around_));
    return query;
}

}  // namespace rowmatch

// The core rewrites the text (core/syntax/statement.h), and the server parses and analyses it once.
// When analysis comes to a clause's placeholder, (SELECT _clause.* WHERE _clause), the column hook
// lowers the clause, puts it in that SELECT's FROM, and answers with its columns and its filter. So
// a clause sees the WITH queries and the outer columns that any subquery in its place would see.
#include "pg/lower/lower.h"

#include "pg/boundary.h"
#include "pg/lower/arguments.h"
#include "pg/lower/clause.h"
#include "pg/lower/expression.h"
#include "pg/lower/hook.h"
#include "pg/lower/nodes.h"
#include "pg/lower/window.h"
#include "pg/lower/window_split.h"

extern "C" {
#include "catalog/pg_collation.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "parser/analyze.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "utils/builtins.h"
}

namespace rowmatch {
namespace {

void (*statement_check)(const Query*) = nullptr;

struct ErrorSource {
    const char* sql;
    const Statement* statement;  // once set, positions count in its text
    bool parsing;
};

int byte_offset(const char* text, int characters) {
    int offset = 0;
    for (; characters > 0 && text[offset] != '\0'; characters--)
        offset += pg_mblen(text + offset);
    return offset;
}

void give_advice(const Statement& statement, int offset) {
    const int code = geterrcode();
    if (code != ERRCODE_UNDEFINED_COLUMN && code != ERRCODE_UNDEFINED_FUNCTION &&
        code != ERRCODE_SYNTAX_ERROR)
        return;
    for (const Advice& advice : statement.advice) {
        if (advice.offset != offset)
            continue;
        if (!advice.message.empty())
            errmsg("%s", advice.message.c_str());
        errhint("%s", advice.hint.c_str());
    }
}

// Moves an error's position from the text being analysed to the user's.
void locate_error(void* argument) {
    const auto& source = *static_cast<ErrorSource*>(argument);
    int position = geterrposition();
    if (position <= 0)
        return;
    if (source.statement != nullptr) {
        const Origin origin =
            source.statement->origin_of(byte_offset(source.statement->text.c_str(), position - 1));
        position = pg_mbstrlen_with_len(source.sql, origin.offset) + 1;
        give_advice(*source.statement, origin.offset);
        if (source.parsing && origin.made_up && geterrcode() == ERRCODE_SYNTAX_ERROR) {
            if (origin.length == 0)
                errmsg("syntax error at end of input");
            else
                errmsg("syntax error at or near \"%.*s\"", origin.length,
                       source.sql + origin.offset);
        }
    }
    errposition(0);
    internalerrposition(position);
    internalerrquery(source.sql);
}

// Hangs each clause on its placeholder, in a field that analysis ignores but that the checks of
// WITH RECURSIVE walk. A function may read the tables before it, so its placeholder must too.
bool attach_clauses(Node* node, void* context) {
    const auto& analysis = *static_cast<Analysis*>(context);
    if (node == nullptr)
        return false;
    if (IsA(node, RangeSubselect)) {
        RangeSubselect* table = castNode(RangeSubselect, node);
        SelectStmt* select = castNode(SelectStmt, table->subquery);
        if (const int index = placeholder_of(analysis, select->whereClause); index >= 0) {
            void* input = linitial(tree_at(analysis, index)->fromClause);
            table->lateral |=
                IsA(input, RangeFunction) || IsA(input, RangeTableFunc) ||
                (IsA(input, RangeSubselect) && castNode(RangeSubselect, input)->lateral);
        }
    } else if (IsA(node, SelectStmt)) {
        SelectStmt* select = castNode(SelectStmt, node);
        if (const int index = placeholder_of(analysis, select->whereClause); index >= 0) {
            if (analysis.statement->has_recursive_with)
                select->larg = tree_at(analysis, index);
            return false;
        }
    }
    return raw_expression_tree_walker(node, attach_clauses, context);
}

Node* resolve_columns(ParseState* pstate, const ClauseSyntax& clause, const SelectStmt* raw) {
    ParseNamespaceItem* item = addRangeTableEntryForSubquery(
        pstate, lower_clause(pstate, clause, raw), makeAlias("_matches", NIL), false, true);
    item->p_nscolumns[list_length(item->p_names->colnames) - 1].p_dontexpand = true;
    addNSItemToQuery(pstate, item, true, true, true);
    return as_node(makeWholeRowVar(item->p_rte, item->p_rtindex, 0, false));
}

Node* resolve_filter(ParseState* pstate) {
    const RangeTblEntry* matches = linitial_node(RangeTblEntry, pstate->p_rtable);
    return make_matched_filter(list_nth_node(TargetEntry, matches->subquery->targetList,
                                             list_length(matches->eref->colnames) - 1));
}

Node* resolve_column(ParseState* pstate, ColumnRef* reference) {
    const Analysis& analysis = analysis_of(pstate);
    if (const int index = placeholder_of(analysis, as_node(reference)); index >= 0) {
        const ClauseSyntax& clause = analysis.statement->clauses[index];
        if (clause.spec.frame)
            return resolve_frame(pstate, index);
        if (reference->location == clause.filter_offset)
            return resolve_filter(pstate);
        return resolve_columns(pstate, clause, tree_at(analysis, index));
    }
    if (Node* value = resolve_in_window(pstate, reference))
        return value;
    if (analysis.scope != nullptr)
        return resolve_in_expression(*analysis.scope, pstate, reference);
    return nullptr;
}

Node* main_select(const Analysis& analysis) {
    Node* select = llast_node(RawStmt, analysis.trees)->stmt;
    if (!IsA(select, SelectStmt))
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("query text must be a SELECT"));
    if (list_length(analysis.trees) != std::ssize(analysis.statement->clauses) + 1)
        elog(ERROR, "rewritten query text has the wrong number of statements");
    return select;
}

void check_no_modification(ParseState* pstate, Node* select) {
    const WithClause* with = castNode(SelectStmt, select)->withClause;
    ListCell* cell;
    foreach (cell, with != nullptr ? with->ctes : NIL) {
        const CommonTableExpr* query = lfirst_node(CommonTableExpr, cell);
        if (!IsA(query->ctequery, SelectStmt))
            ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("query text must be a SELECT without data-modifying statements in WITH"),
                    parser_errposition(pstate, query->location));
    }
}

// Returns whether the column had to change.
bool convert_column(ParseState* pstate, TargetEntry* column, Form_pg_attribute wanted) {
    Node* original = as_node(column->expr);
    Node* value =
        coerce_to_target_type(pstate, original, exprType(original), wanted->atttypid,
                              wanted->atttypmod, COERCION_ASSIGNMENT, COERCE_EXPLICIT_CAST, -1);
    if (value == nullptr)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("column \"%s\" is declared as type %s but the query returns type %s",
                       NameStr(wanted->attname), format_type_be(wanted->atttypid),
                       format_type_be(exprType(original))),
                errhint("rowmatch.describe gives the column definition list for a query."));
    assign_expr_collations(pstate, value);
    if (exprCollation(value) != wanted->attcollation) {
        CollateExpr* collate = makeNode(CollateExpr);
        collate->arg = as_expr(value);
        collate->collOid = wanted->attcollation;
        collate->location = -1;
        value = as_node(collate);
    }
    column->expr = as_expr(value);
    return value != original;
}

int position_in(List* targets, const char* name) {
    ListCell* cell;
    foreach (cell, targets) {
        if (strcmp(lfirst_node(TargetEntry, cell)->resname, name) == 0)
            return foreach_current_index(cell);
    }
    return -1;
}

// Warns where the list gives one of the query's columns the name of another, and also uses its own.
void check_column_order(List* targets, TupleDesc columns) {
    auto listed = [&](int i) { return NameStr(TupleDescAttr(columns, i)->attname); };
    for (int i = 0; i < columns->natts; i++) {
        const char* own = list_nth_node(TargetEntry, targets, i)->resname;
        if (strcmp(own, listed(i)) == 0 || position_in(targets, listed(i)) < 0)
            continue;
        for (int other = 0; other < columns->natts; other++) {
            if (strcmp(own, listed(other)) != 0)
                continue;
            ereport(
                WARNING, errcode(ERRCODE_WARNING),
                errmsg("column definition list has the query's columns in another order"),
                errdetail("Columns are matched by position, so \"%s\" gets the values of \"%s\".",
                          listed(i), own),
                errhint("rowmatch.describe gives the column definition list for a query."));
            return;
        }
    }
}

bool convert_columns(ParseState* pstate, List* targets, TupleDesc columns) {
    if (list_length(targets) != columns->natts)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("column definition list does not match the query"),
                errdetail("Number of columns in the list: %d. In the query: %d.", columns->natts,
                          list_length(targets)),
                errhint("rowmatch.describe gives the column definition list for a query."));
    check_column_order(targets, columns);
    bool changed = false;
    for (int i = 0; i < columns->natts; i++)
        changed |= convert_column(pstate, list_nth_node(TargetEntry, targets, i),
                                  TupleDescAttr(columns, i));
    return changed;
}

// Keeps the level above the user's SELECT only if it has arguments to evaluate or casts to do.
Query* enclose(ParseState* top, Query* query, TupleDesc columns) {
    const bool has_arguments = top->p_rtable != NIL;
    if (!has_arguments && columns == nullptr)
        return query;
    List* targets = select_all(query, add_subquery(top, query, "_query", has_arguments)->p_rtindex);
    const bool converted = columns != nullptr && convert_columns(top, targets, columns);
    return has_arguments || converted ? make_select(top, targets) : query;
}

Query* analyze_statement(const QueryCall& call, ErrorSource& source) {
    const char* text = source.statement->text.c_str();
    source.parsing = true;
    Analysis analysis{source.statement, raw_parser(text, RAW_PARSE_DEFAULT), nullptr, nullptr};
    source.parsing = false;
    Node* select = main_select(analysis);
    ListCell* cell;
    foreach (cell, analysis.statement->has_windows ? analysis.trees : NIL)
        prepare_measure_uses(analysis, lfirst_node(RawStmt, cell)->stmt);
    foreach (cell, analysis.trees)
        attach_clauses(lfirst_node(RawStmt, cell)->stmt, &analysis);

    ParseState* top = make_parsestate(nullptr);
    top->p_sourcetext = text;
    top->p_queryEnv = call.caller != nullptr ? call.caller->p_queryEnv : nullptr;
    top->p_pre_columnref_hook = resolve_column;
    top->p_ref_hook_state = &analysis;
    top->p_expr_kind = EXPR_KIND_FROM_SUBSELECT;
    analysis.arguments = bind_arguments(top, call);
    check_no_modification(top, select);

    Query* query = parse_sub_analyze(select, top, nullptr, false, true);
    if (analysis.statement->has_windows)
        split_pattern_windows(query);
    replace_calls(query, top);
    return enclose(top, query, call.columns);
}

}  // namespace

LexerOptions lexer_options() {
    const int encoding = GetDatabaseEncoding();
    const bool latin = pg_encoding_max_length(encoding) == 1 && encoding != PG_SQL_ASCII &&
                       encoding != PG_KOI8R && encoding != PG_KOI8U && encoding != PG_WIN866;
    return {standard_conforming_strings, encoding == PG_UTF8, latin};
}

void set_statement_check(void (*check)(const Query*)) {
    statement_check = check;
}

Query* analyze_query(const QueryCall& call) {
    check_stack_depth();
    ErrorSource source{call.sql, nullptr, false};
    ErrorContextCallback callback{error_context_stack, locate_error, &source};
    error_context_stack = &callback;

    const LexerOptions options = lexer_options();
    auto* statement = ContextOwned<Statement>::create(
        CurrentMemoryContext, [&] { return new Statement(parse_statement(call.sql, options)); },
        call.sql);
    source.statement = statement->get();
    Query* query = analyze_statement(call, source);

    error_context_stack = callback.previous;
    if (call.checked && statement_check != nullptr && !source.statement->clauses.empty())
        statement_check(query);
    statement->destroy();
    return query;
}

}  // namespace rowmatch

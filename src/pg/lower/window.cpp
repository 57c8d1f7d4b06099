// The server analyses a pattern's window as an ordinary one, and so does its name, its keys and the
// functions over it. The column hook adds the rest, with that SELECT's FROM in scope:
//
//   m OVER w      becomes rowmatch._measure(value of m) OVER w.
//   w's frame     adds a window, the carrier, whose name is w's number and whose ORDER BY is the
//                 call of _matched. That puts DEFINE in the select list, as a hidden column, where
//                 the server assigns its collations and checks it against GROUP BY.
#include "pg/lower/window.h"

#include <utility>

#include "pg/lower/marker_calls.h"
#include "pg/lower/matched.h"
#include "pg/pointer_list.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_target.h"
#include "utils/builtins.h"
}

namespace rowmatch {
namespace {

// The fields of the references made here, which no text can spell. The last is a measure's name, or
// absent for _matched.
enum Field : uint8_t { window_field, name_field };

Node* make_reference(const WindowDef* window, void* name, int location) {
    ColumnRef* reference = makeNode(ColumnRef);
    reference->fields = list_make1(copyObject(window));
    if (name != nullptr)
        reference->fields = lappend(reference->fields, name);
    reference->location = location;
    return as_node(reference);
}

bool is_measure_use(const Analysis& analysis, Node* raw) {
    if (!IsA(raw, FuncCall))
        return false;
    const FuncCall* call = castNode(FuncCall, raw);
    return call->over != nullptr && list_length(call->args) == 1 &&
           is_placeholder(analysis, static_cast<Node*>(linitial(call->args)));
}

bool prepare_walker(Node* node, void* context) {
    const auto& analysis = *static_cast<Analysis*>(context);
    if (node == nullptr)
        return false;
    char* name = IsA(node, ResTarget) ? FigureColname(castNode(ResTarget, node)->val) : nullptr;
    raw_expression_tree_walker(node, prepare_walker, context);
    if (is_measure_use(analysis, node)) {
        FuncCall* call = castNode(FuncCall, node);
        call->args =
            list_make1(make_reference(call->over, linitial(call->funcname), call->location));
        call->funcname =
            list_make2(makeString(pstrdup("rowmatch")), makeString(pstrdup("_measure")));
    } else if (name != nullptr && castNode(ResTarget, node)->name == nullptr &&
               strcmp(name, FigureColname(castNode(ResTarget, node)->val)) != 0) {
        castNode(ResTarget, node)->name = name;
    }
    return false;
}

const WindowDef* find_window(const ParseState* pstate, const char* name) {
    for (const WindowDef* window : PointerList<WindowDef>(pstate->p_windowdefs)) {
        if (window->name != nullptr && strcmp(window->name, name) == 0)
            return window;
    }
    return nullptr;
}

// The index of the clause that a raw window's frame is left of, or -1.
int clause_of(const Analysis& analysis, const WindowDef* window) {
    if (window == nullptr || window->startOffset == nullptr || !IsA(window->startOffset, SubLink))
        return -1;
    Node* select = castNode(SubLink, window->startOffset)->subselect;
    return IsA(select, SelectStmt)
               ? placeholder_of(analysis, castNode(SelectStmt, select)->whereClause)
               : -1;
}

// A window can copy the keys of only an earlier one, but the server has yet to check that.
List* order_keys_of(const ParseState* pstate, const WindowDef* window) {
    for (int copies = list_length(pstate->p_windowdefs); window != nullptr && copies >= 0;
         copies--) {
        if (window->orderClause != NIL || window->refname == nullptr)
            return window->orderClause;
        window = find_window(pstate, window->refname);
    }
    return NIL;
}

// Calls `lower` with the scope and the raw items of a pattern. The aggregates that it meets are
// those of the match, and not of the SELECT.
template <class Lower>
Node* in_pattern(ParseState* pstate, const WindowDef* window, Lower lower) {
    Analysis& analysis = analysis_of(pstate);
    const int index = clause_of(analysis, window);
    ExpressionScope scope{.pstate = pstate,
                          .clause = &analysis.statement->clauses[index],
                          .order_keys = order_keys_of(pstate, window)};
    ExpressionScope* outer = std::exchange(analysis.scope, &scope);
    const bool had_aggregates = pstate->p_hasAggs;
    const bool had_windows = std::exchange(pstate->p_hasWindowFuncs, false);
    const bool had_sets = std::exchange(pstate->p_hasTargetSRFs, false);
    Node* result =
        lower(scope, list_copy_tail(copyObject(tree_at(analysis, index)->targetList), 1));
    pstate->p_hasAggs = had_aggregates;
    pstate->p_hasWindowFuncs = had_windows;
    pstate->p_hasTargetSRFs = had_sets;
    analysis.scope = outer;
    return result;
}

// The measures that nothing uses are checked here.
Node* lower_pattern(ExpressionScope& scope, List* items) {
    const int measures = scope.clause->measures;
    for (int i = 0; i < measures; i++)
        lower_measure(scope, list_nth_node(ResTarget, items, i)->val);
    List* arguments =
        lower_matched_arguments(scope, list_copy_tail(items, measures), nullptr, InvalidOid);
    check_semantics_applied(scope);
    return make_marker(Marker::matched, BOOLOID, arguments, -1);
}

Node* find_measure(const ExpressionScope& scope, List* items, const char* name, int location) {
    Node* found = nullptr;
    for (int i = 0; i < scope.clause->measures; i++) {
        const ResTarget* item = list_nth_node(ResTarget, items, i);
        if (strcmp(name_of_item(item), name) != 0)
            continue;
        if (found != nullptr)
            ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_COLUMN),
                    errmsg("measure \"%s\" is ambiguous", name),
                    parser_errposition(scope.pstate, location));
        found = item->val;
    }
    if (found == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("measure \"%s\" does not appear in the window's MEASURES", name),
                parser_errposition(scope.pstate, location));
    return found;
}

Node* resolve_measure(ParseState* pstate, const WindowDef* over, const char* name, int location) {
    const WindowDef* window = over->name != nullptr ? find_window(pstate, over->name) : over;
    if (clause_of(analysis_of(pstate), window) < 0)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
                errmsg("window \"%s\" does not exist here, or has no row pattern", over->name),
                parser_errposition(pstate, over->location));
    return in_pattern(pstate, window, [&](ExpressionScope& scope, List* items) {
        return make_nullable(lower_measure(scope, find_measure(scope, items, name, location)));
    });
}

}  // namespace

void prepare_measure_uses(const Analysis& analysis, Node* raw) {
    prepare_walker(raw, const_cast<Analysis*>(&analysis));
}

// The server is in the middle of p_windowdefs, and goes on to what is added at its end.
Node* resolve_frame(ParseState* pstate, int index) {
    ParseState* select = pstate->parentParseState;
    const PointerList<WindowDef> windows(select->p_windowdefs);
    for (int i = 0; i < windows.size(); i++) {
        if (clause_of(analysis_of(pstate), windows[i]) != index)
            continue;
        SortBy* key = makeNode(SortBy);
        key->node = make_reference(windows[i], nullptr, -1);
        key->location = -1;
        WindowDef* carrier = makeNode(WindowDef);
        carrier->name = psprintf("%0*d", NAMEDATALEN, i + 1);  // too long to be the user's
        carrier->orderClause = list_make1(key);
        carrier->frameOptions = FRAMEOPTION_DEFAULTS;
        carrier->location = -1;
        select->p_windowdefs = lappend(select->p_windowdefs, carrier);
    }
    return makeBoolConst(true, false);
}

Node* resolve_in_window(ParseState* pstate, const ColumnRef* reference) {
    if (!IsA(linitial(reference->fields), WindowDef))
        return nullptr;
    const auto* window = list_nth_node(WindowDef, reference->fields, window_field);
    if (list_length(reference->fields) == name_field)
        return in_pattern(pstate, window, lower_pattern);
    return resolve_measure(pstate, window, strVal(list_nth(reference->fields, name_field)),
                           reference->location);
}

CarriedPattern carried_pattern(const Query* query, const WindowClause* carrier) {
    if (carrier->name == nullptr || strlen(carrier->name) < NAMEDATALEN)
        return {};
    return {list_nth_node(WindowClause, query->windowClause, pg_strtoint32(carrier->name) - 1),
            get_sortgroupclause_tle(linitial_node(SortGroupClause, carrier->orderClause),
                                    query->targetList)};
}

}  // namespace rowmatch

// "b AS x > 1 AND y > 2" becomes
//
//   CASE WHEN x > 1 IS NOT TRUE THEN _trace(site, place, key, x)
//        WHEN y > 2 IS NOT TRUE THEN _trace(site, place, key, y) ELSE _trace(site, place, key) END
//
// The call is volatile and reads the match, so the matcher can take no shortcut: it asks the server
// about each row, at the moment that its search comes to it.
#include "pg/trace/recorder.h"

#include <algorithm>

#include "pg/boundary.h"
#include "pg/lower/marker_calls.h"
#include "pg/values.h"

extern "C" {
#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
}

namespace rowmatch {
namespace {

// Of rowmatch._trace.
enum Argument : uint8_t { site_argument, place_argument, key_argument };

constexpr int max_operands = 20;
constexpr int max_value_bytes = 200;

// The columns, navigations and aggregates. One under CASE or OR that computes something might raise
// an error which the condition avoids.
struct OperandSearch {
    List* found;
    bool guarded;
};

bool find_operands(Node* node, OperandSearch* search) {
    if (node == nullptr)
        return false;
    if (const Marker marker = marker_of(node); marker != Marker::none) {
        const bool plain =
            marker == Marker::match_number ||
            (marker == Marker::navigate && IsA(llast(castNode(FuncExpr, node)->args), Var));
        if ((plain || !search->guarded) && list_length(search->found) < max_operands)
            search->found = list_append_unique(search->found, node);
        return false;
    }
    const bool guarded = search->guarded;
    search->guarded |= IsA(node, CaseExpr) || IsA(node, CoalesceExpr) || is_orclause(node);
    expression_tree_walker(node, find_operands, search);
    search->guarded = guarded;
    return false;
}

List* split_conjuncts(Node* condition, List* conjuncts) {
    if (!is_andclause(condition))
        return condition != nullptr ? lappend(conjuncts, condition) : conjuncts;
    check_stack_depth();
    for (Node* part : PointerList<Node>(castNode(BoolExpr, condition)->args))
        conjuncts = split_conjuncts(part, conjuncts);
    return conjuncts;
}

const char* as_literal(NullableDatum value, Oid type) {
    if (value.isnull)
        return "NULL";
    if (getBaseType(type) == BOOLOID)
        return DatumGetBool(value.value) ? "true" : "false";
    char* text = value_text(value, type);
    if (const int length = static_cast<int>(strlen(text)); length > max_value_bytes)
        text = psprintf("%.*s...", pg_mbcliplen(text, length, max_value_bytes), text);
    return TypeCategory(type) == TYPCATEGORY_NUMERIC ? text : quote_literal_cstr(text);
}

const char* describe_failure(const Recorder::Site& site, const NullableDatum* values) {
    StringInfoData text;
    initStringInfo(&text);
    appendStringInfo(&text, "%s is not true", site.conjunct);
    for (int i = 0; i < list_length(site.operands); i++)
        appendStringInfo(&text, "%s %s = %s", i == 0 ? ":" : ",",
                         static_cast<char*>(list_nth(site.operands, i)),
                         as_literal(values[i + 1], list_nth_oid(site.types, i + 1)));
    return text.data;
}

}  // namespace

char* Recorder::excerpt(std::string (Excerpts::*find)(int) const, Node* node) const {
    const int location = exprLocation(node);
    return call_engine([&] {
        const std::string text = location >= 0 ? (excerpts_.*find)(location) : "";
        return server_string(text.empty() ? "a condition" : text);
    });
}

Node* Recorder::make_call(const TracedClause& clause, int variable, Node* conjunct) {
    Site* site = palloc_copy(Site{this, variable, nullptr, NIL, NIL});
    List* values = list_make1(at_last_row(clause.order_key()));
    OperandSearch search{NIL, false};
    find_operands(conjunct, &search);
    for (Node* operand : PointerList<Node>(search.found)) {
        site->operands = lappend(site->operands, excerpt(&Excerpts::operand_at, operand));
        values = lappend(values, copyObject(operand));
    }
    for (Node* value : PointerList<Node>(values))
        site->types = lappend_oid(site->types, exprType(value));
    if (conjunct != nullptr)
        site->conjunct = excerpt(&Excerpts::conjunct_at, conjunct);

    List* first = list_make2(
        makeConst(INTERNALOID, -1, InvalidOid, sizeof(void*), PointerGetDatum(site), false, true),
        at_last_row(make_marker(Marker::row_number, INT8OID, NIL, -1)));
    return as_node(makeFuncExpr(trace_function_oid(), BOOLOID, list_concat(first, values),
                                InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
}

List* Recorder::instrument(const TracedClause& clause) {
    List* conditions = NIL;
    for (int variable = 0; variable < std::ssize(clause.spec().variables); variable++) {
        CaseExpr* choice = makeNode(CaseExpr);
        choice->casetype = BOOLOID;
        choice->defresult = as_expr(make_call(clause, variable, nullptr));
        choice->location = -1;
        for (Node* conjunct :
             PointerList<Node>(split_conjuncts(clause.condition_of(variable), NIL))) {
            BooleanTest* fails = makeNode(BooleanTest);
            fails->arg = as_expr(copyObject(conjunct));
            fails->booltesttype = IS_NOT_TRUE;
            fails->location = -1;
            CaseWhen* branch = makeNode(CaseWhen);
            branch->expr = as_expr(fails);
            branch->result = as_expr(make_call(clause, variable, conjunct));
            branch->location = -1;
            choice->args = lappend(choice->args, branch);
        }
        conditions = lappend(conditions, choice->args != NIL ? as_expr(choice) : choice->defresult);
    }
    return conditions;
}

// Backtracking only ever shortens the match, so the places before this one are as last recorded.
void Recorder::extend_path(int variable, int place, const char* key) {
    path = lappend_int(list_truncate(path, place - 1), variable);
    shared_ = std::min(shared_, place - 1);
    if (list_length(path) <= list_length(furthest))
        return;
    for (furthest = list_truncate(furthest, shared_); shared_ < list_length(path); shared_++)
        furthest = lappend_int(furthest, list_nth_int(path, shared_));
    if (furthest_key != nullptr)
        pfree(furthest_key);
    furthest_key = key != nullptr ? pstrdup(key) : nullptr;
}

void Recorder::record(const Site& site, int place, const NullableDatum* values) {
    const bool passed = site.conjunct == nullptr;
    const bool kept = ++count <= max_traced_tests;
    highest_place = std::max(highest_place, place);
    const char* key = value_text(values[0], linitial_oid(site.types));
    const char* detail = kept && !passed ? describe_failure(site, values) : nullptr;

    MemoryContext caller = MemoryContextSwitchTo(memory_);
    if (passed)
        extend_path(site.variable, place, key);
    if (kept)
        tests.append(
            palloc_copy(RecordedTest{key != nullptr ? pstrdup(key) : nullptr,
                                     passed ? nullptr : pstrdup(detail), site.variable, passed}));
    MemoryContextSwitchTo(caller);
}

}  // namespace rowmatch

ROWMATCH_FUNCTION(rowmatch_trace_test) {
    using namespace rowmatch;
    if (PG_ARGISNULL(site_argument))
        raise_misplaced_marker();
    const auto* site = reinterpret_cast<const Recorder::Site*>(PG_GETARG_POINTER(site_argument));
    const int64 place = std::min<int64>(PG_GETARG_INT64(place_argument), INT_MAX);
    site->recorder->record(*site, static_cast<int>(place), &fcinfo->args[key_argument]);
    PG_RETURN_BOOL(site->conjunct == nullptr);
}

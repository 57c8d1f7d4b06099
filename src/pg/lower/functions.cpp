// The bodies of the SQL functions. Those of query and match_recognize run only for a call that
// hook.cpp did not replace: its text is no literal, or it is in a rule or a BEGIN ATOMIC body.
#include "pg/lower/describe.h"
#include "pg/lower/lower.h"
#include "pg/values.h"

extern "C" {
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "executor/tstoreReceiver.h"
#include "funcapi.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"
}

namespace rowmatch {
namespace {

Const* argument_as_constant(FunctionCallInfo fcinfo, int index) {
    const Oid type = get_fn_expr_argtype(fcinfo->flinfo, index);
    if (!OidIsValid(type))
        elog(ERROR, "could not determine the type of argument %d", index + 1);
    return make_constant(type, PG_GETARG_DATUM(index), PG_ARGISNULL(index));
}

QueryCall call_of(FunctionCallInfo fcinfo) {
    if (PG_ARGISNULL(0))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("query text must not be null"));
    if (get_fn_expr_variadic(fcinfo->flinfo))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot pass the values of $1, $2, ... as a VARIADIC array"),
                errhint("Pass each as an argument of its own."));
    QueryCall call{.sql = text_to_cstring(PG_GETARG_TEXT_PP(0))};
    for (int i = 1; i < PG_NARGS(); i++)
        call.arguments = lappend(call.arguments, argument_as_constant(fcinfo, i));
    return call;
}

// Under the calling statement's snapshot, as a replaced call would run.
void run_into(Tuplestorestate* rows, MemoryContext context, Query* query, const char* sql) {
    PlannedStmt* plan = pg_plan_query(linitial_node(Query, QueryRewrite(query)), sql,
                                      CURSOR_OPT_PARALLEL_OK, nullptr);
    DestReceiver* receiver = CreateDestReceiver(DestTuplestore);
    SetTuplestoreDestReceiverParams(receiver, rows, context, false, nullptr, nullptr);
    QueryDesc* execution = CreateQueryDesc(plan, sql, GetActiveSnapshot(), InvalidSnapshot,
                                           receiver, nullptr, nullptr, 0);
    ExecutorStart(execution, 0);
    run_executor_to_end(execution);
    ExecutorFinish(execution);
    ExecutorEnd(execution);
    FreeQueryDesc(execution);
    receiver->rDestroy(receiver);
}

}  // namespace
}  // namespace rowmatch

// It is a function of this library so that reading a literal of the type loads the library.
ROWMATCH_FUNCTION(rowmatch_query_text_in) {
    PG_RETURN_TEXT_P(cstring_to_text(PG_GETARG_CSTRING(0)));
}

ROWMATCH_FUNCTION(rowmatch_query) {
    rowmatch::raise_needs_column_list(
        rowmatch::call_of(fcinfo),
        "It works only as SELECT * FROM rowmatch.query(...), with a string literal for the query "
        "text, and not in a rule or a BEGIN ATOMIC body.");
}

ROWMATCH_FUNCTION(rowmatch_match_recognize) {
    rowmatch::QueryCall call = rowmatch::call_of(fcinfo);
    auto* result = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    if (result == nullptr || !IsA(result, ReturnSetInfo) || result->expectedDesc == nullptr)
        ereport(
            ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg(
                "rowmatch.match_recognize must be called in FROM, with a column definition list"),
            errhint("Add AS m(%s).", rowmatch::describe_columns(call)));
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    call.columns = result->setDesc;
    rowmatch::run_into(result->setResult, result->econtext->ecxt_per_query_memory,
                       rowmatch::analyze_query(call), call.sql);
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_describe) {
    PG_RETURN_TEXT_P(cstring_to_text(rowmatch::describe_columns(rowmatch::call_of(fcinfo))));
}

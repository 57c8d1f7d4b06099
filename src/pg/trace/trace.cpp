// rowmatch.trace: why a row did or did not start a match. It runs the real scan (attempt.h), with
// conditions that record themselves (recorder.h), and sums up the outcome (verdict.h).
#include "pg/boundary.h"
#include "pg/lower/lower.h"
#include "pg/trace/verdict.h"
#include "pg/values.h"

extern "C" {
#include "funcapi.h"
#include "utils/builtins.h"
}

namespace rowmatch {
namespace {

enum Argument : uint8_t { sql_argument, partition_argument, at_argument };

class Rows {
  public:
    explicit Rows(FunctionCallInfo fcinfo)
        : result_(reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo)) {
        InitMaterializedSRF(fcinfo, 0);
    }

    void add(const char* key, const char* variable, bool passed, const char* detail) {
        auto text = [](const char* value) {
            return value != nullptr ? CStringGetTextDatum(value) : 0;
        };
        Datum values[] = {Int32GetDatum(++steps_), text(key), text(variable), BoolGetDatum(passed),
                          text(detail)};
        bool nulls[] = {false, key == nullptr, variable == nullptr, false, detail == nullptr};
        tuplestore_putvalues(result_->setResult, result_->setDesc, values, nulls);
    }

  private:
    ReturnSetInfo* result_;
    int steps_ = 0;
};

// A value of any type is taken by way of its text.
const Const* read_at(FunctionCallInfo fcinfo, const TracedClause& clause) {
    if (PG_ARGISNULL(at_argument))
        return nullptr;
    if (clause.order() == nullptr)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("cannot trace at a value of the order key without ORDER BY"));
    return read_key(
        value_text(fcinfo->args[at_argument], get_fn_expr_argtype(fcinfo->flinfo, at_argument)),
        clause.order_key());
}

void trace_attempt(const TracedClause& clause, const Approach& approach, const char* sql,
                   Rows& rows) {
    const LexerOptions options = lexer_options();
    auto* excerpts = ContextOwned<Excerpts>::create(CurrentMemoryContext,
                                                    [&] { return new Excerpts(sql, options); });
    Recorder recorder(*excerpts->get());
    const Attempt attempt =
        attempt_row(clause, approach, recorder.instrument(clause), &recorder.furthest, sql);
    for (const RecordedTest* test : recorder.tests)
        rows.add(test->order_key, clause.spec().variables[test->variable].c_str(), test->passed,
                 test->detail);
    rows.add(approach.key, nullptr, attempt.match.found,
             describe_attempt(clause, approach, attempt, recorder));
}

void trace(FunctionCallInfo fcinfo) {
    if (PG_ARGISNULL(sql_argument))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("query text must not be null"));
    const char* sql = text_to_cstring(PG_GETARG_TEXT_PP(sql_argument));
    Rows rows(fcinfo);
    TracedClause clause(analyze_query(sql));
    if (!PG_ARGISNULL(partition_argument))
        clause.choose_partition(text_to_cstring(PG_GETARG_TEXT_PP(partition_argument)));
    else if (clause.is_partitioned())
        ereport(NOTICE, errmsg("tracing the first partition"),
                errhint("Pass partition => '...' to choose another."));

    const Approach approach = approach_row(clause, read_at(fcinfo, clause), sql);
    if (approach.partition < 0)
        rows.add(nullptr, nullptr, false,
                 PG_ARGISNULL(at_argument)
                     ? "no attempt: the partition has no rows"
                     : "no attempt: the partition has no row at or after that key");
    else if (approach.resume.row > approach.row)
        rows.add(approach.key, nullptr, false, describe_skipped_row(clause, approach));
    else
        trace_attempt(clause, approach, sql, rows);
}

}  // namespace
}  // namespace rowmatch

ROWMATCH_FUNCTION(rowmatch_trace) {
    rowmatch::trace(fcinfo);
    return 0;
}

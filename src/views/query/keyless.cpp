// rowmatch._has_key(view, branch, columns...) evaluates the keys itself, so that it can catch their
// errors. The columns are those that the log holds.
#include "views/query/keyless.h"

#include "views/access/attempt.h"
#include "views/access/trees.h"
#include "views/catalog/extension.h"

extern "C" {
#include "catalog/pg_proc.h"
#include "optimizer/optimizer.h"
}

namespace rowmatch::views {
namespace {

constexpr int leading_arguments = 2;

Oid has_key_function() {
    const Oid types[] = {INT4OID, INT4OID, ANYOID};
    return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("_has_key"),
                           PointerGetDatum(buildoidvector(types, std::size(types))),
                           ObjectIdGetDatum(extension_schema()));
}

[[noreturn]] void refuse_call() {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("function rowmatch._has_key cannot be called directly"));
}

class KeyTest {
  public:
    explicit KeyTest(FunctionCallInfo fcinfo);
    bool passes(FunctionCallInfo fcinfo);

  private:
    void evaluate();

    List* columns_ = NIL;
    List* keys_ = NIL;
    List* states_ = NIL;
    MemoryContext states_context_ = new_context();
    ExprContext* context_ = nullptr;
    TupleTableSlot* row_ = nullptr;
};

KeyTest::KeyTest(FunctionCallInfo fcinfo) {
    const Matview* view = PG_ARGISNULL(0) ? nullptr : find_matview_by_id(PG_GETARG_INT32(0));
    if (view == nullptr || PG_ARGISNULL(1) || view->owner != GetUserId() ||
        !InSecurityRestrictedOperation())
        refuse_call();
    const ViewQuery& view_query = query_of(*view);
    const int number = PG_GETARG_INT32(1);
    if (view_query.obstacle != nullptr || number < 0 || number >= list_length(view_query.branches))
        refuse_call();

    const Branch* branch = &view_query.branch(number);
    columns_ = branch->key_columns();
    int argument = leading_arguments;
    for (const Var* column : each<Var>(columns_)) {
        if (get_fn_expr_argtype(fcinfo->flinfo, argument++) != column->vartype)
            refuse_call();
    }

    for (Expr* key : each<Expr>(branch->partition_keys))
        keys_ = lappend(keys_, expression_planner(key));
    Relation table = table_open(branch->table, AccessShareLock);
    row_ = MakeSingleTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(table)), &TTSOpsVirtual);
    table_close(table, NoLock);
}

void KeyTest::evaluate() {
    bool null = false;
    for (ExprState* key : each<ExprState>(states_))
        ExecEvalExprSwitchContext(key, context_, &null);
}

bool KeyTest::passes(FunctionCallInfo fcinfo) {
    if (context_ == nullptr) {
        in_context(states_context_, [&] {
            states_ = ExecInitExprList(keys_, nullptr);
            context_ = CreateStandaloneExprContext();
        });
    }
    context_->ecxt_scantuple = blank(row_);
    const NullableDatum* argument = fcinfo->args + leading_arguments;
    for (const Var* column : each<Var>(columns_)) {
        set_column(row_, column->varattno - 1, {argument->value, argument->isnull});
        argument++;
    }

    const bool computed = attempt([&] { evaluate(); }) == nullptr;
    ResetExprContext(context_);
    if (!computed) {
        // An error can leave a function's cache half made.
        context_ = nullptr;
        MemoryContextReset(states_context_);
    }
    return computed;
}

}  // namespace

Node* has_key_test(int32 view, const ViewQuery& view_query, int branch) {
    List* arguments = list_concat(list_make2(int4_const(view), int4_const(branch)),
                                  copyObject(view_query.branch(branch).key_columns()));
    return as_node(makeFuncExpr(has_key_function(), BOOLOID, arguments, InvalidOid, InvalidOid,
                                COERCE_EXPLICIT_CALL));
}

}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_has_key) {
    FmgrInfo& call = *fcinfo->flinfo;
    if (call.fn_extra == nullptr)
        in_context(call.fn_mcxt, [&] { call.fn_extra = make<KeyTest>(fcinfo); });
    PG_RETURN_BOOL(static_cast<KeyTest*>(call.fn_extra)->passes(fcinfo));
}

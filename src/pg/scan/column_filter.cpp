#include "pg/scan/column_filter.h"

#include "pg/pointer_list.h"
#include "pg/values.h"

extern "C" {
#include "access/transam.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
}

namespace rowmatch {
namespace {

// The server hashes a longer list.
constexpr int max_operands = 8;

bool is_same_for_every_row(Node* expression) {
    return !contain_var_clause(expression) && !contain_subplans(expression) &&
           !contain_volatile_functions(expression);
}

// The role may have changed since the server checked, as for a cursor that a SECURITY DEFINER
// function has opened.
bool has_forbidden_call(Node* node, void* context) {
    auto is_forbidden = [](Oid function, void* /*context*/) { return !may_execute(function); };
    return node != nullptr && (check_functions_in_node(node, is_forbidden, context) ||
                               expression_tree_walker(node, has_forbidden_call, context));
}

template <class Passes>
void keep_if(Selection& selection, Passes passes) {
    size_t kept = 0;
    for (size_t i = 0; i < selection.size; i++) {
        const uint16_t row = selection.rows[i];
        selection.rows[kept] = row;
        kept += static_cast<size_t>(passes(row));
    }
    selection.size = kept;
}

}  // namespace

int plain_attribute(const void* expression) {
    const auto* node = static_cast<const Expr*>(expression);
    while (IsA(node, RelabelType))
        node = reinterpret_cast<const RelabelType*>(node)->arg;
    const auto* column = reinterpret_cast<const Var*>(node);
    return IsA(column, Var) && column->varattno > 0 ? column->varattno - 1 : -1;
}

ColumnFilter* ColumnFilter::create(Expr* conjunct) {
    if (IsA(conjunct, NullTest)) {
        const NullTest* test = castNode(NullTest, conjunct);
        const Kind kind = test->nulltesttype == IS_NULL ? Kind::is_null : Kind::is_not_null;
        return test->argisrow ? nullptr : create_simple(kind, test->arg);
    }
    if (is_notclause(conjunct))
        return create_simple(Kind::is_false, get_notclausearg(conjunct));
    if (IsA(conjunct, ScalarArrayOpExpr))
        return create_list_test(castNode(ScalarArrayOpExpr, conjunct));
    if (!IsA(conjunct, OpExpr))
        return create_simple(Kind::is_true, conjunct);

    const OpExpr* call = castNode(OpExpr, conjunct);
    if (list_length(call->args) != 2)
        return nullptr;
    const int column = plain_attribute(linitial(call->args)) >= 0 ? 0 : 1;
    auto* operand = static_cast<Node*>(list_nth(call->args, 1 - column));
    if (!is_same_for_every_row(operand) || has_forbidden_call(operand, nullptr))
        return nullptr;
    ColumnFilter* filter = create_call(call->opfuncid, call->inputcollid, call->args, column);
    if (filter != nullptr) {
        fmgr_info_set_expr(reinterpret_cast<Node*>(conjunct), &filter->function_);
        filter->operands_ = lappend(NIL, ExecInitExpr(reinterpret_cast<Expr*>(operand), nullptr));
    }
    return filter;
}

ColumnFilter* ColumnFilter::create_simple(Kind kind, const void* column) {
    ColumnFilter filter;
    filter.kind_ = kind;
    filter.attribute_ = plain_attribute(column);
    return filter.attribute_ >= 0 ? palloc_copy(filter) : nullptr;
}

ColumnFilter* ColumnFilter::create_call(Oid function, Oid collation, List* arguments, int column) {
    if (function >= FirstGenbkiObjectId || !func_strict(function) ||
        func_volatile(function) == PROVOLATILE_VOLATILE)
        return nullptr;
    ColumnFilter* filter = create_simple(Kind::call, list_nth(arguments, column));
    if (filter == nullptr)
        return nullptr;
    fmgr_info(function, &filter->function_);
    filter->call_ = static_cast<FunctionCallInfo>(palloc0(SizeForFunctionCallInfo(2)));
    InitFunctionCallInfoData(*filter->call_, &filter->function_, 2, collation, nullptr, nullptr);
    filter->column_argument_ = column;
    filter->scratch_ =
        AllocSetContextCreate(CurrentMemoryContext, "RowMatch filter", ALLOCSET_DEFAULT_SIZES);
    return filter;
}

ColumnFilter* ColumnFilter::create_list_test(const ScalarArrayOpExpr* test) {
    const auto* list = static_cast<const Const*>(lsecond(test->args));
    List* elements = test->useOr && IsA(list, Const) ? array_elements(list, max_operands) : NIL;
    if (elements == NIL)
        return nullptr;
    ColumnFilter* filter = create_call(test->opfuncid, test->inputcollid, test->args, 0);
    if (filter == nullptr)
        return nullptr;
    fmgr_info_set_expr(reinterpret_cast<Node*>(const_cast<ScalarArrayOpExpr*>(test)),
                       &filter->function_);

    for (Expr* element : PointerList<Expr>(elements))
        filter->operands_ = lappend(filter->operands_, ExecInitExpr(element, nullptr));
    return filter;
}

void ColumnFilter::apply(const PageColumn& column, ExprContext* context, Selection& selection) {
    if (selection.size == 0)
        return;
    if (kind_ == Kind::call)
        return apply_call(column, context, selection);
    keep_if(selection, [&](size_t row) {
        if (column.is_null(row))
            return kind_ == Kind::is_null;
        return kind_ == Kind::is_not_null ||
               kind_ == (DatumGetBool(column.values[row]) ? Kind::is_true : Kind::is_false);
    });
}

void ColumnFilter::apply_call(const PageColumn& column, ExprContext* context,
                              Selection& selection) {
    ResetExprContext(context);
    Datum operands[max_operands];
    int count = 0;
    for (ExprState* operand : PointerList<ExprState>(operands_)) {
        bool is_null = false;
        const Datum value = ExecEvalExprSwitchContext(operand, context, &is_null);
        if (!is_null)
            operands[count++] = value;
    }

    MemoryContext caller = MemoryContextSwitchTo(scratch_);
    keep_if(selection, [&](size_t row) {
        CHECK_FOR_INTERRUPTS();
        if (!scratch_->isReset)
            MemoryContextReset(scratch_);
        bool passes = false;
        for (int i = 0; i < count && !passes && !column.is_null(row); i++) {
            call_->args[column_argument_].value = column.values[row];
            call_->args[1 - column_argument_].value = operands[i];
            call_->isnull = false;
            passes = DatumGetBool(FunctionCallInvoke(call_)) && !call_->isnull;
        }
        return passes;
    });
    MemoryContextSwitchTo(caller);
}

}  // namespace rowmatch

#include "pg/eval/evaluator.h"

#include "pg/boundary.h"
#include "pg/eval/aggregate.h"
#include "pg/markers.h"
#include "pg/scan/observer.h"

extern "C" {
#include "executor/executor.h"
#include "utils/expandeddatum.h"
}

namespace rowmatch {
namespace {

Datum null_datum(bool* is_null) {
    *is_null = true;
    return 0;
}

// Engine code. Runs a test that is server code, and frees what the one before it allocated.
template <class Test>
bool run_test(ExprContext* context, Test test) {
    return call_server([&] {
        CHECK_FOR_INTERRUPTS();
        ResetExprContext(context);
        MemoryContext caller = MemoryContextSwitchTo(context->ecxt_per_tuple_memory);
        const bool result = test();
        MemoryContextSwitchTo(caller);
        return result;
    });
}

}  // namespace

Datum evaluate_constant(const Expression* expression, ExprContext* context, bool* is_null) {
    if (expression->state != nullptr)
        return ExecEvalExpr(expression->state, context, is_null);
    const Const* constant = castNode(Const, expression->tree);
    *is_null = constant->constisnull;
    return constant->constvalue;
}

// A result may have several readers, so none of them may change it in place.
Datum Evaluator::evaluate_in(const Expression* expression, ExprContext* context, bool* is_null) {
    if (expression->operand != nullptr)
        return evaluate(*expression->operand, is_null);
    const Datum value = evaluate_constant(expression, context, is_null);
    return MakeExpandedObjectReadOnly(value, *is_null, expression->type_length);
}

Datum Evaluator::evaluate(const Expression* expression, bool* is_null) {
    return evaluate_in(expression, context_, is_null);
}

Datum Evaluator::evaluate_at(const Expression* expression, int64_t row, ExprContext* context,
                             bool* is_null) {
    focus_ = row;
    return evaluate_in(expression, context, is_null);
}

Datum Evaluator::evaluate(const Operand& operand, bool* is_null) {
    switch (operand.kind) {
        case Operand::Kind::column:
            return column(operand.index, focus_, is_null);
        case Operand::Kind::navigation:
            return navigation(operand.index, is_null);
        case Operand::Kind::aggregate:
            return aggregate(operand.index, is_null);
        case Operand::Kind::classifier:
            return classifier(is_null);
        case Operand::Kind::row_number:
            return row_number(is_null);
        case Operand::Kind::match_number:
            break;
    }
    *is_null = false;
    return Int64GetDatum(scan_->match().match_number);
}

Datum Evaluator::column(int index, int64_t row, bool* is_null) {
    Window& window = scan_->window();
    const Word word = call_engine([&] {
        *is_null = window.is_null(index, row);
        return window.word(index, row);
    });
    return *is_null ? 0 : binding_->values[index]->codec.decode(word, window);
}

Datum Evaluator::navigation(int index, bool* is_null) {
    const int64_t row =
        call_engine([&] { return scan_->match().locate(clause().navigations[index]); });
    if (row == no_row)
        return null_datum(is_null);
    return evaluate_at(binding_->navigations[index]->value, row, context_, is_null);
}

Datum Evaluator::aggregate(int index, bool* is_null) {
    if (setup_.compiled_aggregates[index]) {
        const Value value = call_engine([&] { return scan_->scalar().aggregate(index); });
        *is_null = value.is_null();
        if (!value.is_unsure())
            return value.word;
    }
    return evaluate_server_aggregate(binding_->aggregates[index]->server, *this,
                                     clause().aggregates[index], is_null);
}

Datum Evaluator::classifier(bool* is_null) {
    MatchState& match = scan_->match();
    if (!match.has_label(focus_))
        return null_datum(is_null);
    *is_null = false;
    return setup_.variable_names[call_engine([&] { return match.label(focus_).variable; })];
}

Datum Evaluator::row_number(bool* is_null) const {
    *is_null = !scan_->match().has_label(focus_);
    return Int64GetDatum(scan_->match().place_of(focus_) + 1);
}

bool Evaluator::test(int conjunct) {
    setup_.stats->fallbacks++;
    return run_test(context_, [&] {
        if (observer_ != nullptr && !observer_->begin_test(scan_->match().tested_row))
            return false;
        bool is_null = false;
        const Datum result = evaluate(binding_->conjuncts[conjunct]->condition, &is_null);
        if (observer_ != nullptr)
            observer_->end_test();
        return DatumGetBool(result) && !is_null;
    });
}

// The same test as a window frame's RANGE BETWEEN CURRENT ROW AND bound FOLLOWING.
bool Evaluator::is_within(int64_t first, int64_t row) {
    const Key& key = *binding_->order_keys[0];
    return run_test(context_, [&] {
        bool is_null = false;
        const Datum base = column(key.column, first, &is_null);
        const Datum value = column(key.column, row, &is_null);
        return DatumGetBool(FunctionCall5Coll(
            &binding_->within->in_range, binding_->values[key.column]->collation, value, base,
            setup_.within_bound, BoolGetDatum(key.descending), BoolGetDatum(!key.descending)));
    });
}

}  // namespace rowmatch

ROWMATCH_FUNCTION(rowmatch_operand) {
    if (PG_ARGISNULL(0))
        rowmatch::raise_misplaced_marker();
    const auto* operand = reinterpret_cast<const rowmatch::Operand*>(PG_GETARG_POINTER(0));
    return operand->binding->evaluator->evaluate(*operand, &fcinfo->isnull);
}

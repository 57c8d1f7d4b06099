#include "core/eval/scalar.h"

#include "core/eval/strings.h"

namespace rowmatch {
namespace {

Value truth(const ExpressionNode& node, bool value) {
    return {static_cast<Word>(value != node.negated)};
}

Value initial_state(const Aggregate& aggregate) {
    return aggregate.kind == Aggregate::Kind::count ? Value::of(0) : Value::null();
}

// On a tie min and max take the later value, as the server's do. That tells 0 from -0.
Value combine(Aggregate::Kind kind, Word state, Word value) {
    static const ExpressionNode no_parameters;
    switch (kind) {
        case Aggregate::Kind::sum:
            return calculate(Op::add, no_parameters, state, value);
        case Aggregate::Kind::float_sum:
            return calculate(Op::float_add, no_parameters, state, value);
        case Aggregate::Kind::min:
            return {as_integer(state) < as_integer(value) ? state : value};
        case Aggregate::Kind::max:
            return {as_integer(value) < as_integer(state) ? state : value};
        case Aggregate::Kind::float_min:
            return {float_less(as_float(state), as_float(value)) ? state : value};
        case Aggregate::Kind::float_max:
            return {float_less(as_float(value), as_float(state)) ? state : value};
        default:
            return Value::unsure();
    }
}

}  // namespace

ScalarEvaluator::ScalarEvaluator(const Clause& clause, Window& window, MatchState& match,
                                 Pager& pager)
    : clause_(clause), window_(window), match_(match), pager_(pager) {
    for (const Aggregate& aggregate : clause.aggregates) {
        accumulators_.push_back(
            std::make_unique<Accumulator>(pager, match.set(aggregate.set).add_watcher()));
    }
}

inline Value ScalarEvaluator::read_column(const ExpressionNode& node, int64_t row) {
    if (window_.is_null(node.index, row))
        return Value::null();
    return {window_.word(node.index, row)};
}

// evaluate, with the commonest leaves handled without a call.
[[gnu::always_inline]] inline Value ScalarEvaluator::operand(int index, int64_t row) {
    const ExpressionNode* node = &clause_.nodes[index];
    if (node->op == Op::navigate) {
        row = match_.locate(clause_.navigations[node->index]);
        if (row == no_row)
            return Value::null();
        index = node->left;
        node = &clause_.nodes[index];
    }
    if (node->op == Op::column)
        return read_column(*node, row);
    if (node->op == Op::constant)
        return Value::of(node->value);
    return evaluate(index, row);
}

// The operators that are not strict. They stop early where the server's do.
Value ScalarEvaluator::logical(const ExpressionNode& node, int64_t row) {
    const Value left = evaluate(node.left, row);
    if (left.is_unsure())
        return left;
    if (node.op == Op::is_null)
        return truth(node, left.is_null());
    if (node.op == Op::coalesce)
        return left.is_null() ? evaluate(node.right, row) : left;

    const bool decisive = node.op == Op::either;
    if (left.is_known() && (left.word != 0) == decisive)
        return truth(node, decisive);
    const Value right = evaluate(node.right, row);
    if (!right.is_known())
        return right;
    if ((right.word != 0) == decisive)
        return truth(node, decisive);
    return left.is_null() ? left : truth(node, !decisive);
}

Value ScalarEvaluator::evaluate(int index, int64_t row) {
    const ExpressionNode& node = clause_.nodes[index];
    switch (node.op) {
        case Op::constant:
        case Op::column:
        case Op::navigate:
            return operand(index, row);
        case Op::null:
            return Value::null();
        case Op::unsure:
            return Value::unsure();
        case Op::numeric_column: {
            const Value value = read_column(node, row);
            return value.is_null()
                       ? value
                       : decode_numeric(window_, value.word, static_cast<int>(node.value));
        }
        case Op::aggregate:
            return aggregate(node.index);
        case Op::match_number:
            return Value::of(match_.match_number);
        case Op::coalesce:
        case Op::is_null:
        case Op::both:
        case Op::either:
            return logical(node, row);
        case Op::choose: {
            const Value test = evaluate(node.left, row);
            const ExpressionNode& branches = clause_.nodes[node.right];
            if (test.is_unsure())
                return test;
            return operand(test.is_known() && test.word != 0 ? branches.left : branches.right, row);
        }
        case Op::check_sign: {
            const Value value = evaluate(node.left, row);
            const int64_t i = as_integer(value.word);
            if (!value.is_known() || i < -node.value || i > node.value)
                return value;
            const Value exact = node.right < 0 ? Value::null() : evaluate(node.right, row);
            return exact.is_known() && exact.word != 0 ? value : Value::unsure();
        }
        default:
            break;
    }

    const Value left = operand(node.left, row);
    const Value right = node.right < 0 ? Value{} : operand(node.right, row);
    if (!left.is_known() || !right.is_known())
        return {0, std::max(left.state, right.state)};
    const Word a = left.word;
    const Word b = right.word;
    switch (node.op) {
        case Op::less:
            return truth(node, as_integer(a) < as_integer(b));
        case Op::equal:
            return truth(node, a == b);
        case Op::float_less:
            return truth(node, float_less(as_float(a), as_float(b)));
        case Op::float_equal:
            return truth(node, float_equal(as_float(a), as_float(b)));
        case Op::string_equal:
            return truth(node, strings_equal(window_, a, b));
        case Op::string_is:
        case Op::like: {
            const Value test = read_string(window_, node, a);
            return test.is_known() ? truth(node, test.word != 0) : test;
        }
        case Op::json_text:
        case Op::json_integer:
        case Op::json_numeric:
            return read_string(window_, node, a);
        case Op::identity:
            return truth(node, a != 0);
        default:
            return calculate(node.op, node, a, b);
    }
}

inline Value ScalarEvaluator::fold(const Aggregate& aggregate, Value state, int64_t row) {
    if (state.is_unsure())
        return state;
    if (aggregate.filter >= 0) {
        const Value kept = evaluate(aggregate.filter, row);
        if (!kept.is_known() || kept.word == 0)
            return kept.is_unsure() ? kept : state;
    }
    const Value value = aggregate.argument < 0 ? Value{} : operand(aggregate.argument, row);
    if (!value.is_known())
        return value.is_unsure() ? value : state;
    if (aggregate.kind == Aggregate::Kind::count)
        return {state.word + 1};
    return state.is_null() ? value : combine(aggregate.kind, state.word, value.word);
}

Value ScalarEvaluator::aggregate(int index) {
    const Aggregate& aggregate = clause_.aggregates[index];
    if (aggregate.kind == Aggregate::Kind::host)
        return Value::unsure();
    const int64_t rows = match_.visible_rows(aggregate.set, aggregate.final);
    if (aggregate.argument < 0 && aggregate.filter < 0)
        return Value::of(rows);

    Accumulator& accumulator = *accumulators_[index];
    RowSet& set = match_.set(aggregate.set);
    const int64_t usable = std::min(rows, set.unchanged(accumulator.watcher));
    int64_t done = accumulator.rows;
    Value state = accumulator.state;
    if (usable < done) {
        done = aggregate.in_define ? usable : 0;
        if (done > 0)
            state = accumulator.history[done - 1];
    }
    if (done == 0)
        state = initial_state(aggregate);

    for (; done < rows; done++) {
        pager_.step();
        state = fold(aggregate, state, set.nth(done));
        if (aggregate.in_define)
            accumulator.history.writable(done) = state;
    }
    accumulator.rows = done;
    return accumulator.state = state;
}

}  // namespace rowmatch

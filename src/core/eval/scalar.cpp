#include "core/eval/scalar.h"

#include "core/eval/strings.h"

namespace rowmatch {
namespace {

Value truth(const ExpressionNode& node, bool value) {
    return {static_cast<Word>(value != node.negated)};
}

Value initial_state(const Aggregate& aggregate) {
    const bool counts = aggregate.kind == Aggregate::Kind::count ||
                        aggregate.kind == Aggregate::Kind::count_distinct;
    return counts ? Value::of(0) : Value::null();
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

// The same cell is often read several times in a row, as a.price is, or price and avg(price).
inline Value ScalarEvaluator::read_numeric(const ExpressionNode& node, int64_t row) {
    const Value stored = read_column(node, row);
    if (stored.is_null() || !is_inline(stored.word))
        return stored.is_null()
                   ? stored
                   : decode_numeric(window_, stored.word, static_cast<int>(node.value));
    Decoded& known = decoded_[(stored.word * 0x9e3779b97f4a7c15) >> 56];
    if (known.stored != stored.word || known.scale != node.value)
        known = {stored.word, node.value,
                 decode_numeric(window_, stored.word, static_cast<int>(node.value))};
    return known.value;
}

// evaluate, with constants handled without a call.
inline Value ScalarEvaluator::operand(int index, int64_t row) {
    const ExpressionNode& node = clause_.nodes[index];
    return node.op == Op::constant ? Value::of(node.value) : evaluate(index, row);
}

inline Value ScalarEvaluator::navigate(const ExpressionNode& node) {
    const int64_t row = match_.locate(clause_.navigations[node.index]);
    if (row == no_row)
        return Value::null();
    const ExpressionNode& value = clause_.nodes[node.left];
    return value.op == Op::column ? read_column(value, row) : evaluate(node.left, row);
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

template <Op op>
Value ScalarEvaluator::apply(const ExpressionNode& node, int64_t row) {
    switch (op) {
        case Op::constant:
            return Value::of(node.value);
        case Op::column:
            return read_column(node, row);
        case Op::numeric_column:
            return read_numeric(node, row);
        case Op::navigate:
            return navigate(node);
        case Op::null:
            return Value::null();
        case Op::unsure:
            return Value::unsure();
        case Op::aggregate: {
            const Value value = aggregate(node.index);
            return node.value == 0 || value.is_unsure()
                       ? value
                       : Value{accumulators_[node.index]->state.inputs};
        }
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
    switch (op) {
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
            return calculate(op, node, a, b);
    }
}

constinit const std::array<ScalarEvaluator::Step, op_count> ScalarEvaluator::steps_ =
    []<size_t... op>(std::index_sequence<op...>) {
    return std::array<Step, op_count>{&step<static_cast<Op>(op)>...};
}
(std::make_index_sequence<op_count>());

void ScalarEvaluator::fold_distinct(const Aggregate& aggregate, Accumulator& accumulator,
                                    Word value) {
    key_.assign(1, value);
    if (aggregate.of_strings && !is_inline(value)) {
        const size_t size = window_.string_size(value);
        key_.assign(2 + size / sizeof(Word), 0);
        key_[0] = size;
        window_.copy_string(value, reinterpret_cast<char*>(&key_[1]));
    }
    const KeyTable::Id entry = accumulator.seen.insert(key_);
    if (std::exchange(accumulator.seen.value(entry), 1) == 0)
        accumulator.state = {{accumulator.state.value.word + 1}, entry};
}

inline void ScalarEvaluator::fold(const Aggregate& aggregate, Accumulator& accumulator,
                                  int64_t row) {
    auto& [state, inputs] = accumulator.state;
    if (aggregate.kind == Aggregate::Kind::count_distinct)
        inputs = 0;
    if (state.is_unsure())
        return;
    const Value kept = aggregate.filter < 0 ? Value::of(1) : evaluate(aggregate.filter, row);
    if (!kept.is_known() || kept.word == 0) {
        state = kept.is_unsure() ? kept : state;
        return;
    }
    const Value value = aggregate.argument < 0 ? Value{} : operand(aggregate.argument, row);
    if (!value.is_known()) {
        state = value.is_unsure() ? value : state;
    } else if (aggregate.kind == Aggregate::Kind::count) {
        state.word++;
    } else if (aggregate.kind == Aggregate::Kind::count_distinct) {
        fold_distinct(aggregate, accumulator, value.word);
    } else {
        state = inputs++ == 0 ? value : combine(aggregate.kind, state.word, value.word);
    }
}

// Goes back to the state after so many rows, or if it kept no history, after none.
inline void ScalarEvaluator::rewind(const Aggregate& aggregate, Accumulator& accumulator,
                                    int64_t rows) {
    rows = aggregate.in_define ? rows : 0;
    if (aggregate.kind == Aggregate::Kind::count_distinct && rows == 0)
        accumulator.seen.clear();
    for (; !accumulator.seen.empty() && accumulator.rows > rows; accumulator.rows--) {
        if (const KeyTable::Id entry = accumulator.history[accumulator.rows - 1].inputs; entry != 0)
            accumulator.seen.value(entry) = 0;
    }
    accumulator.rows = rows;
    accumulator.state = rows > 0 ? accumulator.history[rows - 1] : State{initial_state(aggregate)};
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
    if (usable < accumulator.rows || accumulator.rows == 0)
        rewind(aggregate, accumulator, std::min(usable, accumulator.rows));
    for (; accumulator.rows < rows; accumulator.rows++) {
        pager_.step();
        fold(aggregate, accumulator, set.nth(accumulator.rows));
        if (aggregate.in_define)
            accumulator.history.writable(accumulator.rows) = accumulator.state;
    }
    return accumulator.state.value;
}

}  // namespace rowmatch

// Compiled expressions: the part of SQL that the core can evaluate without the host.
//
// Types are gone by this point. Dates, timestamps and numerics with a fixed scale are integers,
// and the host's compiler adds the range checks that their operators would make. Whenever the host
// might raise an error or give another answer (overflow, a numeric that does not fit, a division
// by zero), the result is "unsure", and the host evaluates the original expression if the value is
// ever needed. So compiled code never fails, and may run on rows that the pattern never tests.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "core/rows/row.h"

namespace rowmatch {

enum class Op : uint8_t {
    constant,  // `value`
    null,
    unsure,          // always, as for a constant that does not fit in a word
    column,          // `index`
    numeric_column,  // `index`, times 10 ^ `value`
    navigate,        // `left`, on the row that navigation `index` finds
    aggregate,       // `index`; if `value`, how many inputs it has had
    match_number,
    choose,      // if `left` is true, the `left` of `right`, and otherwise its `right`
    branches,    // only as the `right` of choose
    check_sign,  // `left`, if it is further than `value` from zero, or `right` exists and is true

    // These read the text of the field at `path` in the jsonb `left`.
    json_text,
    json_integer,
    json_numeric,  // times 10 ^ `value`

    check_range,  // `left`, if it is between `value` and `high`
    absolute,
    to_float,
    float_absolute,
    round_to_float4,

    add,
    subtract,
    multiply,
    divide,
    modulo,
    quotient,  // times `value`, and off by less than one; exact if that is an integer
    float_add,
    float_subtract,
    float_multiply,
    float_divide,
    coalesce,

    // These give booleans, and `negated` inverts them.
    less,
    equal,
    float_less,
    float_equal,
    string_equal,
    string_is,  // `left`, or the text of its field at `path`, equals `text`
    like,       // likewise, for a `text` from prepare_like; in UTF-8 if `value`
    is_null,
    identity,
    both,
    either,
};

inline constexpr size_t op_count = static_cast<size_t>(Op::either) + 1;

// `left` and `right` are indexes of earlier nodes.
struct ExpressionNode {
    Op op = Op::null;
    bool negated = false;
    int left = -1;
    int right = -1;
    int index = 0;
    int64_t value = 0;
    int64_t high = 0;
    std::string text{};
    std::vector<std::string> path{};
};

// Expressions are evaluated recursively, so the host's compiler gives up at about this size.
inline constexpr int max_expression_nodes = 256;

struct Value {
    enum class State : uint8_t { known, null, unsure };

    static Value null() { return {0, State::null}; }
    static Value unsure() { return {0, State::unsure}; }
    static Value of(int64_t integer) { return {static_cast<Word>(integer)}; }

    bool is_known() const { return state == State::known; }
    bool is_null() const { return state == State::null; }
    bool is_unsure() const { return state == State::unsure; }

    Word word = 0;
    State state = State::known;
};

inline int64_t as_integer(Word word) {
    return static_cast<int64_t>(word);
}

inline double as_float(Word word) {
    return std::bit_cast<double>(word);
}

// NaN is above everything and equal to itself.
inline bool float_less(double a, double b) {
    return !std::isnan(a) && !(a >= b);
}

inline bool float_equal(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

// Infinite results, and zeroes that may be underflows, are for the host to judge.
inline Value float_result(double result, bool zero_is_exact) {
    if (!std::isfinite(result) || (result == 0 && !zero_is_exact))
        return Value::unsure();
    return {std::bit_cast<Word>(result)};
}

// Below this, a double's rounding errors and those of the host's 16 digits add up to under a half.
inline constexpr double max_quotient = 5e14;

inline Value rounded_quotient(double dividend, double divisor, double factor) {
    const double quotient = dividend / divisor * factor;
    if (divisor == 0 || std::fabs(quotient) >= max_quotient)
        return Value::unsure();
    const auto whole = static_cast<int64_t>(quotient);
    return Value::of(whole + static_cast<int64_t>(2 * (quotient - static_cast<double>(whole))));
}

// The operations from check_range to float_divide. Unary ones ignore `b`.
[[gnu::always_inline]] inline Value calculate(Op op, const ExpressionNode& node, Word a, Word b) {
    const int64_t i = as_integer(a);
    const int64_t j = as_integer(b);
    const double x = as_float(a);
    const double y = as_float(b);
    int64_t result = 0;
    switch (op) {
        case Op::check_range:
            return i >= node.value && i <= node.high ? Value{a} : Value::unsure();
        case Op::absolute:
            return i == INT64_MIN ? Value::unsure() : Value::of(i < 0 ? -i : i);
        case Op::to_float:
            return {std::bit_cast<Word>(static_cast<double>(i))};
        case Op::float_absolute:
            return {std::bit_cast<Word>(std::fabs(x))};
        case Op::round_to_float4:
            return float_result(static_cast<float>(x), x == 0);
        case Op::add:
            return __builtin_add_overflow(i, j, &result) ? Value::unsure() : Value::of(result);
        case Op::subtract:
            return __builtin_sub_overflow(i, j, &result) ? Value::unsure() : Value::of(result);
        case Op::multiply:
            return __builtin_mul_overflow(i, j, &result) ? Value::unsure() : Value::of(result);
        case Op::divide:
            return j == 0 || i == INT64_MIN ? Value::unsure() : Value::of(i / j);
        case Op::modulo:
            return j == 0 || i == INT64_MIN ? Value::unsure() : Value::of(i % j);
        case Op::quotient:
            return rounded_quotient(static_cast<double>(i), static_cast<double>(j),
                                    static_cast<double>(node.value));
        case Op::float_add:
            return float_result(x + y, true);
        case Op::float_subtract:
            return float_result(x - y, true);
        case Op::float_multiply:
            return float_result(x * y, x == 0 || y == 0);
        case Op::float_divide:
            return y == 0 ? Value::unsure() : float_result(x / y, x == 0);
        default:
            return Value::unsure();
    }
}

}  // namespace rowmatch

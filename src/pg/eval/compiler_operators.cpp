// What each built-in operator and cast means in terms of integers and doubles.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/eval/strings.h"
#include "pg/boundary.h"
#include "pg/eval/compiler.h"
#include "pg/eval/intervals.h"

extern "C" {
#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "utils/date.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
}

namespace rowmatch {
namespace {

constexpr int64_t min_date = DATETIME_MIN_JULIAN - POSTGRES_EPOCH_JDATE;
constexpr int64_t max_date = DATE_END_JULIAN - POSTGRES_EPOCH_JDATE - 1;
constexpr int64_t max_exact_in_double = int64_t{1} << 53;

// Server code.
FormData_pg_operator look_up_operator(Oid oid) {
    HeapTuple tuple = SearchSysCache1(OPEROID, ObjectIdGetDatum(oid));
    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for operator %u", oid);
    const FormData_pg_operator form = *reinterpret_cast<Form_pg_operator>(GETSTRUCT(tuple));
    ReleaseSysCache(tuple);
    return form;
}

bool is_number(ValueType type) {
    return type == ValueType::integer || type == ValueType::floating || type == ValueType::numeric;
}

bool is_timestamp(ValueType type) {
    return type == ValueType::timestamp || type == ValueType::timestamptz;
}

int64_t float_word(double value) {
    return std::bit_cast<int64_t>(value);
}

int64_t scale_slack(int64_t slack, int64_t factor) {
    int64_t product = 0;
    return __builtin_mul_overflow(slack, factor, &product) || product == INT64_MIN
               ? INT64_MAX
               : std::abs(product);
}

}  // namespace

Compiled Compiler::in_range(const Compiled& value, int64_t low, int64_t high) {
    const int node =
        clause_.add_node({.op = Op::check_range, .left = value.node, .value = low, .high = high});
    return {node, value.type, value.scale};
}

// Leaves the infinities to the server.
Compiled Compiler::finite(Compiled value) {
    if (value.type == ValueType::date)
        return in_range(value, min_date, max_date);
    return in_range(value, MIN_TIMESTAMP, END_TIMESTAMP - 1);
}

Compiled Compiler::date_to_timestamp(Compiled date) {
    date = in_range(date, min_date, TIMESTAMP_END_JULIAN - POSTGRES_EPOCH_JDATE - 1);
    return combine(ValueType::timestamp, Op::multiply, date,
                   literal(ValueType::integer, USECS_PER_DAY));
}

void Compiler::align_scales(Compiled& left, Compiled& right) {
    const int scale = std::max(left.scale, right.scale);
    for (Compiled* side : {&left, &right}) {
        if (side->scale == scale)
            continue;
        const int64_t factor = power_of_ten(scale - side->scale);
        const ExpressionNode& node = clause_.nodes[side->node];
        int64_t product = 0;
        if (node.op == Op::constant && !__builtin_mul_overflow(node.value, factor, &product))
            side->node = literal(side->type, product).node;
        else
            side->node =
                combine(side->type, Op::multiply, *side, literal(ValueType::integer, factor)).node;
        side->slack = scale_slack(side->slack, factor);
        side->scale = scale;
    }
}

// Checks that a result fits the type that the server would compute it in.
MaybeCompiled Compiler::narrow(Oid type, Compiled value) {
    if (type == INT2OID)
        return in_range(value, INT16_MIN, INT16_MAX);
    if (type == INT4OID)
        return in_range(value, INT32_MIN, INT32_MAX);
    if (type == FLOAT4OID)
        return combine(value.type, Op::round_to_float4, value, {});
    return value;
}

// A prefix operator has a `left` with no node.
MaybeCompiled Compiler::apply_operator(Oid op, Oid collation, MaybeCompiled left,
                                       MaybeCompiled right) {
    if (op >= FirstGenbkiObjectId || !left || !right)
        return {};
    const FormData_pg_operator form = call_server([&] { return look_up_operator(op); });
    const std::string_view name = NameStr(form.oprname);
    if (value_type(form.oprright) != right->type)
        return {};
    if (!OidIsValid(form.oprleft)) {
        if (name != "-" || !is_number(right->type))
            return {};
        const int64_t minus_one = right->type == ValueType::floating ? float_word(-1) : -1;
        return arithmetic('*', form.oprresult, literal(right->type, minus_one), *right);
    }
    if (value_type(form.oprleft) != left->type)
        return {};

    if (left->type == ValueType::text && (name == "~~" || name == "!~~"))
        return like(name == "!~~", collation, *left, *right);
    if (form.oprresult == BOOLOID)
        return compare(name, collation, *left, *right);
    if (name.size() != 1)
        return {};
    if (is_number(left->type) && left->type == right->type)
        return arithmetic(name[0], form.oprresult, *left, *right);
    return name == "+" || name == "-" ? datetime_arithmetic(name[0], *left, *right) : std::nullopt;
}

MaybeCompiled Compiler::compare(std::string_view name, Oid collation, Compiled left,
                                Compiled right) {
    const bool equality = name == "=" || name == "<>";
    if (!equality && name != "<" && name != "<=" && name != ">" && name != ">=")
        return {};
    if (left.type == ValueType::date && right.type == ValueType::timestamp)
        left = date_to_timestamp(left);
    if (left.type == ValueType::timestamp && right.type == ValueType::date)
        right = date_to_timestamp(right);
    const ValueType type = left.type;
    if (type != right.type || type == ValueType::boolean || type >= ValueType::jsonb ||
        (!equality && (type == ValueType::text || type == ValueType::enumeration)))
        return {};

    const bool negated = name == "<>" || name == "<=" || name == ">=";
    if (type == ValueType::text)
        return compare_text(negated, collation, left, right);
    align_scales(left, right);
    if (name == ">" || name == "<=")
        std::swap(left, right);
    if (left.slack > 0 || right.slack > 0) {
        const Compiled difference =
            with_slack(combine(type, Op::subtract, left, right), left, right);
        left = emit(type, {.op = Op::check_sign,
                           .left = difference.node,
                           .right = difference.is_exact,
                           .value = difference.slack});
        right = literal(type, 0);
    }
    const Op op = type == ValueType::floating ? (equality ? Op::float_equal : Op::float_less)
                                              : (equality ? Op::equal : Op::less);
    return combine(ValueType::boolean, op, left, right, negated);
}

MaybeCompiled Compiler::arithmetic(char sign, Oid result, Compiled left, Compiled right) {
    struct Operation {
        char sign;
        Op integer;
        Op floating;
    };
    static constexpr Operation operations[] = {
        {'+', Op::add, Op::float_add},
        {'-', Op::subtract, Op::float_subtract},
        {'*', Op::multiply, Op::float_multiply},
        {'/', Op::divide, Op::float_divide},
        {'%', Op::modulo, Op::null},
    };
    const Operation* operation =
        std::find_if(std::begin(operations), std::end(operations),
                     [&](const Operation& each) { return each.sign == sign; });
    if (operation == std::end(operations))
        return {};

    const ValueType type = left.type;
    if (type != ValueType::numeric)
        return narrow(
            result,
            combine(type, type == ValueType::floating ? operation->floating : operation->integer,
                    left, right));
    if (sign == '/')
        return divide_numerics(left, right);
    if (sign != '*') {
        align_scales(left, right);
        Compiled value = with_slack(combine(type, operation->integer, left, right), left, right);
        value.scale = left.scale;
        return sign == '%' && value.slack > 0 ? MaybeCompiled() : value;
    }

    if (right.slack > 0)
        std::swap(left, right);
    const bool by_constant = clause_.nodes[right.node].op == Op::constant;
    if (left.scale + right.scale > max_numeric_scale || (left.slack > 0 && !by_constant))
        return {};
    left.slack = scale_slack(left.slack, clause_.nodes[right.node].value);
    left.scale += right.scale;
    left.node = combine(type, Op::multiply, left, right).node;
    left.constant = nullptr;
    return left;
}

// The server rounds a quotient to 16 digits or more, so it too is exact if this one is.
MaybeCompiled Compiler::divide_numerics(const Compiled& dividend, const Compiled& divisor) {
    const int scale = std::max(dividend.scale, default_numeric_scale);
    const int shift = scale - dividend.scale + divisor.scale;
    if (dividend.slack > 0 || divisor.slack > 0 || shift > max_numeric_scale)
        return {};
    const ValueType type = ValueType::numeric;
    const Compiled scaled =
        combine(type, Op::multiply, dividend, literal(type, power_of_ten(shift)));
    const Compiled is_exact = combine(ValueType::boolean, Op::equal,
                                      combine(type, Op::modulo, scaled, divisor), literal(type, 0));
    const int node = clause_.add_node({.op = Op::quotient,
                                       .left = dividend.node,
                                       .right = divisor.node,
                                       .value = power_of_ten(shift)});
    return Compiled{node, type, scale, nullptr, 1, is_exact.node};
}

// For the sum or difference of two values.
Compiled Compiler::with_slack(Compiled result, const Compiled& left, const Compiled& right) {
    if (__builtin_add_overflow(left.slack, right.slack, &result.slack))
        result.slack = INT64_MAX;
    if (left.slack == 0 || right.slack == 0)
        result.is_exact = left.slack == 0 ? right.is_exact : left.is_exact;
    else if (left.is_exact != no_node && right.is_exact != no_node)
        result.is_exact =
            clause_.add_node({.op = Op::both, .left = left.is_exact, .right = right.is_exact});
    return result;
}

MaybeCompiled Compiler::datetime_arithmetic(char sign, Compiled left, Compiled right) {
    if (left.slack > 0 || right.slack > 0)
        return {};
    const Op op = sign == '+' ? Op::add : Op::subtract;
    if (right.type == ValueType::interval && left.type == ValueType::date)
        return shift_timestamp(sign, date_to_timestamp(left), right);
    if (right.type == ValueType::interval && is_timestamp(left.type))
        return shift_timestamp(sign, left, right);
    if (left.type == ValueType::date && right.type == ValueType::integer)
        return finite(combine(ValueType::date, op, finite(left), right));
    if (sign == '-' && left.type == right.type && left.type == ValueType::date)
        return narrow(INT4OID, combine(ValueType::integer, op, finite(left), finite(right)));
    if (sign == '-' && left.type == right.type && is_timestamp(left.type))
        return combine(ValueType::interval, op, finite(left), finite(right));
    return {};
}

MaybeCompiled Compiler::shift_timestamp(char sign, Compiled timestamp, const Compiled& interval) {
    if (interval.constant == nullptr)
        return {};
    const std::optional<Shift> shift = shift_of(*DatumGetIntervalP(interval.constant->constvalue),
                                                timestamp.type == ValueType::timestamptz);
    if (!shift)
        return {};
    Compiled result = combine(timestamp.type, sign == '+' ? Op::add : Op::subtract,
                              in_range(timestamp, shift->low, shift->high), interval);
    result.slack = shift->slack;
    return result;
}

Compiled Compiler::numeric_to_float(Compiled value) {
    // Both sides are exact, so the quotient is rounded once, as the server's strtod rounds.
    const auto divisor = static_cast<double>(power_of_ten(value.scale));
    value = in_range(value, -max_exact_in_double, max_exact_in_double);
    return combine(ValueType::floating, Op::float_divide,
                   combine(ValueType::floating, Op::to_float, value, {}),
                   literal(ValueType::floating, float_word(divisor)));
}

MaybeCompiled Compiler::function(const FuncExpr* call) {
    const MaybeCompiled argument =
        list_length(call->args) == 1 ? approximate(linitial(call->args)) : std::nullopt;
    if (!argument || (argument->slack > 0 && call->funcid != F_ABS_NUMERIC))
        return {};
    Compiled value = *argument;
    value.constant = nullptr;
    switch (call->funcid) {
        case F_ABS_INT2:
        case F_ABS_INT4:
        case F_ABS_INT8:
        case F_ABS_NUMERIC:
            value.node = combine(value.type, Op::absolute, value, {}).node;
            return narrow(call->funcresulttype, value);
        case F_ABS_FLOAT4:
        case F_ABS_FLOAT8:
            return combine(value.type, Op::float_absolute, value, {});
        case F_INT8_INT2:
        case F_INT8_INT4:
        case F_INT4_INT2:
        case F_INT4_INT8:
        case F_INT2_INT4:
        case F_INT2_INT8:
        case F_FLOAT8_FLOAT4:
        case F_FLOAT4_FLOAT8:
            return narrow(call->funcresulttype, value);
        case F_NUMERIC_INT2:
        case F_NUMERIC_INT4:
        case F_NUMERIC_INT8:
            return Compiled{value.node, ValueType::numeric};
        case F_FLOAT8_INT2:
        case F_FLOAT8_INT4:
        case F_FLOAT8_INT8:
            return combine(ValueType::floating, Op::to_float, value, {});
        case F_FLOAT8_NUMERIC:
            return numeric_to_float(value);
        case F_TIMESTAMP_DATE:
            return date_to_timestamp(value);
        default:
            return {};
    }
}

}  // namespace rowmatch

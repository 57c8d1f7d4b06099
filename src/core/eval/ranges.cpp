// Each arithmetic operator here is monotonic in each operand while the other stays the same, even
// when it rounds, so its extremes are at the corners: [2, 3] - [10, 20] is [2 - 20, 3 - 10].
// Division is not if the divisor can be zero, and then nothing is known.
#include "core/eval/ranges.h"

namespace rowmatch {
namespace {

int64_t to_ordered(Word word, Domain domain) {
    if (domain != Domain::floating)
        return domain == Domain::boolean ? static_cast<int64_t>(word != 0) : as_integer(word);
    if (std::isnan(as_float(word)))
        return INT64_MAX;
    return as_integer(word) < 0 ? -(as_integer(word) & INT64_MAX) : as_integer(word);
}

Word from_ordered(int64_t value, Domain domain) {
    return domain == Domain::floating && value < 0 ? static_cast<Word>(-value | INT64_MIN) : value;
}

bool includes_zero(const Range& range) {
    return range.low <= 0 && range.high >= 0;
}

Range truths(const ExpressionNode& node, bool may_be_true, bool may_be_false, bool may_be_null) {
    if (node.negated)
        std::swap(may_be_true, may_be_false);
    return {may_be_false ? 0 : 1, may_be_true ? 1 : 0, may_be_null};
}

Range calculate_corners(const ExpressionNode& node, const Range& a, const Range& b) {
    const Op op = node.op;
    if ((op == Op::divide || op == Op::quotient || op == Op::float_divide) && includes_zero(b))
        return Range::unknown();
    const Domain from = operand_domain(op, Domain::integer);
    const Domain to = op == Op::to_float ? Domain::floating : from;
    Range result{.may_be_null = a.may_be_null || b.may_be_null};
    for (const int64_t x : {a.low, a.high}) {
        result.add(
            Range::of(calculate(op, node, from_ordered(x, from), from_ordered(b.low, from)), to));
        if (node.right >= 0 && b.high != b.low)
            result.add(Range::of(
                calculate(op, node, from_ordered(x, from), from_ordered(b.high, from)), to));
    }
    if ((op == Op::absolute || op == Op::float_absolute) && includes_zero(a))
        result.low = 0;
    return result;
}

// Long strings that are equal have different words.
bool is_one_short_string(const Range& range) {
    return range.low == range.high && is_inline(range.low);
}

}  // namespace

Range Range::of(Value value, Domain domain) {
    if (!value.is_known())
        return {.may_be_null = value.is_null(), .may_be_unsure = value.is_unsure()};
    const int64_t ordered = to_ordered(value.word, domain);
    return {ordered, ordered};
}

bool has_range_rule(Op op) {
    return op == Op::check_sign || (op >= Op::check_range && op != Op::modulo &&
                                    op != Op::string_is && op != Op::like && op != Op::is_null);
}

Domain operand_domain(Op op, Domain result) {
    switch (op) {
        case Op::float_absolute:
        case Op::round_to_float4:
        case Op::float_add:
        case Op::float_subtract:
        case Op::float_multiply:
        case Op::float_divide:
        case Op::float_less:
        case Op::float_equal:
            return Domain::floating;
        case Op::identity:
        case Op::both:
        case Op::either:
            return Domain::boolean;
        case Op::coalesce:
            return result;
        default:
            return Domain::integer;
    }
}

Range apply_to_ranges(const ExpressionNode& node, const Range& a, const Range& b) {
    if (a.may_be_unsure || b.may_be_unsure)
        return Range::unknown();
    const bool null = a.may_be_null || b.may_be_null;
    if (node.op == Op::both)
        return truths(node, a.high > 0 && b.high > 0, a.low <= 0 || b.low <= 0, null);
    if (node.op == Op::either)
        return truths(node, a.high > 0 || b.high > 0, a.low <= 0 && b.low <= 0, null);
    if (node.op == Op::coalesce) {
        Range result{a.low, a.high};
        result.add(a.may_be_null ? b : Range{});
        return result;
    }
    if (!a.has_values() || !b.has_values())
        return {.may_be_null = null};

    switch (node.op) {
        case Op::less:
        case Op::float_less:
            return truths(node, a.low < b.high, a.high >= b.low, null);
        case Op::string_equal:
            if (!is_one_short_string(a) && !is_one_short_string(b))
                return Range::unknown();
            [[fallthrough]];
        case Op::equal:
        case Op::float_equal:
            return truths(node, a.low <= b.high && b.low <= a.high,
                          a.low != b.high || b.low != a.high, null);
        case Op::identity:
            return truths(node, a.high > 0, a.low <= 0, null);
        case Op::check_sign:
            return a.low > node.value || a.high < -node.value ? a : Range::unknown();
        default:
            return calculate_corners(node, a, b);
    }
}

}  // namespace rowmatch

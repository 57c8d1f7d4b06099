// Interval arithmetic on compiled expressions: what an operator can give, if all that is known of
// each operand is its least and greatest value over some rows.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/eval/expression.h"

namespace rowmatch {

// How a word is to be read.
enum class Domain : uint8_t { integer, floating, boolean };

// A float is held as an integer that sorts as it does, and a boolean as 0 or 1.
struct Range {
    static Range of(Value value, Domain domain);
    static Range unknown() { return {.may_be_unsure = true}; }

    bool has_values() const { return low <= high; }
    bool may_pass() const { return may_be_unsure || high > 0; }
    bool may_fail() const { return may_be_unsure || may_be_null || low <= 0; }

    void add(const Range& other) {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
        may_be_null |= other.may_be_null;
        may_be_unsure |= other.may_be_unsure;
    }

    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    bool may_be_null = false;
    bool may_be_unsure = false;  // and then nothing is known
};

// Whether apply_to_ranges knows the operator.
bool has_range_rule(Op op);

Domain operand_domain(Op op, Domain result);

// A unary operator ignores `b`.
Range apply_to_ranges(const ExpressionNode& node, const Range& a, const Range& b);

}  // namespace rowmatch

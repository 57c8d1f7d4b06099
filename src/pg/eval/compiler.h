// Compiles the expressions that it can into the core's form (core/eval/expression.h). Engine code.
//
// It recognizes only built-in operators on built-in types, and reproduces each one's result
// exactly or leaves the value unsure. Anything else fails to compile and is the server's to run.
//
// A few values, such as the quotient of two numerics, are only approximated, within a known slack.
// They can be added to, scaled and compared, and a comparison is unsure if the sides are too close.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/clause.h"
#include "pg/eval/binding.h"

namespace rowmatch {

enum class ValueType : uint8_t {
    boolean,
    integer,
    floating,
    numeric,  // an integer, scaled
    date,
    time,
    timestamp,
    timestamptz,
    interval,  // microseconds, as comparisons count them
    text,
    enumeration,
    jsonb,
    other,  // can only be tested for null
};

ValueType value_type(Oid base_type);

// Whether texts are equal under the collation only if their bytes are.
bool compares_bytes(Oid collation);

// For a numeric with no declared scale. Values with more decimals go to the server.
inline constexpr int default_numeric_scale = 6;

// What a constant or a parameter stands for during this scan. Null for anything else.
const Const* constant_value(const Node* node, ExprContext* context);

struct Compiled {
    // Whether the word is the value's datum, once a float4 has been narrowed.
    bool is_datum() const { return type != ValueType::numeric && type <= ValueType::timestamptz; }

    int node = no_node;
    ValueType type = ValueType::other;
    int scale = 0;                    // of a numeric
    const Const* constant = nullptr;  // if it is one, and not null
    int64_t slack = 0;                // the server's value can be this far from the word
    int is_exact = no_node;           // a node that is true only where the slack is in fact zero
};

using MaybeCompiled = std::optional<Compiled>;

class Compiler {
  public:
    // The clause must have the binding's navigations and aggregates, in the same order.
    Compiler(const Binding& binding, Clause& clause, ExprContext* context);

    // Must come first. Gives what each aggregate compiled to.
    const std::vector<MaybeCompiled>& compile_aggregates();

    MaybeCompiled compile(const Expression* expression);

  private:
    MaybeCompiled compile_aggregate(const BoundAggregate& bound, Aggregate& aggregate);
    MaybeCompiled average(const BoundAggregate& bound, Aggregate aggregate);
    MaybeCompiled visit(const void* expression);  // gives no slack
    MaybeCompiled approximate(const void* expression);
    MaybeCompiled dispatch(const Node* node);
    MaybeCompiled constant(const Const* value);
    MaybeCompiled operand(const Operand& operand);
    MaybeCompiled column(int index);
    MaybeCompiled logical(const BoolExpr* expression);
    MaybeCompiled boolean_test(const BooleanTest* test);
    MaybeCompiled coalesce(const CoalesceExpr* expression);
    MaybeCompiled choice(const CaseExpr* expression);
    MaybeCompiled choose(const Compiled& test, Compiled first, Compiled second);
    MaybeCompiled list_test(const ScalarArrayOpExpr* test);

    // compiler_operators.cpp
    MaybeCompiled apply_operator(Oid op, Oid collation, MaybeCompiled left, MaybeCompiled right);
    MaybeCompiled function(const FuncExpr* call);
    MaybeCompiled compare(std::string_view name, Oid collation, Compiled left, Compiled right);
    MaybeCompiled arithmetic(char sign, Oid result, Compiled left, Compiled right);
    MaybeCompiled datetime_arithmetic(char sign, Compiled left, Compiled right);
    MaybeCompiled shift_timestamp(char sign, Compiled timestamp, const Compiled& interval);
    MaybeCompiled narrow(Oid type, Compiled value);
    MaybeCompiled divide_numerics(const Compiled& dividend, const Compiled& divisor);
    Compiled with_slack(Compiled result, const Compiled& left, const Compiled& right);
    Compiled numeric_to_float(Compiled value);
    Compiled date_to_timestamp(Compiled date);
    Compiled finite(Compiled value);
    void align_scales(Compiled& left, Compiled& right);

    // compiler_strings.cpp
    MaybeCompiled compare_text(bool negated, Oid collation, Compiled left, Compiled right);
    MaybeCompiled like(bool negated, Oid collation, const Compiled& text, const Compiled& pattern);
    MaybeCompiled json_text(const void* expression);
    MaybeCompiled json_number(const CoerceViaIO* cast);
    Compiled test_text(const Compiled& text, ExpressionNode test);

    Compiled emit(ValueType type, ExpressionNode node) {
        return {clause_.add_node(std::move(node)), type};
    }
    Compiled literal(ValueType type, int64_t value) {
        return emit(type, {.op = Op::constant, .value = value});
    }
    Compiled combine(ValueType type, Op op, const Compiled& left, const Compiled& right,
                     bool negated = false) {
        return emit(type, {.op = op, .negated = negated, .left = left.node, .right = right.node});
    }
    Compiled in_range(const Compiled& value, int64_t low, int64_t high);

    const Binding& binding_;
    Clause& clause_;
    ExprContext* context_;
    std::vector<MaybeCompiled> aggregates_;
    std::vector<MaybeCompiled> averages_;  // likewise for each aggregate
    MaybeCompiled case_operand_;           // of the innermost CASE x WHEN
    size_t first_node_ = 0;                // of the expression being compiled
    int depth_ = 0;
};

}  // namespace rowmatch

#include "pg/eval/compiler.h"

#include <bit>

#include "core/eval/strings.h"
#include "pg/boundary.h"
#include "pg/eval/intervals.h"
#include "pg/values.h"

extern "C" {
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace rowmatch {
namespace {

constexpr int max_list_length = 64;

int declared_scale(int32 typmod) {
    constexpr int32 scale_mask = 0x7ff;  // a negative scale shows as a large one
    const int scale = typmod >= VARHDRSZ ? (typmod - VARHDRSZ) & scale_mask : default_numeric_scale;
    return scale <= max_numeric_scale ? scale : default_numeric_scale;
}

// Empty unless it is a built-in aggregate that takes each row as it comes, or count(DISTINCT).
std::string_view plain_aggregate_name(const BoundAggregate& bound) {
    const Aggref* call = bound.call;
    if (call->aggfnoid >= FirstGenbkiObjectId || call->aggorder != NIL ||
        bound.arguments.size() > 1)
        return {};
    const std::string_view name = call_server([&] { return get_func_name(call->aggfnoid); });
    return call->aggdistinct == NIL || name == "count" ? name : std::string_view();
}

// Whether equal values have equal words, or for text, equal bytes.
bool has_one_form(ValueType type, Oid collation) {
    if (type == ValueType::text)
        return compares_bytes(collation);
    return type == ValueType::integer || type == ValueType::enumeration ||
           (type >= ValueType::numeric && type <= ValueType::timestamptz);
}

// A node that is used twice is evaluated twice, so nesting could make the work exponential.
bool is_too_costly(const Clause& clause, int root) {
    constexpr int max_evaluations = 16 * max_expression_nodes;
    std::vector<int> pending{root};
    for (int evaluations = 0; !pending.empty(); evaluations++) {
        if (evaluations == max_evaluations)
            return true;
        const ExpressionNode& node = clause.nodes[pending.back()];
        pending.pop_back();
        for (const int child : {node.left, node.right}) {
            if (child != no_node)
                pending.push_back(child);
        }
    }
    return false;
}

}  // namespace

// A parameter is a constant for the length of a scan. One that needs a subquery to be run is left
// alone, since that might raise an error that the pattern would never have met.
const Const* constant_value(const Node* node, ExprContext* context) {
    if (!IsA(node, Param))
        return IsA(node, Const) ? reinterpret_cast<const Const*>(node) : nullptr;
    const auto* param = reinterpret_cast<const Param*>(node);
    if (param->paramkind != PARAM_EXTERN &&
        (param->paramkind != PARAM_EXEC ||
         context->ecxt_param_exec_vals[param->paramid].execPlan != nullptr))
        return nullptr;
    return call_server([&] {
        ExprState* state = ExecInitExpr(const_cast<Expr*>(&param->xpr), nullptr);
        bool is_null = false;
        const Datum value = ExecEvalExpr(state, context, &is_null);
        return make_constant(param->paramtype, value, is_null);
    });
}

bool compares_bytes(Oid collation) {
    return OidIsValid(collation) &&
           call_server([&] { return get_collation_isdeterministic(collation); });
}

ValueType value_type(Oid base_type) {
    switch (base_type) {
        case BOOLOID:
            return ValueType::boolean;
        case INT2OID:
        case INT4OID:
        case INT8OID:
            return ValueType::integer;
        case FLOAT4OID:
        case FLOAT8OID:
            return ValueType::floating;
        case NUMERICOID:
            return ValueType::numeric;
        case DATEOID:
            return ValueType::date;
        case TIMEOID:
            return ValueType::time;
        case TIMESTAMPOID:
            return ValueType::timestamp;
        case TIMESTAMPTZOID:
            return ValueType::timestamptz;
        case INTERVALOID:
            return ValueType::interval;
        case TEXTOID:
        case VARCHAROID:
            return ValueType::text;
        case JSONBOID:
            return ValueType::jsonb;
        case ANYENUMOID:
            return ValueType::enumeration;
        default:
            break;
    }
    const bool is_enum = call_server([&] { return type_is_enum(base_type); });
    return is_enum ? ValueType::enumeration : ValueType::other;
}

Compiler::Compiler(const Binding& binding, Clause& clause, ExprContext* context)
    : binding_(binding), clause_(clause), context_(context) {}

MaybeCompiled Compiler::compile(const Expression* expression) {
    first_node_ = clause_.nodes.size();
    const MaybeCompiled result = visit(expression->tree);
    if (result && !is_too_costly(clause_, result->node))
        return result;
    clause_.nodes.resize(first_node_);
    return {};
}

const std::vector<MaybeCompiled>& Compiler::compile_aggregates() {
    for (int i = 0; i < binding_.aggregates.size(); i++) {
        Aggregate aggregate = clause_.aggregates[i];
        MaybeCompiled result = compile_aggregate(*binding_.aggregates[i], aggregate);
        if (result) {
            clause_.aggregates[i] = aggregate;
            result->node = clause_.add_node({.op = Op::aggregate, .index = i});
        }
        averages_.push_back(average(*binding_.aggregates[i], aggregate));
        aggregates_.push_back(result);
    }
    return aggregates_;
}

MaybeCompiled Compiler::compile_aggregate(const BoundAggregate& bound, Aggregate& aggregate) {
    using Kind = Aggregate::Kind;
    const Aggref* call = bound.call;
    const std::string_view name = plain_aggregate_name(bound);
    if (name != "count" && name != "sum" && name != "min" && name != "max")
        return {};

    const MaybeCompiled argument =
        bound.arguments.size() > 0 ? compile(bound.arguments[0]) : Compiled{};
    const MaybeCompiled filter = bound.filter != nullptr ? compile(bound.filter) : Compiled{};
    if (!argument || !filter)
        return {};
    aggregate.argument = argument->node;
    aggregate.filter = filter->node;

    const Compiled result{no_node, value_type(call->aggtype),
                          name == "count" ? 0 : argument->scale};
    const bool floating = result.type == ValueType::floating;
    aggregate.of_strings = argument->type == ValueType::text;
    if (call->aggdistinct != NIL && has_one_form(argument->type, call->inputcollid))
        aggregate.kind = Kind::count_distinct;
    else if (call->aggdistinct != NIL)
        return {};
    else if (name == "count")
        aggregate.kind = Kind::count;
    else if (result.type > ValueType::timestamptz || argument->type > ValueType::timestamptz)
        return {};
    else if (name == "min")
        aggregate.kind = floating ? Kind::float_min : Kind::min;
    else if (name == "max")
        aggregate.kind = floating ? Kind::float_max : Kind::max;
    else if (call->aggtype != FLOAT4OID)
        aggregate.kind = floating ? Kind::float_sum : Kind::sum;
    else
        return {};
    return result;
}

// By way of a sum, which is added to the clause. The aggregate itself stays the server's.
MaybeCompiled Compiler::average(const BoundAggregate& bound, Aggregate aggregate) {
    const ValueType type = value_type(bound.call->aggtype);
    if (plain_aggregate_name(bound) != "avg" || type == ValueType::interval)
        return {};
    MaybeCompiled argument = compile(bound.arguments[0]);
    const MaybeCompiled filter = bound.filter != nullptr ? compile(bound.filter) : Compiled{};
    if (!argument || !filter)
        return {};
    const bool floating = type == ValueType::floating;
    if (floating) {
        // The server also sums the squares, which can overflow, and starts from a positive zero.
        const Compiled is_huge = combine(ValueType::boolean, Op::float_less,
                                         literal(type, std::bit_cast<int64_t>(1e100)),
                                         combine(type, Op::float_absolute, *argument, {}));
        argument = choose(is_huge, emit(type, {.op = Op::unsure}),
                          combine(type, Op::float_add, *argument, literal(type, 0)));
    }
    aggregate.argument = argument->node;
    aggregate.filter = filter->node;
    aggregate.kind = floating ? Aggregate::Kind::float_sum : Aggregate::Kind::sum;
    const int index = static_cast<int>(clause_.aggregates.size());
    clause_.aggregates.push_back(aggregate);
    Compiled sum = emit(type, {.op = Op::aggregate, .index = index});
    sum.scale = argument->scale;
    const Compiled count = emit(type, {.op = Op::aggregate, .index = index, .value = 1});
    if (floating)
        return combine(type, Op::float_divide, sum, combine(type, Op::to_float, count, {}));
    return divide_numerics(sum, count);
}

MaybeCompiled Compiler::visit(const void* expression) {
    const MaybeCompiled result = approximate(expression);
    return result && result->slack == 0 ? result : std::nullopt;
}

MaybeCompiled Compiler::approximate(const void* expression) {
    if (depth_ >= max_expression_nodes ||
        clause_.nodes.size() - first_node_ >= max_expression_nodes)
        return {};
    depth_++;
    const MaybeCompiled result = dispatch(static_cast<const Node*>(expression));
    depth_--;
    return result;
}

MaybeCompiled Compiler::dispatch(const Node* node) {
    if (const Operand* found = operand_of(node))
        return operand(*found);
    if (const Const* value = constant_value(node, context_))
        return constant(value);
    switch (nodeTag(node)) {
        case T_RelabelType: {
            const auto* relabel = reinterpret_cast<const RelabelType*>(node);
            const MaybeCompiled value = visit(relabel->arg);
            const Oid type = call_server([&] { return getBaseType(relabel->resulttype); });
            return value && value->type == value_type(type) ? value : std::nullopt;
        }
        case T_OpExpr: {
            const auto* call = reinterpret_cast<const OpExpr*>(node);
            if (call->opfuncid == F_JSONB_OBJECT_FIELD_TEXT)
                return json_text(call);
            const MaybeCompiled left =
                list_length(call->args) == 2 ? approximate(linitial(call->args)) : Compiled{};
            return apply_operator(call->opno, call->inputcollid, left,
                                  left ? approximate(llast(call->args)) : left);
        }
        case T_FuncExpr:
            return function(reinterpret_cast<const FuncExpr*>(node));
        case T_ScalarArrayOpExpr:
            return list_test(reinterpret_cast<const ScalarArrayOpExpr*>(node));
        case T_BoolExpr:
            return logical(reinterpret_cast<const BoolExpr*>(node));
        case T_BooleanTest:
            return boolean_test(reinterpret_cast<const BooleanTest*>(node));
        case T_CoalesceExpr:
            return coalesce(reinterpret_cast<const CoalesceExpr*>(node));
        case T_CaseExpr:
            return choice(reinterpret_cast<const CaseExpr*>(node));
        case T_CaseTestExpr:
            return case_operand_;
        case T_CoerceViaIO:
            return json_number(reinterpret_cast<const CoerceViaIO*>(node));
        case T_NullTest: {
            const auto* test = reinterpret_cast<const NullTest*>(node);
            const MaybeCompiled value = test->argisrow ? std::nullopt : approximate(test->arg);
            if (!value)
                return {};
            return combine(ValueType::boolean, Op::is_null, *value, {},
                           test->nulltesttype == IS_NOT_NULL);
        }
        default:
            return {};
    }
}

MaybeCompiled Compiler::constant(const Const* value) {
    const Oid base_type = call_server([&] { return getBaseType(value->consttype); });
    const ValueType type = value_type(base_type);
    if (value->constisnull)
        return emit(type, {.op = Op::null});

    const Datum datum = value->constvalue;
    std::optional<int64_t> word;
    int scale = 0;
    if (type == ValueType::interval) {
        word = interval_span(*DatumGetIntervalP(datum));
    } else if (type == ValueType::numeric || type == ValueType::text) {
        const varlena* plain = call_server([&] { return PG_DETOAST_DATUM_PACKED(datum); });
        const std::string_view bytes(VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain));
        if (type == ValueType::text && bytes.size() > max_inline_bytes)
            return Compiled{clause_.add_node({.op = Op::unsure}), type, 0, value};
        if (type == ValueType::text)
            word = make_inline(bytes.data(), bytes.size());
        for (; !word && scale <= max_numeric_scale; scale++) {
            if (const Value decoded = decode_numeric(bytes, scale); decoded.is_known()) {
                word = decoded.word;
                break;
            }
        }
    } else if (type < ValueType::jsonb) {
        word = call_server([&] { return Codec(base_type).encode(datum, nullptr); });
    }
    if (!word)
        return {};
    return Compiled{literal(type, *word).node, type, scale, value};
}

MaybeCompiled Compiler::operand(const Operand& operand) {
    switch (operand.kind) {
        case Operand::Kind::column:
            return column(operand.index);
        case Operand::Kind::navigation: {
            const MaybeCompiled value = visit(binding_.navigations[operand.index]->value->tree);
            if (!value)
                return {};
            const int node =
                clause_.add_node({.op = Op::navigate, .left = value->node, .index = operand.index});
            return Compiled{node, value->type, value->scale};
        }
        case Operand::Kind::aggregate:
            return aggregates_[operand.index] ? aggregates_[operand.index]
                                              : averages_[operand.index];
        case Operand::Kind::match_number:
            return emit(ValueType::integer, {.op = Op::match_number});
        case Operand::Kind::classifier:
        case Operand::Kind::row_number:
            break;
    }
    return {};
}

MaybeCompiled Compiler::column(int index) {
    Column* column = binding_.values[index];
    int32 typmod = column->typmod;
    const ValueType type =
        value_type(call_server([&] { return getBaseTypeAndTypmod(column->type, &typmod); }));
    if (type == ValueType::numeric || type == ValueType::text)
        column->codec.always_detoast();
    if (type == ValueType::numeric) {
        const int scale = declared_scale(typmod);
        return Compiled{
            clause_.add_node({.op = Op::numeric_column, .index = index, .value = scale}), type,
            scale};
    }
    const Compiled value = emit(type == ValueType::interval ? ValueType::other : type,
                                {.op = Op::column, .index = index});
    if (type == ValueType::boolean)
        return combine(type, Op::equal, value, literal(type, 0), true);
    return value;
}

MaybeCompiled Compiler::logical(const BoolExpr* expression) {
    MaybeCompiled result = visit(linitial(expression->args));
    if (result && expression->boolop == NOT_EXPR)
        return combine(ValueType::boolean, Op::identity, *result, {}, true);
    for (int i = 1; result && i < list_length(expression->args); i++) {
        const MaybeCompiled next = visit(list_nth(expression->args, i));
        if (!next)
            return {};
        result = combine(ValueType::boolean, expression->boolop == AND_EXPR ? Op::both : Op::either,
                         *result, *next);
    }
    return result;
}

MaybeCompiled Compiler::boolean_test(const BooleanTest* test) {
    const MaybeCompiled value = visit(test->arg);
    if (!value)
        return {};
    const BoolTestType kind = test->booltesttype;
    if (kind == IS_UNKNOWN || kind == IS_NOT_UNKNOWN)
        return combine(ValueType::boolean, Op::is_null, *value, {}, kind == IS_NOT_UNKNOWN);
    const bool null_as = kind == IS_FALSE || kind == IS_NOT_FALSE;
    const Compiled known = combine(ValueType::boolean, Op::coalesce, *value,
                                   literal(ValueType::boolean, null_as ? 1 : 0));
    return combine(ValueType::boolean, Op::identity, known, {},
                   kind == IS_FALSE || kind == IS_NOT_TRUE);
}

MaybeCompiled Compiler::coalesce(const CoalesceExpr* expression) {
    MaybeCompiled result = visit(linitial(expression->args));
    for (int i = 1; result && i < list_length(expression->args); i++) {
        MaybeCompiled next = visit(list_nth(expression->args, i));
        if (!next || next->type != result->type)
            return {};
        align_scales(*result, *next);
        result = combine(result->type, Op::coalesce, *result, *next);
        result->scale = next->scale;
    }
    return result;
}

MaybeCompiled Compiler::choice(const CaseExpr* expression) {
    const MaybeCompiled operand = expression->arg != nullptr ? visit(expression->arg) : Compiled{};
    MaybeCompiled result = operand ? visit(expression->defresult) : std::nullopt;
    for (int i = list_length(expression->args) - 1; result && i >= 0; i--) {
        const auto* arm = list_nth_node(CaseWhen, expression->args, i);
        const MaybeCompiled outer = std::exchange(case_operand_, operand);
        const MaybeCompiled test = visit(arm->expr);
        case_operand_ = outer;
        const MaybeCompiled value = test ? visit(arm->result) : std::nullopt;
        result = value ? choose(*test, *value, *result) : std::nullopt;
    }
    return result;
}

MaybeCompiled Compiler::choose(const Compiled& test, Compiled first, Compiled second) {
    if (first.type != second.type)
        return {};
    align_scales(first, second);
    const Compiled branches = combine(first.type, Op::branches, first, second);
    return Compiled{combine(first.type, Op::choose, test, branches).node, first.type, first.scale};
}

// IN and NOT IN, over constants.
MaybeCompiled Compiler::list_test(const ScalarArrayOpExpr* test) {
    const auto* array = static_cast<const Const*>(lsecond(test->args));
    const MaybeCompiled value = visit(linitial(test->args));
    if (!value || !IsA(array, Const))
        return {};
    MaybeCompiled result;
    for (const Const* element :
         PointerList<Const>(call_server([&] { return array_elements(array, max_list_length); }))) {
        const MaybeCompiled one =
            apply_operator(test->opno, test->inputcollid, value, visit(element));
        if (!one)
            return {};
        result =
            result ? combine(ValueType::boolean, test->useOr ? Op::either : Op::both, *result, *one)
                   : one;
    }
    return result;
}

}  // namespace rowmatch

// Tests of text, and the fields of jsonb values.
#include "core/eval/like.h"
#include "pg/boundary.h"
#include "pg/eval/compiler.h"

extern "C" {
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {
namespace {

// Longer patterns could keep is_like busy for too long between checks for interrupts.
constexpr size_t max_pattern_bytes = 256;

std::string text_of(const Const* constant) {
    return call_server([&] { return TextDatumGetCString(constant->constvalue); });
}

bool calls(const void* expression, Oid function) {
    const auto* call = static_cast<const OpExpr*>(expression);
    return IsA(call, OpExpr) && call->opfuncid == function;
}

}  // namespace

// A test of a field's text reads the field itself, since only a short string can be a value.
Compiled Compiler::test_text(const Compiled& text, ExpressionNode test) {
    const ExpressionNode& source = clause_.nodes[text.node];
    test.left = source.op == Op::json_text ? source.left : text.node;
    test.path = source.op == Op::json_text ? source.path : std::vector<std::string>{};
    return emit(ValueType::boolean, std::move(test));
}

// A short constant can equal only a short string, and those are equal if their words are.
MaybeCompiled Compiler::compare_text(bool negated, Oid collation, Compiled left, Compiled right) {
    if (!compares_bytes(collation))
        return {};
    auto op_of = [&](const Compiled& side) { return clause_.nodes[side.node].op; };
    if (left.constant != nullptr)
        std::swap(left, right);
    if (right.constant != nullptr && (op_of(right) != Op::constant || op_of(left) == Op::json_text))
        return test_text(
            left, {.op = Op::string_is, .negated = negated, .text = text_of(right.constant)});
    return combine(ValueType::boolean, op_of(right) == Op::constant ? Op::equal : Op::string_equal,
                   left, right, negated);
}

MaybeCompiled Compiler::like(bool negated, Oid collation, const Compiled& text,
                             const Compiled& pattern) {
    const bool utf8 = GetDatabaseEncoding() == PG_UTF8;
    if (pattern.constant == nullptr || !compares_bytes(collation) ||
        (!utf8 && pg_database_encoding_max_length() > 1))
        return {};
    const std::optional<std::string> prepared = prepare_like(text_of(pattern.constant));
    if (!prepared || prepared->size() > max_pattern_bytes)
        return {};
    return test_text(
        text, {.op = Op::like, .negated = negated, .value = utf8 ? 1 : 0, .text = *prepared});
}

// For a chain of -> operators with constant keys, and then one ->>.
MaybeCompiled Compiler::json_text(const void* expression) {
    ExpressionNode node{.op = Op::json_text};
    for (Oid function = F_JSONB_OBJECT_FIELD_TEXT; calls(expression, function);
         function = F_JSONB_OBJECT_FIELD) {
        List* arguments = static_cast<const OpExpr*>(expression)->args;
        const Const* key = constant_value(static_cast<Node*>(lsecond(arguments)), context_);
        if (key == nullptr || key->constisnull)
            return {};
        node.path.insert(node.path.begin(), text_of(key));
        expression = linitial(arguments);
    }
    const MaybeCompiled document = node.path.empty() ? std::nullopt : visit(expression);
    if (!document || document->type != ValueType::jsonb)
        return {};
    node.left = document->node;
    return emit(ValueType::text, std::move(node));
}

// A field's text, cast to a number.
MaybeCompiled Compiler::json_number(const CoerceViaIO* cast) {
    const ValueType type = value_type(cast->resulttype);
    if (type != ValueType::integer && type != ValueType::numeric && cast->resulttype != FLOAT8OID)
        return {};
    MaybeCompiled value = json_text(cast->arg);
    if (!value)
        return {};
    ExpressionNode& node = clause_.nodes[value->node];
    if (type == ValueType::integer) {
        node.op = Op::json_integer;
        return narrow(cast->resulttype, {value->node, type});
    }
    node.op = Op::json_numeric;
    node.value = default_numeric_scale;
    const Compiled number{value->node, ValueType::numeric, default_numeric_scale};
    return type == ValueType::numeric ? number : numeric_to_float(number);
}

}  // namespace rowmatch

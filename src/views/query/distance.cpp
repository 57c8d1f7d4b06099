#include "views/query/distance.h"

#include "views/access/attempt.h"
#include "views/access/trees.h"
#include "views/query/executor.h"

extern "C" {
#include "access/nbtree.h"
#include "parser/parse_coerce.h"
#include "parser/parse_oper.h"
#include "rewrite/rewriteManip.h"
#include "utils/date.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

Oid distance_type(Oid key) {
    if (key == FLOAT4OID)
        return FLOAT8OID;
    if (key == INT2OID || key == INT4OID || key == INT8OID || key == FLOAT8OID || key == NUMERICOID)
        return key;
    if (key == DATEOID || key == TIMESTAMPOID || key == TIMESTAMPTZOID || key == TIMEOID ||
        key == INTERVALOID)
        return INTERVALOID;
    return InvalidOid;
}

Node* constant(Oid type, Datum datum) {
    return as_node(
        makeConst(type, -1, InvalidOid, get_typlen(type), datum, false, get_typbyval(type)));
}

const Const& evaluate(Node* expression) {
    return *castNode(Const, evaluate_expr(reinterpret_cast<Expr*>(expression), exprType(expression),
                                          -1, InvalidOid));
}

// Of an expression that reads no row, but may have a subquery.
Value compute(Node* expression) {
    expression = eval_const_expressions(nullptr, copyObject(expression));
    if (IsA(expression, Const))
        return {castNode(Const, expression)->constvalue, castNode(Const, expression)->constisnull};

    struct Result final : RowReceiver {
        void receive(TupleTableSlot* row) override {
            const FormData_pg_attribute* column = TupleDescAttr(row->tts_tupleDescriptor, 0);
            in_context(context, [&] {
                value = copy_value(column_of(row, 0), column->attbyval, column->attlen);
            });
        }
        MemoryContext context = CurrentMemoryContext;
        Value value;
    } result;
    Query* query = select_from(nullptr);
    query->hasSubLinks = checkExprHasSubLink(expression);
    append_output(query, expression);
    execute(plan_query(query), result);
    return result.value;
}

}  // namespace

Distance* Distance::parse(const char* option, const char* text, const KeyType& key) {
    if (text == nullptr)
        return nullptr;
    const Oid type = distance_type(key.type);
    if (!OidIsValid(type))
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("cannot use \"%s\" with an ORDER BY key of type %s", option,
                       format_type_be(key.type)),
                errhint("Order by a number, date, time or timestamp first."));
    if (key.type == DATEOID && text[0] != '\0' && text[strspn(text, "0123456789")] == '\0')
        text = psprintf("%s days", text);

    const Value length = parse_value(text, type);
    const char* printed = value_text(length, type);
    if (KeyType(type, InvalidOid, false, false).compare(length, parse_value("0", type)) < 0 ||
        strcmp(printed, "NaN") == 0 || pg_strcasecmp(printed, "infinity") == 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"%s\" must be finite and not negative", option));
    return make<Distance>(key, type, length.datum);
}

Distance* Distance::of_within(const ViewQuery& view_query) {
    constexpr int within_argument = 3;
    const List* arguments = clause_marker(find_clause(view_query.query))->args;
    if (list_length(arguments) <= within_argument)
        return nullptr;
    auto* expression = static_cast<Node*>(list_nth(arguments, within_argument));
    const Value bound = compute(expression);
    if (bound.null)
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("WITHIN bound must not be null"));
    return make<Distance>(*view_query.position, getBaseType(exprType(expression)), bound.datum);
}

Distance::Distance(const KeyType& key, Oid type, Datum length)
    : key_(key), type_(type), length_(length) {
    const Oid family = lookup_type_cache(key.type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
    const Oid function = get_opfamily_proc(family, key.operand_type, type, BTINRANGE_PROC);
    if (!OidIsValid(function))
        elog(ERROR, "type %u has no in_range function for type %u", key.type, type);
    fmgr_info(function, &in_range_);
}

bool Distance::is_exceeded(Value base, Value position) {
    return !base.null && !position.null &&
           !DatumGetBool(FunctionCall5Coll(&in_range_, key_.collation, position.datum, base.datum,
                                           length_, BoolGetDatum(false), BoolGetDatum(true)));
}

Value Distance::before(Value position) const {
    List* minus = list_make2(makeString(pstrdup("pg_catalog")), makeString(pstrdup("-")));
    Node* difference =
        as_node(make_op(make_parsestate(nullptr), minus, constant(key_.type, position.datum),
                        constant(type_, length_), nullptr, -1));
    difference = coerce_to_target_type(nullptr, difference, exprType(difference), key_.type, -1,
                                       COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
    Value result;
    attempt([&] { result = value_of(evaluate(difference).constvalue); });  // it may overflow
    // A time of day wraps around.
    return !result.null && key_.compare(result, position) <= 0 ? result : Value{};
}

Value position_at(TimestampTz time, const KeyType& key) {
    const Datum instant = TimestampTzGetDatum(time);
    switch (key.type) {
        case TIMESTAMPTZOID:
            return value_of(instant);
        case TIMESTAMPOID:
            return value_of(DirectFunctionCall1(timestamptz_timestamp, instant));
        case DATEOID:
            return value_of(DirectFunctionCall1(timestamptz_date, instant));
        default:
            return {};
    }
}

}  // namespace rowmatch::views

// Each side of a comparison is read as a sum of the tested row's key, one earlier row's key and
// constants. If the two keys end up with opposite signs, and the right ones for the direction of
// the order, what is left is the distance. Dates and times count in microseconds.
#include "pg/eval/deadlines.h"

#include <cmath>
#include <string_view>

#include "pg/boundary.h"
#include "pg/eval/compiler.h"
#include "pg/eval/intervals.h"
#include "pg/eval/keys.h"

extern "C" {
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace rowmatch {
namespace {

constexpr int max_depth = 16;

// Months, or days where the clocks change, added to a key or taken from it.
struct CalendarShift {
    Interval interval;
    Shift shift;
    bool with_time_zone;
    bool subtracts;
    bool is_all;  // it applies to the earlier row's key as it is
};

// The sum that a comparison says is below zero.
struct Sum {
    int tested = 0;  // how many times it has each key
    int earlier = 0;
    int navigation = -1;  // to the earlier row
    WideTime constant = 0;
    std::optional<CalendarShift> calendar;  // whose span is in the constant
};

int64_t whole_units(WideTime distance, int64_t unit) {
    return static_cast<int64_t>(std::clamp<WideTime>(distance / unit, 0, INT64_MAX));
}

class Finder {
  public:
    Finder(const Binding& binding, ExprContext* context, const Clause& clause, const Key& key,
           ValueType type)
        : binding_(binding),
          context_(context),
          clause_(clause),
          key_(key),
          unit_(type == ValueType::date ? USECS_PER_DAY : 1) {}

    std::optional<Deadline> find(const Node* condition);

  private:
    static std::string_view operator_name(const Node* node);
    bool add(const void* expression, int sign, int row, int depth);
    bool add_operand(const Operand& operand, int sign, int row, int depth);
    bool add_constant(const Const* constant, int sign);
    bool add_shift(const OpExpr* call, bool subtracts, int sign, int row, int depth);
    bool add_seconds(const Node* difference, const Node* limit, int sign);
    std::optional<Deadline> make_deadline(bool strict) const;

    const Binding& binding_;
    ExprContext* context_;
    const Clause& clause_;
    Key key_;
    int64_t unit_;
    Sum sum_;
};

// Empty unless it is a built-in binary operator.
std::string_view Finder::operator_name(const Node* node) {
    const auto* call = reinterpret_cast<const OpExpr*>(node);
    if (!IsA(node, OpExpr) || call->opno >= FirstGenbkiObjectId || list_length(call->args) != 2)
        return {};
    return call_server([&] { return get_opname(call->opno); });
}

bool Finder::add_constant(const Const* constant, int sign) {
    const Oid type = call_server([&] { return getBaseType(constant->consttype); });
    if (constant->constisnull)
        return false;
    if (value_type(type) == ValueType::integer) {
        const Word word =
            call_server([&] { return Codec(type).encode(constant->constvalue, nullptr); });
        sum_.constant += WideTime{as_integer(word)} * unit_ * sign;
        return true;
    }
    const std::optional<int64_t> span =
        type == INTERVALOID ? interval_span(*DatumGetIntervalP(constant->constvalue))
                            : std::nullopt;
    sum_.constant += WideTime{span.value_or(0)} * sign;
    return span.has_value();
}

// `row` is the navigation in whose argument it stands.
bool Finder::add_operand(const Operand& operand, int sign, int row, int depth) {
    if (operand.kind == Operand::Kind::navigation)
        return add(binding_.navigations[operand.index]->value->tree, sign, operand.index, depth);
    if (operand.kind != Operand::Kind::column || operand.index != key_.column)
        return false;
    const Navigation& navigation = clause_.navigations[row];
    if (navigation.from_tested_row && navigation.physical == 0) {
        sum_.tested += sign;
        return true;
    }
    sum_.earlier += sign;
    return navigation.physical <= 0 && std::exchange(sum_.navigation, row) < 0;
}

// A date or a timestamp, and an interval. The planner has put the interval on the right.
bool Finder::add_shift(const OpExpr* call, bool subtracts, int sign, int row, int depth) {
    const Const* constant = constant_value(static_cast<Node*>(lsecond(call->args)), context_);
    if (constant == nullptr || constant->constisnull ||
        exprType(static_cast<Node*>(lsecond(call->args))) != INTERVALOID)
        return false;
    const Interval& interval = *DatumGetIntervalP(constant->constvalue);
    const bool with_time_zone = call->opresulttype == TIMESTAMPTZOID;
    const std::optional<Shift> shift = shift_of(interval, with_time_zone);
    const Sum before = sum_;
    if (!shift || !add(linitial(call->args), sign, row, depth) ||
        (shift->slack > 0 && sum_.calendar))
        return false;
    if (shift->slack > 0) {
        sum_.calendar = {interval, *shift, with_time_zone, subtracts,
                         sum_.tested == before.tested && sum_.constant == before.constant};
    }
    sum_.constant += WideTime{shift->span} * (subtracts ? -sign : sign);
    return true;
}

bool Finder::add(const void* expression, int sign, int row, int depth) {
    const auto* node = static_cast<const Node*>(expression);
    if (++depth > max_depth)
        return false;
    if (const Operand* operand = operand_of(node))
        return add_operand(*operand, sign, row, depth);
    if (const Const* constant = constant_value(node, context_))
        return add_constant(constant, sign);
    if (IsA(node, RelabelType))
        return add(reinterpret_cast<const RelabelType*>(node)->arg, sign, row, depth);
    if (const auto* cast = reinterpret_cast<const FuncExpr*>(node); IsA(node, FuncExpr)) {
        return (cast->funcid == F_INT8_INT4 || cast->funcid == F_INT8_INT2 ||
                cast->funcid == F_INT4_INT2 || cast->funcid == F_TIMESTAMP_DATE) &&
               add(linitial(cast->args), sign, row, depth);
    }

    const std::string_view name = operator_name(node);
    const auto* call = reinterpret_cast<const OpExpr*>(node);
    if (name != "+" && name != "-")
        return false;
    if (call->opresulttype == TIMESTAMPOID || call->opresulttype == TIMESTAMPTZOID)
        return add_shift(call, name == "-", sign, row, depth);
    return add(linitial(call->args), sign, row, depth) &&
           add(lsecond(call->args), name == "-" ? -sign : sign, row, depth);
}

// For extract(epoch FROM difference) on one side, and a number of seconds on the other.
bool Finder::add_seconds(const Node* difference, const Node* limit, int sign) {
    constexpr double max_seconds = 1e9;  // a double tells every microsecond apart up to here
    const auto* call = reinterpret_cast<const FuncExpr*>(difference);
    if (!IsA(difference, FuncExpr) ||
        (call->funcid != F_EXTRACT_TEXT_INTERVAL && call->funcid != F_DATE_PART_TEXT_INTERVAL))
        return false;
    const Const* field = constant_value(static_cast<Node*>(linitial(call->args)), context_);
    const Const* value = constant_value(limit, context_);
    const auto* interval = static_cast<const Node*>(lsecond(call->args));
    if (field == nullptr || field->constisnull || value == nullptr || value->constisnull ||
        operator_name(interval) != "-")
        return false;
    const double seconds = call_server([&] {
        if (pg_strcasecmp(TextDatumGetCString(field->constvalue), "epoch") != 0)
            return std::nan("");
        if (value->consttype == NUMERICOID)
            return DatumGetFloat8(
                DirectFunctionCall1(numeric_float8_no_overflow, value->constvalue));
        return value->consttype == FLOAT8OID ? DatumGetFloat8(value->constvalue) : std::nan("");
    });
    // The epoch of a year is not that of twelve times 30 days, so the interval can have no
    // constant.
    if (!(std::fabs(seconds) < max_seconds) || !add(interval, sign, -1, 0) || sum_.constant != 0)
        return false;
    sum_.constant =
        -WideTime{std::llround(seconds * USECS_PER_SEC)} * sign - 1;  // for the rounding
    return true;
}

std::optional<Deadline> Finder::make_deadline(bool strict) const {
    const int onward = key_.descending ? -1 : 1;
    if (sum_.tested != onward || sum_.earlier != -onward)
        return {};
    const WideTime distance = -sum_.constant - static_cast<int>(strict);
    Deadline deadline{.navigation = sum_.navigation,
                      .column = key_.column,
                      .descending = key_.descending,
                      .distance = whole_units(distance, unit_)};
    if (!sum_.calendar)
        return deadline;

    deadline.varying_distance = [calendar = *sum_.calendar, distance, onward,
                                 unit = unit_](int64_t key) -> std::optional<int64_t> {
        const WideTime time = WideTime{key} * unit;
        if (!calendar.is_all) {
            const bool is_known =
                time - distance >= calendar.shift.low && time + distance <= calendar.shift.high;
            return is_known ? std::optional(whole_units(distance + calendar.shift.slack, unit))
                            : std::nullopt;
        }
        const std::optional<int64_t> shifted =
            shift_exactly(time, calendar.interval, calendar.with_time_zone, calendar.subtracts);
        if (!shifted)
            return {};
        const WideTime span = calendar.subtracts ? -calendar.shift.span : calendar.shift.span;
        return whole_units(distance + (*shifted - time - span) * onward, unit);
    };
    return deadline;
}

std::optional<Deadline> Finder::find(const Node* condition) {
    const std::string_view name = operator_name(condition);
    if (name != "<" && name != "<=" && name != "=" && name != ">=" && name != ">")
        return {};
    List* sides = reinterpret_cast<const OpExpr*>(condition)->args;
    const auto* left = static_cast<const Node*>(linitial(sides));
    const auto* right = static_cast<const Node*>(lsecond(sides));
    for (const int sign : {1, -1}) {
        if (name[0] == (sign > 0 ? '>' : '<'))
            continue;
        auto afresh = [&](auto read) { return sum_ = {}, read(); };
        if (!afresh([&] { return add(left, sign, -1, 0) && add(right, -sign, -1, 0); }) &&
            !afresh([&] { return add_seconds(left, right, sign); }) &&
            !afresh([&] { return add_seconds(right, left, -sign); }))
            return {};
        if (std::optional<Deadline> deadline = make_deadline(name == "<" || name == ">"))
            return deadline;
    }
    return {};
}

}  // namespace

void add_deadlines(const Binding& binding, ExprContext* context, Clause& clause) {
    if (binding.plan.order_keys.size() == 0)
        return;
    const SortGroupClause* order = binding.plan.order_keys[0];
    for (int index = 0; index < binding.values.size(); index++) {
        const Column* column = binding.values[index];
        if (column->input != static_cast<int>(order->tleSortGroupRef) - 1)
            continue;
        const ValueType type = value_type(call_server([&] { return getBaseType(column->type); }));
        if (type != ValueType::integer && type != ValueType::date && type != ValueType::timestamp &&
            type != ValueType::timestamptz)
            return;
        const Key key = call_server(
            [&] { return make_order_key(index, order, column->collation, &column->codec); });
        if (key.kind != Key::Kind::integer)
            return;

        Finder finder(binding, context, clause, key, type);
        for (const BoundConjunct* conjunct : binding.conjuncts) {
            if (std::optional<Deadline> deadline =
                    finder.find(reinterpret_cast<Node*>(conjunct->condition->tree))) {
                deadline->variable = clause.find_variable(conjunct->defined);
                clause.deadlines.push_back(std::move(*deadline));
            }
        }
    }
}

}  // namespace rowmatch

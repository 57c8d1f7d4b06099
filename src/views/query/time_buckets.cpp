#include "views/query/time_buckets.h"

#include <optional>

extern "C" {
#include "utils/fmgroids.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

constexpr std::pair<const char*, Interval> units[] = {
    {"second", {USECS_PER_SEC, 0, 0}},
    {"minute", {USECS_PER_MINUTE, 0, 0}},
    {"hour", {USECS_PER_HOUR, 0, 0}},
    {"day", {0, 1, 0}},
    {"week", {0, 7, 0}},
    {"month", {0, 0, 1}},
    {"quarter", {0, 0, 3}},
    {"year", {0, 0, MONTHS_PER_YEAR}},
};

// Where clocks were set back across midnight, a day's rows can lie outside it. No zone has moved by
// more than this.
constexpr TimeOffset longest_clock_change = 25 * USECS_PER_HOUR;

std::optional<Interval> bucket_width(Node* key, Node* position) {
    if (!IsA(key, FuncExpr))
        return {};
    const auto* call = castNode(FuncExpr, key);
    if (call->funcid == F_DATE_TIMESTAMP || call->funcid == F_DATE_TIMESTAMPTZ)
        return equal(linitial(call->args), position) ? std::optional(Interval{0, 1, 0})
                                                     : std::nullopt;
    if (list_length(call->args) < 2 || !equal(lsecond(call->args), position) ||
        !IsA(linitial(call->args), Const) || linitial_node(Const, call->args)->constisnull)
        return {};
    const Datum first = linitial_node(Const, call->args)->constvalue;
    switch (call->funcid) {
        case F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP:
        case F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ:
            return *DatumGetIntervalP(first);
        case F_DATE_TRUNC_TEXT_TIMESTAMP:
        case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
        case F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT:
            for (const auto& [unit, width] : units) {
                if (pg_strcasecmp(TextDatumGetCString(first), unit) == 0)
                    return width;
            }
            return {};
        default:
            return {};
    }
}

Expr* call(Oid function, Oid type, List* arguments) {
    return reinterpret_cast<Expr*>(
        makeFuncExpr(function, type, arguments, InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
}

}  // namespace

bool is_time_bucket(Node* key, Node* position) {
    return bucket_width(key, position).has_value();
}

List* time_bucket_bounds(Node* key, Node* position, Node* value) {
    const std::optional<Interval> width = bucket_width(key, position);
    if (!width)
        return NIL;
    const Oid type = exprType(position);
    const bool is_zoned = type == TIMESTAMPTZOID;
    if (exprType(key) == DATEOID)
        value = as_node(
            call(is_zoned ? F_TIMESTAMPTZ_DATE : F_TIMESTAMP_DATE, type, list_make1(value)));

    const TypeCacheEntry* order = lookup_type_cache(type, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
    const auto bound = [&](Oid beyond, Interval offset) {
        Const* distance = makeConst(INTERVALOID, -1, InvalidOid, sizeof(Interval),
                                    IntervalPGetDatum(make<Interval>(offset)), false, false);
        Expr* limit = call(is_zoned ? F_TIMESTAMPTZ_PL_INTERVAL : F_TIMESTAMP_PL_INTERVAL, type,
                           list_make2(copyObject(value), distance));
        return make_opclause(get_negator(beyond), BOOLOID, false,
                             reinterpret_cast<Expr*>(copyObject(position)), limit, InvalidOid,
                             InvalidOid);
    };
    const TimeOffset slack =
        is_zoned && (width->day != 0 || width->month != 0) ? longest_clock_change : 0;
    return list_make2(bound(order->lt_opr, {-slack, 0, 0}),
                      bound(order->gt_opr, {width->time + slack, width->day, width->month}));
}

}  // namespace rowmatch::views

#include "pg/scan/outlook.h"

#include <cfloat>
#include <cmath>

#include "pg/boundary.h"
#include "pg/eval/compiler.h"
#include "pg/eval/intervals.h"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/timestamp.h"
}

namespace rowmatch {
namespace {

using Kind = AttemptDeadline::Kind;

constexpr AttemptDeadline none{Kind::unbounded};

Oid key_type(const Binding& binding) {
    return getBaseType(binding.values[binding.order_keys[0]->column]->type);
}

bool is_value_of(Oid type, int64_t key) {
    switch (type) {
        case INT2OID:
            return key >= INT16_MIN && key <= INT16_MAX;
        case INT4OID:
            return key >= INT32_MIN && key <= INT32_MAX;
        case DATEOID:
            return IS_VALID_DATE(key) || key == DATEVAL_NOBEGIN || key == DATEVAL_NOEND;
        case TIMEOID:
            return key >= 0 && key <= USECS_PER_DAY;
        case TIMESTAMPOID:
        case TIMESTAMPTZOID:
            return IS_VALID_TIMESTAMP(key) || TIMESTAMP_NOT_FINITE(key);
        default:
            return true;
    }
}

// A deadline past the end of the key's type is none.
AttemptDeadline at_key(Oid type, std::optional<int64_t> key) {
    return key && is_value_of(type, *key) ? AttemptDeadline{Kind::bounded, Int64GetDatum(*key)}
                                          : none;
}

std::optional<int64_t> moved(int64_t key, int64_t distance, bool descending) {
    const bool overflows = descending ? __builtin_sub_overflow(key, distance, &key)
                                      : __builtin_add_overflow(key, distance, &key);
    return overflows ? std::nullopt : std::optional(key);
}

std::optional<int64_t> moved_date(DateADT date, const Interval& interval, bool descending) {
    if (DATE_NOT_FINITE(date))
        return date;
    const std::optional<int64_t> time = call_engine(
        [&] { return shift_exactly(WideTime{date} * USECS_PER_DAY, interval, false, descending); });
    if (!time)
        return {};
    const int64_t rest = *time % USECS_PER_DAY;
    return *time / USECS_PER_DAY + (descending ? int{rest > 0} : -int{rest < 0});
}

// The last key that is within `bound` of `first`, as the type's in_range function has it.
AttemptDeadline end_of_within(Oid type, Datum first, Oid bound_type, Datum bound, bool descending) {
    const auto key = static_cast<int64_t>(first);
    const double sign = descending ? -1 : 1;
    switch (type) {
        case INT2OID:
        case INT4OID:
        case INT8OID:
            return at_key(type,
                          moved(as_integer(Codec(type).encode(first, nullptr)),
                                as_integer(Codec(bound_type).encode(bound, nullptr)), descending));
        case DATEOID:
            return at_key(
                type, moved_date(DatumGetDateADT(first), *DatumGetIntervalP(bound), descending));
        case TIMEOID:
            return at_key(type, moved(key, DatumGetIntervalP(bound)->time, descending));
        case TIMESTAMPOID:
        case TIMESTAMPTZOID:
            return at_key(type, TIMESTAMP_NOT_FINITE(key) ? key : call_engine([&] {
                              return shift_exactly(key, *DatumGetIntervalP(bound),
                                                   type == TIMESTAMPTZOID, descending);
                          }));
        case FLOAT4OID: {
            const double end = DatumGetFloat4(first) + sign * DatumGetFloat8(bound);
            return std::fabs(end) <= FLT_MAX
                       ? AttemptDeadline{Kind::bounded, Float4GetDatum(static_cast<float>(end))}
                       : none;
        }
        case FLOAT8OID: {
            const double end = DatumGetFloat8(first) + sign * DatumGetFloat8(bound);
            return std::isnan(end) ? none : AttemptDeadline{Kind::bounded, Float8GetDatum(end)};
        }
        case NUMERICOID: {
            const Datum end =
                DirectFunctionCall2(descending ? numeric_sub : numeric_add, first, bound);
            return numeric_is_nan(DatumGetNumeric(end)) ? none
                                                        : AttemptDeadline{Kind::bounded, end};
        }
        case INTERVALOID:
            return {Kind::bounded,
                    DirectFunctionCall2(descending ? interval_mi : interval_pl, first, bound)};
        default:
            return none;
    }
}

bool has_end_of_within(Oid type) {
    const ValueType known = call_engine([&] { return value_type(type); });
    return known >= ValueType::integer && known <= ValueType::interval;
}

}  // namespace

AttemptDeadline find_attempt_deadline(const Binding& binding, const PreparedClause& prepared,
                                      Scan& scan, Evaluator& evaluator) {
    const Outlook outlook = call_engine([&] { return scan.outlook(); });
    if (outlook.awaits_any_row)
        return none;
    if (outlook.deadline == always_late)
        return {Kind::settled};
    if (binding.order_keys.size() == 0)
        return none;

    const Oid type = key_type(binding);
    const bool descending = binding.order_keys[0]->descending;
    const AttemptDeadline defined =
        outlook.deadline == no_deadline
            ? none
            : at_key(type, descending ? ~outlook.deadline : outlook.deadline);
    if (!prepared.clause.within)
        return defined;

    bool is_null = false;
    const Datum first =
        evaluator.column(binding.order_keys[0]->column, scan.match().begin(), &is_null);
    if (is_null)
        return {Kind::settled};
    const Oid bound_type =
        getBaseType(exprType(reinterpret_cast<Node*>(binding.within->bound->tree)));
    const AttemptDeadline within =
        end_of_within(type, first, bound_type, prepared.within_bound, descending);
    if (defined.kind != Kind::bounded || within.kind != Kind::bounded)
        return defined.kind == Kind::bounded ? defined : within;
    return (DatumGetInt64(defined.key) < DatumGetInt64(within.key)) != descending ? defined
                                                                                  : within;
}

bool every_attempt_has_deadline(const Binding& binding, const PreparedClause& prepared,
                                Scan& scan) {
    return call_engine([&] { return scan.always_has_deadline(); }) &&
           (!prepared.clause.within || has_end_of_within(key_type(binding)));
}

}  // namespace rowmatch

#include "pg/eval/prepared_clause.h"

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"
#include "pg/eval/compiler.h"
#include "pg/eval/deadlines.h"
#include "pg/eval/evaluator.h"
#include "pg/eval/intervals.h"
#include "pg/values.h"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace rowmatch {
namespace {

// Server code.
Datum evaluate_required(const Expression* expression, ExprContext* context, const char* what) {
    bool is_null = false;
    const Datum value = evaluate_constant(expression, context, &is_null);
    if (is_null)
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("%s must not be null", what));
    return value;
}

// Server code.
int64_t evaluate_offset(const Expression* offset, ExprContext* context) {
    const int64_t value = DatumGetInt64(evaluate_required(offset, context, "navigation offset"));
    if (value < 0) {
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("navigation offset must not be negative"));
    }
    return value;
}

// Server code.
std::span<const int64_t> evaluate_bounds(const Expression* bounds, ExprContext* context,
                                         const char* what) {
    bool is_null = false;
    const Datum value = evaluate_constant(bounds, context, &is_null);
    if (is_null)
        return {};
    ArrayType* array = DatumGetArrayTypeP(value);
    if (array_contains_nulls(array)) {
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("%s must not be null", what));
    }
    return {reinterpret_cast<const int64_t*>(ARR_DATA_PTR(array)),
            static_cast<size_t>(ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)))};
}

PatternSpec read_spec(const Binding& binding, ExprContext* context) {
    PatternSpec spec = parse_spec(binding.plan.spec);
    const bool only_repeats = spec.longest.parameter == 0 && !spec.frame;
    const char* what = only_repeats ? "repeat bound" : "parameter of a row pattern";
    bind_bounds(spec, call_server([&] { return evaluate_bounds(binding.bounds, context, what); }));
    return spec;
}

std::optional<int> defined_variable(const Clause& clause, DefinedVariable name) {
    return name != nullptr ? std::optional(clause.find_variable(name)) : std::nullopt;
}

void add_navigations(const Binding& binding, ExprContext* context, Clause& clause) {
    for (const BoundNavigation* bound : binding.navigations) {
        Navigation navigation{.set = clause.find_set(bound->variable),
                              .from_first = bound->from_first,
                              .final = bound->final,
                              .reads_label = bound->reads_label};
        call_server([&] {
            navigation.logical = evaluate_offset(bound->logical, context);
            navigation.physical = bound->direction * evaluate_offset(bound->physical, context);
        });
        clause.add_navigation(navigation, defined_variable(clause, bound->defined));
    }
}

void add_aggregates(const Binding& binding, Clause& clause) {
    for (const BoundAggregate* bound : binding.aggregates) {
        clause.aggregates.push_back({.set = clause.find_set(bound->variable),
                                     .final = bound->final,
                                     .reads_label = bound->reads_label,
                                     .in_define = bound->defined != nullptr});
    }
}

// The matcher takes a compiled aggregate's value for its whole state. That loses the difference
// between 1.0 and 1.00, which only a condition that is not compiled can see.
bool has_varying_scale(const Aggref* call) {
    if (call->aggtype != NUMERICOID || call->args == NIL)
        return false;
    return call_server([&] {
        const auto* argument =
            reinterpret_cast<Node*>(linitial_node(TargetEntry, call->args)->expr);
        return exprType(argument) == NUMERICOID && exprTypmod(argument) < 0;
    });
}

void add_conjuncts(const Binding& binding, Compiler* compiler, Clause& clause) {
    for (int id = 0; id < binding.conjuncts.size(); id++) {
        const BoundConjunct* bound = binding.conjuncts[id];
        Conjunct conjunct{
            id, no_node,
            bound->first_aggregate < bound->end_aggregate || bound->reads_match_number};
        for (int i = bound->first_navigation; i < bound->end_navigation; i++)
            conjunct.reads_match |= !clause.navigations[i].from_tested_row;
        if (compiler != nullptr)
            conjunct.node = compiler->compile(bound->condition).value_or(Compiled{}).node;
        for (int i = bound->first_aggregate; i < bound->end_aggregate; i++) {
            if (conjunct.node == no_node && has_varying_scale(binding.aggregates[i]->call))
                clause.aggregates[i].kind = Aggregate::Kind::host;
        }
        clause.defines_read_match_number |= bound->reads_match_number;
        clause.definitions[clause.find_variable(bound->defined)].push_back(conjunct);
    }
}

// Server code. For a type that is not built in, its in_range function is the only judge.
Datum evaluate_within(const Binding& binding, ExprContext* context) {
    const Expression* bound = binding.within->bound;
    const Oid type = getBaseType(exprType(reinterpret_cast<Node*>(bound->tree)));
    const Datum value = evaluate_required(bound, context, "WITHIN bound");
    if (is_negative(value, type) || is_nan(value, type)) {
        ereport(ERROR, errcode(ERRCODE_INVALID_PRECEDING_OR_FOLLOWING_SIZE),
                errmsg("WITHIN bound must not be negative or NaN"));
    }
    return datumCopy(value, get_typbyval(type), get_typlen(type));
}

// Gives the bound in the units of an integer key.
void compile_within(Oid in_range, Datum bound, Within& within) {
    switch (in_range) {
        case F_IN_RANGE_INT2_INT2_INT2_BOOL_BOOL:
        case F_IN_RANGE_INT4_INT4_INT2_BOOL_BOOL:
            within.distance = DatumGetInt16(bound);
            return;
        case F_IN_RANGE_INT2_INT2_INT4_BOOL_BOOL:
        case F_IN_RANGE_INT4_INT4_INT4_BOOL_BOOL:
            within.distance = DatumGetInt32(bound);
            return;
        case F_IN_RANGE_INT2_INT2_INT8_BOOL_BOOL:
        case F_IN_RANGE_INT4_INT4_INT8_BOOL_BOOL:
        case F_IN_RANGE_INT8_INT8_INT8_BOOL_BOOL:
            within.distance = DatumGetInt64(bound);
            return;
        case F_IN_RANGE_DATE_DATE_INTERVAL_BOOL_BOOL:
        case F_IN_RANGE_TIMESTAMP_TIMESTAMP_INTERVAL_BOOL_BOOL:
        case F_IN_RANGE_TIMESTAMPTZ_TIMESTAMPTZ_INTERVAL_BOOL_BOOL:
            break;
        default:
            return;
    }
    const std::optional<Shift> shift =
        shift_of(*DatumGetIntervalP(bound),
                 in_range == F_IN_RANGE_TIMESTAMPTZ_TIMESTAMPTZ_INTERVAL_BOOL_BOOL);
    if (!shift)
        return;
    const int64_t unit = in_range == F_IN_RANGE_DATE_DATE_INTERVAL_BOOL_BOOL ? USECS_PER_DAY : 1;
    within.distance = shift->span / unit;
    within.slack = shift->slack > 0 ? shift->slack / unit + 1 : 0;
    within.low = shift->low / unit + 1;
    within.high = shift->high / unit - 1;
}

KeySet make_key_set(PointerList<Column> columns, PointerList<Key> keys) {
    std::vector<int> strings;
    for (int i = 0; i < columns.size(); i++) {
        if (columns[i]->codec.is_string())
            strings.push_back(i);
    }
    std::vector<Key> copies;
    for (const Key* key : keys)
        copies.push_back(*key);
    return {RowFormat(columns.size(), std::move(strings)), std::move(copies)};
}

}  // namespace

PreparedClause::PreparedClause(const Binding& binding, ExprContext* context, bool compile)
    : clause(read_spec(binding, context)),
      format{make_key_set(binding.keys, binding.partition_keys),
             make_key_set(binding.values, binding.order_keys)},
      measure_nodes(binding.outputs.size(), no_node),
      compiled_aggregates(std::make_unique<bool[]>(binding.aggregates.size())) {
    clause.reads_match_number = binding.reads_match_number;
    clause.defines_read_row_number = binding.defines_read_row_number;
    add_navigations(binding, context, clause);
    add_aggregates(binding, clause);
    add_deadlines(binding, context, clause);

    Compiler compiler(binding, clause, context);
    if (compile) {
        const std::vector<MaybeCompiled>& aggregates = compiler.compile_aggregates();
        for (int i = 0; i < binding.aggregates.size(); i++) {
            compiled_aggregates[i] = aggregates[i] && aggregates[i]->is_datum() &&
                                     binding.aggregates[i]->call->aggtype != FLOAT4OID;
        }
    }
    add_conjuncts(binding, compile ? &compiler : nullptr, clause);
    for (int i = 0; compile && i < binding.outputs.size(); i++) {
        const Output* output = binding.outputs[i];
        if (output->kind != Output::Kind::measure || output->codec.is_string())
            continue;
        if (const MaybeCompiled measure = compiler.compile(output->measure);
            measure && measure->is_datum())
            measure_nodes[i] = measure->node;
    }

    if (binding.within != nullptr) {
        within_bound = call_server([&] { return evaluate_within(binding, context); });
        clause.within = Within{binding.order_keys[0]->column, binding.order_keys[0]->descending};
        if (compile)
            compile_within(binding.within->in_range.fn_oid, within_bound, *clause.within);
    }
    for (const std::string& name : clause.spec.variables)
        variable_names.push_back(call_server([&] { return CStringGetTextDatum(name.c_str()); }));
}

}  // namespace rowmatch

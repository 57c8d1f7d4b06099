// A plan's clause, prepared for execution once and used by every rescan. Server code builds it.
//
// In its expressions, each marker and column reference has become a call of _operand, whose
// argument points to an Operand. The server's evaluator calls back for the value only if it gets
// that far, so CASE and OR guard a navigation just as they guard any other expression.
#pragma once

#include <cstdint>

#include "core/rows/keys.h"
#include "pg/eval/codec.h"
#include "pg/plan/scan_plan.h"
#include "pg/pointer_list.h"

extern "C" {
#include "nodes/execnodes.h"
}

namespace rowmatch {

class Evaluator;
class ServerAggregate;
struct Binding;

inline constexpr int no_node = -1;

// A column of the key rows or the value rows.
struct Column {
    int input;  // counts the plan's input columns from 0
    int child_column;
    Oid type;
    int32 typmod;
    Oid collation;
    Codec codec;
};

struct Operand {
    enum class Kind : uint8_t {
        column,
        navigation,
        aggregate,
        classifier,
        row_number,
        match_number
    };

    Kind kind;
    int index;  // in Binding::values, navigations or aggregates
    Binding* binding;
};

struct Expression {
    Expr* tree;
    const Operand* operand;  // if that is all there is to it
    ExprState* state;        // unless it is an operand or a Const
    int16 type_length;
};

// The variable in whose DEFINE something stands. Null for MEASURES.
using DefinedVariable = const char*;

struct BoundNavigation {
    DefinedVariable defined;
    const char* variable;
    bool from_first;
    bool final;
    int direction;  // -1 for PREV, 1 for NEXT
    Expression* logical;
    Expression* physical;
    Expression* value;
    bool reads_label;
};

struct BoundAggregate {
    DefinedVariable defined;
    const char* variable;
    bool final;
    bool over_frame;  // a window function, which has a value on an unmatched row too
    Aggref* call;
    PointerList<Expression> arguments;  // one for each of call->args
    PointerList<Expression> direct_arguments;
    Expression* filter;
    bool reads_label;
    ServerAggregate* server;
};

struct BoundConjunct {
    DefinedVariable defined;
    Expression* condition;
    int first_navigation;  // its own are those from here up to end_navigation
    int end_navigation;
    int first_aggregate;  // likewise
    int end_aggregate;
    bool reads_match_number;
};

// A column of the scan's output.
struct Output {
    enum class Kind : uint8_t { matched, measure, value, key };

    Kind kind;
    int index;  // in Binding::values or keys
    Expression* measure;
    Codec codec;              // of a measure
    int place = 0;            // in the slot that the scan fills
    bool over_frame = false;  // a measure that is such an aggregate
};

struct BoundWithin {
    Expression* bound;
    FmgrInfo in_range;
};

struct Binding {
    ScanPlan plan;
    PointerList<Column> keys;
    PointerList<Column> values;
    PointerList<Key> partition_keys;  // over `keys`
    PointerList<Key> order_keys;      // over `values`
    PointerList<BoundNavigation> navigations;
    PointerList<BoundAggregate> aggregates;
    PointerList<BoundConjunct> conjuncts;
    PointerList<Output> outputs;
    Expression* bounds;
    BoundWithin* within;
    bool reads_match_number;
    bool defines_read_row_number;
    Evaluator* evaluator;  // of the scan in progress
};

// `wanted` has, for each place in the slot, the number of a column of custom_scan_tlist, or 0.
// For `whole_rows`, see Observation.
Binding* bind_clause(CustomScanState* node, List* wanted, bool whole_rows);

// Makes the scan keep its ORDER BY keys even if it does not sort by them.
void bind_order_keys(CustomScanState* node, Binding* binding);

// The operand that a node of an Expression's tree stands for, or null. Never raises.
const Operand* operand_of(const Node* node);

}  // namespace rowmatch

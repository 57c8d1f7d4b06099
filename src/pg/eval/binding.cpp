#include "pg/eval/binding.h"

#include <string_view>

#include "pg/eval/aggregate.h"
#include "pg/eval/keys.h"
#include "pg/markers.h"
#include "pg/plan/planned_aggregate.h"

extern "C" {
#include "access/nbtree.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {
namespace {

// What an expression may read.
enum class Scope : uint8_t {
    constant,  // an offset or a bound
    match,     // a condition or a measure
    row,       // the argument of a navigation or an aggregate
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

class Binder {
  public:
    Binder(CustomScanState* node, Binding* binding) : node_(node), binding_(binding) {}

    void bind_partition_keys();
    void bind_order_keys(int count);
    void bind_conditions();
    void bind_bounds();
    void bind_output(int number, int place, bool from_values);
    void restore_subplan_arguments();

  private:
    Node* input_expression(int input) const;
    Column* make_column(int input) const;
    int value_column(int input);
    Expression* bind(void* expression, Scope scope);
    static Node* replace_markers(Node* node, Binder* self);
    Node* make_operand(const Node* original, Operand::Kind kind, int index);
    int bind_navigation(const FuncExpr* marker);
    int bind_aggregate(const FuncExpr* marker);
    void bind_within();

    void require(Scope scope) const {
        if (scope_ != scope)
            raise_misplaced_marker();
    }

    CustomScanState* node_;
    Binding* binding_;
    Scope scope_ = Scope::constant;
    DefinedVariable defined_ = nullptr;
    bool read_label_ = false;
    bool read_match_number_ = false;
    PointerList<std::pair<SubPlan*, const SubPlan*>> subplans_;  // each copy, and its original
};

// EXPLAIN prints a subplan's parameters as its arguments, and cannot print an operand. The executor
// has no more use for them.
void Binder::restore_subplan_arguments() {
    for (const auto* subplan : subplans_)
        subplan->first->args = subplan->second->args;
}

Node* Binder::input_expression(int input) const {
    const auto* scan = castNode(CustomScan, node_->ss.ps.plan);
    return reinterpret_cast<Node*>(
        list_nth_node(TargetEntry, scan->custom_scan_tlist, input)->expr);
}

Column* Binder::make_column(int input) const {
    const Node* expression = input_expression(input);
    const Oid type = exprType(expression);
    return palloc_copy(Column{input, list_nth_int(binding_->plan.child_columns, input) - 1, type,
                              exprTypmod(expression), exprCollation(expression), Codec(type)});
}

int Binder::value_column(int input) {
    for (int i = 0; i < binding_->values.size(); i++) {
        if (binding_->values[i]->input == input)
            return i;
    }
    return binding_->values.append(make_column(input));
}

void Binder::bind_partition_keys() {
    for (const SortGroupClause* clause : binding_->plan.partition_keys) {
        Column* column = make_column(static_cast<int>(clause->tleSortGroupRef) - 1);
        column->codec.always_detoast();
        binding_->partition_keys.append(
            palloc_copy(make_partition_key(binding_->keys.append(column), clause, column->collation,
                                           &column->codec, binding_->plan.hashed)));
    }
}

void Binder::bind_order_keys(int count) {
    while (binding_->order_keys.size() < count) {
        const SortGroupClause* clause = binding_->plan.order_keys[binding_->order_keys.size()];
        const int index = value_column(static_cast<int>(clause->tleSortGroupRef) - 1);
        const Column* column = binding_->values[index];
        binding_->order_keys.append(
            palloc_copy(make_order_key(index, clause, column->collation, &column->codec)));
    }
}

Node* Binder::make_operand(const Node* original, Operand::Kind kind, int index) {
    Const* pointer =
        makeConst(INTERNALOID, -1, InvalidOid, sizeof(void*),
                  PointerGetDatum(palloc_copy(Operand{kind, index, binding_})), false, true);
    return reinterpret_cast<Node*>(makeFuncExpr(marker_oid(Marker::operand), exprType(original),
                                                lappend(NIL, pointer), exprCollation(original),
                                                InvalidOid, COERCE_EXPLICIT_CALL));
}

Node* Binder::replace_markers(Node* node, Binder* self) {
    using Kind = Operand::Kind;
    if (node != nullptr && IsA(node, Var)) {
        // The server takes a call of random() for the key ORDER BY random(), but it is another.
        const int input = castNode(Var, node)->varattno - 1;
        if (Node* key = self->input_expression(input); !IsA(key, Const) && !contain_var_clause(key))
            return copyObject(key);
        self->require(Scope::row);
        return self->make_operand(node, Kind::column, self->value_column(input));
    }
    if (node != nullptr && IsA(node, SubPlan)) {
        Node* copy = expression_tree_mutator(node, replace_markers, self);
        self->subplans_.append(palloc_copy(
            std::pair<SubPlan*, const SubPlan*>{castNode(SubPlan, copy), castNode(SubPlan, node)}));
        return copy;
    }
    switch (marker_of(node)) {
        case Marker::none:
            return expression_tree_mutator(node, replace_markers, self);
        case Marker::navigate:
            self->require(Scope::match);
            return self->make_operand(node, Kind::navigation,
                                      self->bind_navigation(castNode(FuncExpr, node)));
        case Marker::planned_aggregate:
            self->require(Scope::match);
            return self->make_operand(node, Kind::aggregate,
                                      self->bind_aggregate(castNode(FuncExpr, node)));
        case Marker::classifier:
            self->require(Scope::row);
            self->read_label_ = true;
            return self->make_operand(node, Kind::classifier, 0);
        case Marker::row_number:
            self->require(Scope::row);
            self->read_label_ = true;
            self->binding_->defines_read_row_number |= self->defined_ != nullptr;
            return self->make_operand(node, Kind::row_number, 0);
        case Marker::match_number:
            if (self->scope_ == Scope::constant)
                break;
            self->read_match_number_ = self->binding_->reads_match_number = true;
            return self->make_operand(node, Kind::match_number, 0);
        default:
            break;
    }
    raise_misplaced_marker();
}

Expression* Binder::bind(void* expression, Scope scope) {
    const Scope outer = std::exchange(scope_, scope);
    Node* tree = replace_markers(static_cast<Node*>(expression), this);
    scope_ = outer;

    Expression result{reinterpret_cast<Expr*>(tree), operand_of(tree), nullptr,
                      get_typlen(exprType(tree))};
    if (result.operand == nullptr && !IsA(tree, Const))
        result.state = ExecInitExpr(result.tree, &node_->ss.ps);
    return palloc_copy(result);
}

int Binder::bind_navigation(const FuncExpr* marker) {
    const PointerList<Node> arguments(marker->args);
    std::string_view how = marker_text(arguments[0]);
    BoundNavigation navigation{};
    navigation.defined = defined_;
    navigation.variable = marker_text(arguments[1]);
    navigation.direction = take_prefix(how, "prev ") ? -1 : take_prefix(how, "next ") ? 1 : 0;
    navigation.final = take_prefix(how, "final ");
    navigation.from_first = how == "first";
    if (!navigation.from_first && how != "last")
        raise_misplaced_marker();

    navigation.logical = bind(arguments[2], Scope::constant);
    navigation.physical = bind(arguments[3], Scope::constant);
    read_label_ = false;
    navigation.value = bind(arguments[4], Scope::row);
    navigation.reads_label = read_label_;
    return binding_->navigations.append(palloc_copy(navigation));
}

int Binder::bind_aggregate(const FuncExpr* marker) {
    const PlannedAggregate planned = read_planned_aggregate(marker);
    const std::string_view how = marker_text(planned.how);
    BoundAggregate* aggregate = palloc_copy(BoundAggregate{});
    aggregate->defined = defined_;
    aggregate->variable = marker_text(planned.variable);
    aggregate->final = how == "final";
    aggregate->over_frame = how == "frame";
    if (!aggregate->final && !aggregate->over_frame && how != "running")
        raise_misplaced_marker();

    aggregate->call = planned.call;
    read_label_ = false;
    for (Node* argument : PointerList<Node>(planned.arguments))
        aggregate->arguments.append(bind(argument, Scope::row));
    for (Node* argument : PointerList<Node>(planned.direct_arguments))
        aggregate->direct_arguments.append(bind(argument, Scope::constant));
    if (planned.filter != nullptr)
        aggregate->filter = bind(planned.filter, Scope::row);
    aggregate->reads_label = read_label_;
    aggregate->server = make_server_aggregate(aggregate, node_->ss.ps.state);
    return binding_->aggregates.append(aggregate);
}

void Binder::bind_conditions() {
    for (const FuncExpr* definition :
         PointerList<FuncExpr>(definitions_in(binding_->plan.conditions))) {
        const PointerList<Node> arguments(definition->args);
        defined_ = marker_text(arguments[0]);
        for (Expr* part :
             PointerList<Expr>(make_ands_implicit(reinterpret_cast<Expr*>(arguments[1])))) {
            const int navigations = binding_->navigations.size();
            const int aggregates = binding_->aggregates.size();
            read_match_number_ = false;
            Expression* condition = bind(part, Scope::match);
            binding_->conjuncts.append(palloc_copy(
                BoundConjunct{defined_, condition, navigations, binding_->navigations.size(),
                              aggregates, binding_->aggregates.size(), read_match_number_}));
        }
    }
    defined_ = nullptr;
}

void Binder::bind_within() {
    const ScanPlan& plan = binding_->plan;
    Oid family = InvalidOid;
    Oid key_type = InvalidOid;
    OrderingKind ordering{};
    if (plan.order_keys.size() == 0 ||
        !get_ordering_op_properties(plan.order_keys[0]->sortop, &family, &key_type, &ordering))
        raise_misplaced_marker();
    const Oid in_range =
        get_opfamily_proc(family, key_type, getBaseType(exprType(plan.within)), BTINRANGE_PROC);
    if (!OidIsValid(in_range))
        raise_misplaced_marker();

    bind_order_keys(1);
    binding_->within = palloc_copy(BoundWithin{bind(plan.within, Scope::constant), {}});
    fmgr_info(in_range, &binding_->within->in_range);
}

void Binder::bind_bounds() {
    binding_->bounds = bind(binding_->plan.bounds, Scope::constant);
    if (binding_->plan.within != nullptr)
        bind_within();
}

void Binder::bind_output(int number, int place, bool from_values) {
    auto add = [&](Output output) {
        output.place = place;
        binding_->outputs.append(palloc_copy(output));
    };
    const int input = number - 1;
    const int inputs = list_length(binding_->plan.child_columns);
    if (input == inputs)
        return add({Output::Kind::matched, 0, nullptr, {}});
    if (input > inputs) {
        Node* value = binding_->plan.measures[input - inputs - 1];
        const int first = binding_->aggregates.size();
        Output output{Output::Kind::measure, 0, bind(value, Scope::match), Codec(exprType(value))};
        output.over_frame =
            binding_->aggregates.size() > first && binding_->aggregates[first]->over_frame;
        return add(output);
    }
    for (const Key* key : binding_->partition_keys) {
        if (!from_values && binding_->keys[key->column]->input == input &&
            equal_means_identical(*key))
            return add({Output::Kind::key, key->column, nullptr, {}});
    }
    add({Output::Kind::value, value_column(input), nullptr, {}});
}

}  // namespace

Binding* bind_clause(CustomScanState* node, List* wanted, bool whole_rows) {
    Binding* binding = palloc_copy(Binding{});
    binding->plan = read_scan_plan(castNode(CustomScan, node->ss.ps.plan));
    Binder binder(node, binding);
    binder.bind_partition_keys();
    if (binding->plan.hashed || whole_rows)
        binder.bind_order_keys(binding->plan.order_keys.size());
    binder.bind_conditions();
    binder.bind_bounds();
    // In the scan's order, so that the layout of the rows does not depend on the plan above.
    const int columns = list_length(castNode(CustomScan, node->ss.ps.plan)->custom_scan_tlist);
    for (int number = 1; number <= columns; number++) {
        for (int place = 0; place < list_length(wanted); place++) {
            if (list_nth_int(wanted, place) == number)
                binder.bind_output(number, place, whole_rows);
        }
    }
    binder.restore_subplan_arguments();
    return binding;
}

void bind_order_keys(CustomScanState* node, Binding* binding) {
    Binder(node, binding).bind_order_keys(binding->plan.order_keys.size());
}

// No other function in an expression takes a non-null constant of type internal.
const Operand* operand_of(const Node* node) {
    if (!IsA(node, FuncExpr) || list_length(reinterpret_cast<const FuncExpr*>(node)->args) != 1)
        return nullptr;
    const auto* pointer =
        static_cast<const Const*>(linitial(reinterpret_cast<const FuncExpr*>(node)->args));
    if (!IsA(pointer, Const) || pointer->consttype != INTERNALOID || pointer->constisnull)
        return nullptr;
    return reinterpret_cast<const Operand*>(DatumGetPointer(pointer->constvalue));
}

}  // namespace rowmatch

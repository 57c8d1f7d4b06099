#include "views/query/plans.h"

#include "pg/lower/nodes.h"
#include "views/access/attempt.h"
#include "views/access/role.h"
#include "views/access/trees.h"
#include "views/query/frames.h"
#include "views/query/indexes.h"
#include "views/query/joins.h"
#include "views/query/keyless.h"
#include "views/query/ties.h"
#include "views/query/time_buckets.h"

extern "C" {
#include "catalog/pg_operator.h"
#include "parser/parse_clause.h"
#include "rewrite/rewriteManip.h"
#include "utils/array.h"
}

namespace rowmatch::views {
namespace {

// Planning a query at all costs about as much as planning so many more of its tables.
constexpr int planning_overhead = 4;

// After one for each partition key.
enum Parameter : uint8_t { from_position = 1, row_locations, frames_start, to_position };

Expr* as_operand(Node* value, const KeyType& type) {
    const Oid wanted =
        get_typtype(type.operand_type) == TYPTYPE_PSEUDO ? type.type : type.operand_type;
    return reinterpret_cast<Expr*>(
        applyRelabelType(value, wanted, -1, type.collation, COERCE_IMPLICIT_CAST, -1, false));
}

Param* make_parameter(int id, Oid type, Oid collation) {
    Param* parameter = makeNode(Param);
    parameter->paramkind = PARAM_EXTERN;
    parameter->paramid = id;
    parameter->paramtype = type;
    parameter->paramtypmod = -1;
    parameter->paramcollid = collation;
    parameter->location = -1;
    return parameter;
}

Var* row_location() {
    return makeVar(1, SelfItemPointerAttributeNumber, TIDOID, -1, InvalidOid, 0);
}

Node* is_at_locations(int parameter_id) {
    ScalarArrayOpExpr* test = makeNode(ScalarArrayOpExpr);
    test->opno = TIDEqualOperator;
    test->opfuncid = F_TIDEQ;
    test->useOr = true;
    test->args = list_make2(row_location(), make_parameter(parameter_id, TIDARRAYOID, InvalidOid));
    test->location = -1;
    return as_node(test);
}

Datum location_array(const List* locations) {
    auto* elements = make_array<Datum>(list_length(locations));
    for (int i = 0; i < list_length(locations); i++)
        elements[i] = PointerGetDatum(list_nth(locations, i));
    return PointerGetDatum(construct_array(elements, list_length(locations), TIDOID,
                                           sizeof(ItemPointerData), false, TYPALIGN_SHORT));
}

// Turns the query that reads a branch's table into one for the keys and location of each row.
Query* locations_only(Query* reader, const Branch& branch) {
    List* outputs = lappend(copyObject(branch.partition_keys), row_location());
    reader->targetList = NIL;
    for (Expr* output : each<Expr>(outputs)) {
        const auto number = static_cast<AttrNumber>(list_length(reader->targetList) + 1);
        reader->targetList =
            lappend(reader->targetList, makeTargetEntry(output, number, nullptr, false));
    }
    RangeTblEntry* table = input_of(reader);
    ChangeVarNodes(as_node(table->securityQuals), only_input(reader), 1, 0);
    reader->rtable = list_make1(table);
    reader->jointree = select_from(table)->jointree;
    reader->sortClause = reader->windowClause = reader->groupClause = NIL;
    reader->havingQual = nullptr;
    reader->hasWindowFuncs = reader->hasAggs = false;
    return reader;
}

Node* parameter_of(const KeyType& type, int parameter_id) {
    Param* parameter = make_parameter(parameter_id, type.type, type.collation);
    return as_node(parameter);
}

Node* comparison(Node* key, const KeyType& type, int strategy, int parameter_id) {
    return as_node(make_opclause(
        type.operator_for(strategy), BOOLOID, false, as_operand(copyObject(key), type),
        as_operand(parameter_of(type, parameter_id), type), InvalidOid, type.collation));
}

Node* is_null(Node* key) {
    return make_null_test(copyObject(key));
}

// Turns a clause into a query for some of its input's keys.
Query* keys_only(Query* clause, List* keys) {
    List* outputs = NIL;
    for (SortGroupClause* key : each<SortGroupClause>(keys)) {
        TargetEntry* output = copyObject(get_sortgroupclause_tle(key, clause->targetList));
        output->resno = static_cast<AttrNumber>(list_length(outputs) + 1);
        output->resjunk = false;
        outputs = lappend(outputs, output);
    }
    clause->targetList = outputs;
    clause->sortClause = keys;
    clause->distinctClause = copyObject(keys);
    clause->windowClause = NIL;
    clause->hasWindowFuncs = false;
    return clause;
}

// Not where they may be the conditions of a join.
void remove_filters(Query* query) {
    check_stack_depth();
    if (query->setOperations != nullptr) {
        for (Query* operand : each<Query>(set_operands(query)))
            remove_filters(operand);
        return;
    }
    if (!has_joins(query))
        query->jointree->quals = nullptr;
    if (input_of(query)->rtekind == RTE_SUBQUERY)
        remove_filters(input_of(query)->subquery);
}

void add_filter(Query* query, Node* condition) {
    query->jointree->quals = make_and_qual(condition, query->jointree->quals);
}

// Keeps the last of the positions that it gets.
struct LastPosition final : RowReceiver {
    LastPosition(const KeyType& key, Value otherwise) : type(key), value(key.copy(otherwise)) {}
    void receive(TupleTableSlot* row) override {
        in_context(context, [&] { type.replace(&value, column_of(row, 0)); });
        count++;
    }
    const KeyType& type;
    Value value;
    int64 count = 0;
    MemoryContext context = CurrentMemoryContext;
};

// The planner treats a filtered operand of UNION ALL as a query of its own, and reads it through an
// index in order only if it has an ORDER BY. `position` is in terms of the input of `query`.
void order_operands(Query* query, Node* position, const SortGroupClause* order);

void order_output(Query* query, AttrNumber column, const SortGroupClause* order, bool is_operand) {
    check_stack_depth();
    if (query->setOperations != nullptr) {
        for (Query* operand : each<Query>(set_operands(query)))
            order_output(operand, column, order, true);
        return;
    }
    TargetEntry* output = get_tle_by_resno(query->targetList, column);
    order_operands(query, as_node(output->expr), order);
    if (is_operand && query->jointree->quals != nullptr) {
        SortGroupClause* key = copyObject(order);
        key->tleSortGroupRef = assignSortGroupRef(output, query->targetList);
        query->sortClause = list_make1(key);
    }
}

void order_operands(Query* query, Node* position, const SortGroupClause* order) {
    const RangeTblEntry* input = input_of(query);
    if (IsA(position, Var) && castNode(Var, position)->varno == only_input(query) &&
        input->rtekind == RTE_SUBQUERY)
        order_output(input->subquery, castNode(Var, position)->varattno, order, false);
}

struct AnyRow final : RowReceiver {
    void receive(TupleTableSlot*) override { found = true; }
    bool found = false;
};

}  // namespace

struct Plans::Form {
    Purpose purpose;
    int equal;
    uint32 nulls;  // a bit for each of the equal keys
    int next;
    Bound bound;
    bool has_end;
    bool whole_rows;
    bool by_location;
    int branch;  // whose rows to locate

    bool operator==(const Form&) const = default;
};

struct Plans::Planned {
    Form form;
    PlannedStmt* plan;
};

Plans::Plans(int32 view, const ViewQuery& view_query, bool indexed, int tables)
    : view_(view),
      view_query_(view_query),
      indexed_(indexed),
      custom_plan_allowance_(tables),
      context_(CurrentMemoryContext),
      query_(with_ties_broken(view_query, view_query.first_step)) {
    Query* clause = find_clause(query_);
    const List* order = window_of(clause)->orderClause;
    row_order_.types = make_array<KeyType*>(list_length(order));
    for (SortGroupClause* key : each<SortGroupClause>(order)) {
        const Node* value = key_expression(clause, key);
        row_order_.types[row_order_.count++] =
            make<KeyType>(exprType(value), exprCollation(value), false, false);
    }
}

List* Plans::key_conditions(const Form& form, const List* keys) const {
    List* result = NIL;
    for (int i = 0; i < form.equal + (form.next != 0); i++) {
        auto* value = static_cast<Node*>(list_nth(keys, i));
        const int strategy = i < form.equal ? BTEqualStrategyNumber : form.next;
        result = lappend(result, form.nulls >> i & 1 ? is_null(value)
                                                     : comparison(value, view_query_.partition[i],
                                                                  strategy, i + 1));
    }
    return result;
}

List* Plans::branch_conditions(const Form& form, const Branch& branch) const {
    List* result = key_conditions(form, branch.partition_keys);
    for (int i = 0; i < form.equal; i++) {
        if ((form.nulls >> i & 1) == 0)
            result = list_concat(
                result,
                time_bucket_bounds(static_cast<Node*>(list_nth(branch.partition_keys, i)),
                                   branch.position, parameter_of(view_query_.partition[i], i + 1)));
    }
    return result;
}

List* Plans::conditions(const Form& form, Query* clause) const {
    const WindowClause* window = window_of(clause);
    List* result =
        key_conditions(form, get_sortgrouplist_exprs(window->partitionClause, clause->targetList));
    if (form.bound == Bound::none)
        return result;

    Node* position = key_expression(clause, linitial_node(SortGroupClause, window->orderClause));
    Node* from = comparison(position, *view_query_.position, BTGreaterEqualStrategyNumber,
                            view_query_.partition.count + from_position);
    if (form.has_end)
        from = make_and_qual(from,
                             comparison(position, *view_query_.position, BTLessEqualStrategyNumber,
                                        view_query_.partition.count + to_position));
    if (form.bound == Bound::from_or_null)
        return lappend(result, make_orclause(list_make2(from, is_null(position))));
    return lappend(result, form.bound == Bound::from ? from : is_null(position));
}

// The planner tests cheap conditions first, so a filter could fail on a row of another partition,
// and a key on a row that has none. Only security conditions are sure to be tested earlier. An
// index does as much for the keys that it holds.
void Plans::add_first_conditions(const Form& form, Query* clause) const {
    int number = 0;
    for (Query* reader : each<Query>(branch_readers(clause))) {
        const auto* branch = static_cast<Branch*>(list_nth(view_query_.branches, number));
        List* first = NIL;
        if (bms_is_member(number, keyless_branches_))
            first = list_make1(has_key_test(view_, view_query_, number));
        if (form.purpose == Purpose::list_keyless)
            first = list_make1(make_notclause(make_ands_explicit(first)));
        if (form.by_location)
            first = lcons(is_at_locations(view_query_.partition.count + row_locations), first);
        if ((form.equal > 0 || form.next != 0) && !(indexed_ && has_whole_index(*branch)))
            first = lappend(first, make_ands_explicit(branch_conditions(form, *branch)));

        ChangeVarNodes(as_node(first), 1, only_input(reader), 0);
        input_of(reader)->securityQuals = first;
        number++;
    }
}

// The planner cannot pass a bound on the position down through groups or windows.
void Plans::bound_summarized_rows(const Form& form, Query* clause) const {
    const KeyType& type = *view_query_.position;
    const int count = view_query_.partition.count;
    const auto bound = [&](Node* position, Node* from) {
        if (form.bound == Bound::from_or_null)
            return as_node(make_orclause(list_make2(from, is_null(position))));
        return form.bound == Bound::from ? from : is_null(position);
    };
    if (const Frames* frames = view_query_.frames)
        add_filter(
            framed_query(clause),
            bound(frames->position, comparison(frames->position, type, BTGreaterEqualStrategyNumber,
                                               count + frames_start)));

    int number = 0;
    for (Query* reader : each<Query>(view_query_.whole_partitions ? NIL : branch_readers(clause))) {
        const Branch& branch = view_query_.branch(number++);
        if (branch.bucket == nullptr)
            continue;
        List* bounds = time_bucket_bounds(branch.bucket, branch.position,
                                          parameter_of(type, count + from_position));
        Node* condition = bound(branch.position, static_cast<Node*>(linitial(bounds)));
        ChangeVarNodes(condition, 1, only_input(reader), 0);
        add_filter(reader, condition);
    }
}

Query* Plans::neighbours(const Form& form, Query* clause) const {
    const Frames& frames = *view_query_.frames;
    const bool backward = form.purpose == Purpose::rows_before;
    Query* query = framed_query(clause);
    List* conditions = lappend(key_conditions(form, frames.partition),
                               comparison(frames.position, *view_query_.position,
                                          backward ? BTLessStrategyNumber : BTGreaterStrategyNumber,
                                          view_query_.partition.count + from_position));
    add_filter(query, as_node(make_ands_explicit(conditions)));
    return select_neighbours(query, frames, *view_query_.position, backward);
}

PlannedStmt* Plans::plan(const Form& form, ParamListInfo constants) const {
    Query* query = copyObject(query_);
    Query* clause = find_clause(query);
    if (form.purpose == Purpose::list_unfiltered)
        remove_filters(clause);
    add_first_conditions(form, clause);
    if (List* added = conditions(form, clause))
        add_filter(clause, as_node(make_ands_explicit(added)));
    if (form.bound != Bound::none)
        bound_summarized_rows(form, clause);

    WindowClause* window = window_of(clause);
    if (form.whole_rows ||
        (planner_drops_partition_keys && form.equal < view_query_.partition.count))
        window->orderClause = list_concat(window->orderClause, copyObject(window->partitionClause));

    if (form.purpose == Purpose::match_in_order && indexed_ && view_query_.ordered &&
        form.equal == view_query_.partition.count) {
        auto* order = linitial_node(SortGroupClause, window->orderClause);
        order_operands(clause, key_expression(clause, order), order);
    }

    const bool finds_neighbours =
        form.purpose == Purpose::rows_before || form.purpose == Purpose::rows_after;
    if (finds_neighbours) {
        query = neighbours(form, clause);
    } else if (form.purpose == Purpose::locate) {
        query = locations_only(list_nth_node(Query, branch_readers(clause), form.branch),
                               view_query_.branch(form.branch));
    } else if (form.purpose == Purpose::find_null) {
        query = keys_only(clause, NIL);
        query->limitCount = as_node(int8_const(1));
        query->limitOption = LIMIT_OPTION_COUNT;
    } else if (form.purpose != Purpose::match && form.purpose != Purpose::match_in_order &&
               form.purpose != Purpose::match_fed) {
        query = keys_only(clause, window->partitionClause);
    }

    PlannedStmt* result = nullptr;
    with_settings([&] {
        set_setting("rowmatch.enable_partitionwise", "off");  // there must be one scan to observe
        if (form.purpose == Purpose::match_in_order || form.purpose == Purpose::find_null ||
            finds_neighbours) {
            // These usually stop after a few rows, which the planner cannot know.
            set_setting("rowmatch.input_strategy", "ordered");
            set_setting("jit", "off");
            for (const char* method : {"enable_seqscan", "enable_bitmapscan", "enable_sort"})
                set_setting(method, indexed_ ? "off" : "on");
            for (const char* method : {"enable_indexscan", "enable_incremental_sort"})
                set_setting(method, "on");
        }
        if (form.by_location) {
            for (const char* method : {"enable_seqscan", "enable_indexscan", "jit"})
                set_setting(method, "off");
            set_setting("enable_tidscan", "on");
        }
        // The planner's estimate is for the whole source.
        if (form.purpose == Purpose::match_fed)
            set_setting("jit", "off");
        result = plan_query(query, constants);
    });
    return result;
}

ParamListInfo Plans::parameters_for(const Slice& slice, Bound bound) {
    const int count = view_query_.partition.count;
    ParamListInfo parameters = makeParamList(count + to_position);
    const auto set = [&](int id, Value value, Oid type) {
        parameters->params[id - 1] = {value.datum, value.null, PARAM_FLAG_CONST, type};
    };
    for (int i = 0; i < count; i++)
        set(i + 1, i < slice.key_count() ? slice.keys[i] : Value{}, view_query_.partition[i].type);
    const Oid position = view_query_.position->type;
    const bool has_frames =
        view_query_.frames != nullptr && bound != Bound::none && bound != Bound::null;
    set(count + from_position, slice.from, position);
    set(count + to_position, slice.to, position);
    set(count + frames_start, has_frames ? frame_start(slice) : Value{}, position);
    set(count + row_locations,
        slice.locations != NIL ? value_of(location_array(slice.locations)) : Value{}, TIDARRAYOID);
    return parameters;
}

// A generic plan covers every table partition, and a custom one only those that the slice needs.
// How many slices will follow is not known, so custom plans are made until together they have cost
// as much as a generic one.
PlannedStmt* Plans::choose_plan(const Form& form, ParamListInfo parameters) {
    for (const Planned* planned : each<Planned>(planned_)) {
        if (planned->form == form)
            return planned->plan;
    }
    PlannedStmt* result = nullptr;
    if (custom_plan_allowance_ <= planning_overhead) {
        in_context(context_, [&] {
            result = plan(form, nullptr);
            planned_ = lappend(planned_, make<Planned>(Planned{form, result}));
        });
    } else {
        result = plan(form, parameters);
        custom_plan_allowance_ -= planning_overhead + list_length(result->relationOids);
    }
    return result;
}

void Plans::run(Purpose purpose, const Slice& slice, Bound bound, const Observation* observation,
                RowReceiver& receiver, int branch) {
    Form form{purpose,
              slice.equal,
              0,
              slice.next,
              bound,
              bound != Bound::none && bound != Bound::null && !slice.to.null,
              observation && observation->whole_rows,
              slice.locations != NIL,
              branch};
    for (int i = 0; i < slice.equal; i++)
        form.nulls |= static_cast<uint32>(slice.keys[i].null) << i;
    ParamListInfo parameters = parameters_for(slice, bound);
    execute(choose_plan(form, parameters), receiver,
            {.parameters = parameters, .observation = observation});
    pfree(parameters);
}

Value Plans::frame_start(const Slice& slice) {
    LastPosition last(*view_query_.position, slice.from);
    run(Purpose::rows_before, slice, Bound::none, nullptr, last);
    return last.value;
}

Value Plans::frame_end(const Slice& slice) {
    LastPosition last(*view_query_.position, {});
    run(Purpose::rows_after, slice, Bound::none, nullptr, last);
    return last.count == view_query_.frames->rows ? last.value : Value{};
}

bool Plans::has_null_position(const Slice& slice) {
    AnyRow any;
    run(Purpose::find_null, slice, Bound::null, nullptr, any);
    return any.found;
}

void Plans::match(const Slice& slice, bool in_order, const Observation& observation,
                  RowReceiver& receiver) {
    if (observation.feed != nullptr) {
        run(Purpose::match_fed, {}, Bound::none, &observation, receiver);
        return;
    }
    // No index scan can start at "this position, or NULL", so that form is used only if need be.
    Bound bound = Bound::none;
    if (!slice.from.null) {
        const bool with_nulls =
            !view_query_.position->nulls_first && (!indexed_ || has_null_position(slice));
        bound = with_nulls ? Bound::from_or_null : Bound::from;
    }
    run(in_order ? Purpose::match_in_order : Purpose::match, slice, bound, &observation, receiver);
}

void Plans::list_partitions(const Slice& slice, bool filtered, RowReceiver& receiver) {
    run(filtered ? Purpose::list : Purpose::list_unfiltered, slice, Bound::none, nullptr, receiver);
}

void Plans::locate_rows(const Slice& slice, RowReceiver& receiver) {
    for (int branch = 0; branch < list_length(view_query_.branches); branch++)
        run(Purpose::locate, slice, Bound::none, nullptr, receiver, branch);
}

ErrorData* Plans::try_listing(Purpose purpose) {
    AnyRow any;
    return attempt([&] { run(purpose, {}, Bound::none, nullptr, any); });
}

bool Plans::exclude_keyless_rows() {
    if (std::exchange(looked_for_keyless_, true))
        return false;
    Bitmapset* suspects = nullptr;
    for (int i = 0; i < list_length(view_query_.branches); i++) {
        if (keys_can_fail(*static_cast<Branch*>(list_nth(view_query_.branches, i))))
            in_context(context_, [&] { suspects = bms_add_member(suspects, i); });
    }
    if (suspects == nullptr || try_listing(Purpose::list_unfiltered) == nullptr)
        return false;
    keyless_branches_ = suspects;
    planned_ = NIL;
    return true;
}

ErrorData* Plans::keyless_error() {
    return keyless_branches_ != nullptr ? try_listing(Purpose::list_keyless) : nullptr;
}

}  // namespace rowmatch::views

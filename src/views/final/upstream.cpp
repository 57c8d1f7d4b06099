#include "views/final/upstream.h"

#include <algorithm>
#include <string_view>

#include "pg/markers.h"
#include "views/access/trees.h"
#include "views/final/event_origins.h"
#include "views/output/contents.h"

extern "C" {
#include "catalog/pg_namespace.h"
}

namespace rowmatch::views {
namespace {

// In a final view's clause, a Var is a column of an event. Counts from 0; -1 for any other node.
int event_column(Node* value) {
    return value != nullptr && IsA(value, Var) ? castNode(Var, value)->varattno - 1 : -1;
}

// The argument of the aggregate in that marker, if it is min or max.
Node* argument_of_extreme(const FuncExpr* marker) {
    auto* link = static_cast<Node*>(llast(marker->args));
    if (!IsA(link, SubLink))
        return nullptr;
    const auto* query = castNode(Query, castNode(SubLink, link)->subselect);
    Node* call = as_node(linitial_node(TargetEntry, query->targetList)->expr);
    if (!IsA(call, Aggref))
        return nullptr;
    const Aggref* aggregate = castNode(Aggref, call);
    const std::string_view name = get_func_name(aggregate->aggfnoid);
    return get_func_namespace(aggregate->aggfnoid) == PG_CATALOG_NAMESPACE &&
                   (name == "min" || name == "max")
               ? as_node(linitial_node(TargetEntry, aggregate->args)->expr)
               : nullptr;
}

// Whether an output of the clause is that column of a row of the match or a later one, or is NULL.
bool is_of_matched_row(Node* value, int column) {
    check_stack_depth();
    if (value == nullptr)
        return false;
    value = without_relabeling(value);
    const auto all_are = [&](const List* values) {
        for (Node* item : each<Node>(values)) {
            if (!is_of_matched_row(item, column))
                return false;
        }
        return true;
    };
    if (IsA(value, CoalesceExpr))
        return all_are(castNode(CoalesceExpr, value)->args);
    if (IsA(value, MinMaxExpr))
        return all_are(castNode(MinMaxExpr, value)->args);
    switch (marker_of(value)) {
        case Marker::measure:
            return all_are(castNode(WindowFunc, value)->args);
        case Marker::navigate: {
            const List* arguments = castNode(FuncExpr, value)->args;
            const std::string_view how = marker_text(static_cast<Node*>(linitial(arguments)));
            return !how.starts_with("prev") &&
                   is_of_matched_row(static_cast<Node*>(llast(arguments)), column);
        }
        case Marker::aggregate:
            return is_of_matched_row(argument_of_extreme(castNode(FuncExpr, value)), column);
        default:
            return event_column(value) == column;
    }
}

// What the clause of `view` gives for a key of the view downstream, if that is one of its columns.
Node* clause_output(const Matview& view, const ViewQuery& view_query, Node* key) {
    key = without_relabeling(key);
    if (!IsA(key, Var))
        return nullptr;
    ContentsTable contents(view, AccessShareLock);
    int output = contents.descriptor()->natts - row_key_columns;
    while (output > 0 && contents.stored_number(output - 1) != castNode(Var, key)->varattno)
        output--;
    contents.close();
    const Query* clause = find_clause(view_query.query);
    const Query* level = nullptr;
    Node* value = trace_output(view_query.query, static_cast<AttrNumber>(output), clause, &level);
    return level == clause ? value : nullptr;
}

bool is_same_type(const KeyType& a, const KeyType& b) {
    return a.type == b.type && a.collation == b.collation;
}

int* match_keys(const Matview& view, const ViewQuery& upstream, const ViewQuery& downstream,
                const Branch& branch) {
    const int count = upstream.partition.count;
    if (downstream.partition.count != count)
        return nullptr;
    int* order = make_array<int>(count);
    std::fill_n(order, count, -1);
    for (int i = 0; i < count; i++) {
        auto* key = static_cast<Node*>(list_nth(branch.partition_keys, i));
        const int column = event_column(clause_output(view, upstream, key));
        if (column < 0 || column >= count || order[column] >= 0 ||
            !is_same_type(upstream.partition[column], downstream.partition[i]))
            return nullptr;
        order[column] = i;
    }
    return order;
}

Upstream* upstream_of(const ViewQuery& downstream, const Branch& branch) {
    const Matview* view = find_matview(branch.table);
    if (view == nullptr || view->options().kind != Kind::final)
        return nullptr;
    const ViewQuery& view_query = query_of(*view);
    if (!is_same_type(*view_query.position, *downstream.position) ||
        !is_of_matched_row(clause_output(*view, view_query, branch.position),
                           view_query.partition.count))
        return nullptr;
    return make<Upstream>(*view, view_query, match_keys(*view, view_query, downstream, branch));
}

}  // namespace

// With other keys, one idle key's attempt would hold up all the others, unless it has a deadline.
List* Upstream::all_of(const ViewQuery& view_query, const ViewOptions& options, bool in_any_state) {
    if (options.lateness != nullptr)
        return NIL;
    List* all = NIL;
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        Upstream* upstream = upstream_of(view_query, *branch);
        if (upstream == nullptr)
            return NIL;
        all = lappend(all, upstream);
        if (in_any_state)
            continue;
        WatermarkState* state = WatermarkState::read(upstream->view, upstream->view_query);
        upstream->state = state != nullptr ? state : make<WatermarkState>();
        // A view that has yet to match a row has emitted none, and holds the others back.
        const bool may_expire = upstream->state->attempts_expire || upstream->state->emitted == 0;
        if (upstream->state->is_from_format_1 || !(upstream->has_same_keys() || may_expire))
            return NIL;
    }
    return all;
}

void Upstream::open(TimestampTz now) {
    check_stack_depth();
    const EventLayout& layout = *make<EventLayout>(view_query);
    rule_ = &WatermarkRule::open({view, layout, *make<EventOrigins>(layout), *state, now, false});
    Partitions& partitions = rule_->stores().partitions;

    // Other keys do not wait for a partition that an error has stopped, which has no deadline.
    floor_ = has_same_keys() || state->attempts_expire ? state->watermark : Value{};
    PositionCursor& attempts = partitions.by_opened();
    attempts.seek(BTLessStrategyNumber, floor_);
    while (TupleTableSlot* row = attempts.next()) {
        const PartitionState attempt = partitions.state_in(row);
        if (has_same_keys() || !attempt.deadline.null) {
            floor_ = view_query.position->copy(attempt.opened);
            break;
        }
    }
}

Value Upstream::watermark_of(const Value* key) {
    if (!has_same_keys())
        return floor_;
    const KeyType& type = *view_query.position;
    Value own_key[INDEX_MAX_KEYS];
    for (int i = 0; i < view_query.partition.count; i++)
        own_key[i] = key[key_order_[i]];
    Partitions& partitions = rule_->stores().partitions;
    if (TupleTableSlot* row = partitions.find(own_key)) {
        if (const Value opened = partitions.state_in(row).opened; !opened.null)
            return type.copy(opened);
    }
    return rule_->lowest_to_come(own_key);
}

Value Upstream::ceiling() {
    return has_same_keys() ? rule_->ceiling() : floor_;
}

}  // namespace rowmatch::views

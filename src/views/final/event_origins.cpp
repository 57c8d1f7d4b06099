#include "views/final/event_origins.h"

#include <string_view>

#include "views/access/table.h"
#include "views/access/trees.h"

namespace rowmatch::views {
namespace {

bool contains(Query* query, const Query* wanted) {
    return find_node(as_node(query), [&](const Node* node, int) {
        return node == reinterpret_cast<const Node*>(wanted);
    });
}

Query* operand_with(const Query* set_operation, const Query* wanted) {
    for (Query* operand : each<Query>(set_operands(set_operation))) {
        if (contains(operand, wanted))
            return operand;
    }
    return nullptr;
}

}  // namespace

Node* without_relabeling(Node* value) {
    for (;;) {
        if (IsA(value, RelabelType))
            value = as_node(castNode(RelabelType, value)->arg);
        else if (IsA(value, CoerceToDomain))
            value = as_node(castNode(CoerceToDomain, value)->arg);
        else
            return value;
    }
}

Node* trace_output(Query* top, AttrNumber output, const Query* bottom, const Query** level) {
    for (Query* query = top; query != nullptr;) {
        if (query->setOperations != nullptr) {
            query = operand_with(query, bottom);
            continue;
        }
        const TargetEntry* entry = get_tle_by_resno(query->targetList, output);
        if (entry == nullptr)
            break;
        Node* value = without_relabeling(as_node(entry->expr));
        if (query == bottom || !IsA(value, Var)) {
            *level = query;
            return value;
        }
        const RangeTblEntry* input = rt_fetch(castNode(Var, value)->varno, query->rtable);
        output = castNode(Var, value)->varattno;
        query = input->rtekind == RTE_SUBQUERY ? input->subquery : nullptr;
    }
    return nullptr;
}

EventOrigins::EventOrigins(const EventLayout& layout)
    : layout_(layout), events_(layout.events_of_sources()), readers_(branch_readers(events_)) {
    for (int i = 0; i < layout.event_order().count && list_length(readers_) > 1; i++) {
        if (is_branch_number(i))
            branch_column_ = i;
    }
}

// `*source_column` is 0 unless the value is a column of the branch's table.
Node* EventOrigins::origin(int branch, int column, AttrNumber* source_column) const {
    const Query* reader = list_nth_node(Query, readers_, branch);
    const Query* level = nullptr;
    Node* value = trace_output(events_, static_cast<AttrNumber>(column + 1), reader, &level);
    *source_column = level == reader && IsA(value, Var) ? castNode(Var, value)->varattno : 0;
    return value;
}

// It is among the keys that break ties.
bool EventOrigins::is_branch_number(int column) const {
    for (int branch = 0; branch < list_length(readers_); branch++) {
        AttrNumber source_column = 0;
        if (!equal(origin(branch, column, &source_column), int4_const(branch)))
            return false;
    }
    return true;
}

int EventOrigins::branch_of(TupleTableSlot* event) const {
    const int branch =
        branch_column_ < 0 ? 0 : DatumGetInt32(column_of(event, branch_column_).datum);
    return branch >= 0 && branch < list_length(readers_) ? branch : 0;
}

bool EventOrigins::is_keyed(int branch) const {
    List* missing = primary_key_columns(layout_.view_query.branch(branch).table);
    if (missing == NIL || (list_length(readers_) > 1 && branch_column_ < 0))
        return false;
    for (int i = 0; i < layout_.event_order().count; i++) {
        AttrNumber source_column = 0;
        origin(branch, i, &source_column);
        missing = list_delete_int(missing, source_column);
    }
    return missing == NIL;
}

bool EventOrigins::is_looked_up(int branch, int column) const {
    AttrNumber source_column = 0;
    return find_node(origin(branch, column, &source_column),
                     [](const Node* node, int) { return IsA(node, SubLink); });
}

const char* EventOrigins::name_of(int branch, int column) const {
    AttrNumber source_column = 0;
    origin(branch, column, &source_column);
    if (source_column > 0)
        return get_attname(layout_.view_query.branch(branch).table, source_column, false);

    Node* value = as_node(list_nth_node(TargetEntry, events_->targetList, column)->expr);
    if (IsA(value, Var)) {
        const char* name = get_rte_attribute_name(
            rt_fetch(castNode(Var, value)->varno, events_->rtable), castNode(Var, value)->varattno);
        return std::string_view(name).starts_with("_tie_") ? nullptr : name;
    }
    const int keys = layout_.position_column();
    return column < keys ? psprintf("partition_%d", column + 1)
                         : psprintf("order_%d", column - keys + 1);
}

}  // namespace rowmatch::views

#include "views/query/frames.h"

#include <algorithm>

#include "views/access/compat.h"
#include "views/access/trees.h"

extern "C" {
#include "parser/parse_clause.h"
#include "utils/fmgroids.h"
}

namespace rowmatch::views {
namespace {

// Beyond this, finding the neighbours costs more than it is likely to save.
constexpr int64 max_frame_rows = 10000;

// Returns false unless the offset is a small constant. A negative one counts backward.
bool add_offset(Frames& frames, Node* offset, int direction) {
    offset = eval_const_expressions(nullptr, offset);
    if (!IsA(offset, Const) || castNode(Const, offset)->constisnull)
        return false;
    const Datum datum = castNode(Const, offset)->constvalue;
    const int64 rows = exprType(offset) == INT4OID ? DatumGetInt32(datum) : DatumGetInt64(datum);
    if (rows < -max_frame_rows || rows > max_frame_rows)
        return false;
    frames.rows = std::max({frames.rows, rows, -rows});
    frames.reads_ahead |= rows * direction > 0;
    return true;
}

bool add_frame(Frames& frames, const WindowClause& window) {
    const int options = window.frameOptions;
    const auto direction = [&](int following) { return (options & following) != 0 ? 1 : -1; };
    return (options & FRAMEOPTION_ROWS) != 0 &&
           (options &
            (FRAMEOPTION_START_UNBOUNDED_PRECEDING | FRAMEOPTION_END_UNBOUNDED_FOLLOWING)) == 0 &&
           (window.startOffset == nullptr ||
            add_offset(frames, window.startOffset,
                       direction(FRAMEOPTION_START_OFFSET_FOLLOWING))) &&
           (window.endOffset == nullptr ||
            add_offset(frames, window.endOffset, direction(FRAMEOPTION_END_OFFSET_FOLLOWING)));
}

bool add_call(Frames& frames, const WindowFunc& call, const WindowClause& window) {
    switch (call.winfnoid) {
        case F_LAG_ANYELEMENT:
        case F_LEAD_ANYELEMENT:
            return add_offset(frames, as_node(int4_const(1)),
                              call.winfnoid == F_LAG_ANYELEMENT ? -1 : 1);
        case F_LAG_ANYELEMENT_INT4:
        case F_LAG_ANYCOMPATIBLE_INT4_ANYCOMPATIBLE:
            return add_offset(frames, static_cast<Node*>(lsecond(call.args)), -1);
        case F_LEAD_ANYELEMENT_INT4:
        case F_LEAD_ANYCOMPATIBLE_INT4_ANYCOMPATIBLE:
            return add_offset(frames, static_cast<Node*>(lsecond(call.args)), 1);
        case F_FIRST_VALUE:
        case F_LAST_VALUE:
        case F_NTH_VALUE:
            return add_frame(frames, window);
        default:
            return call.winagg && add_frame(frames, window);
    }
}

bool has_clause_order(const Query* query, const WindowClause& window, const Frames& frames,
                      const KeyType& order) {
    const List* partition = get_sortgrouplist_exprs(window.partitionClause, query->targetList);
    if (window.orderClause == NIL || list_difference(partition, frames.partition) != NIL)
        return false;
    auto* key = linitial_node(SortGroupClause, window.orderClause);
    return equal(key_expression(query, key), frames.position) && !key->nulls_first &&
           key->sortop == order.operator_for(BTLessStrategyNumber);
}

}  // namespace

const Frames* frames_of(const Query* query, List* partition, Node* position, const KeyType& order) {
    if (order.descending || order.nulls_first)
        return nullptr;
    Frames frames{1, false, partition, position};
    const bool is_unbounded = find_node(as_node(query->targetList), [&](Node* node, int depth) {
        if (depth > 0 || !IsA(node, WindowFunc))
            return false;
        const auto* call = castNode(WindowFunc, node);
        const auto* window = list_nth_node(WindowClause, query->windowClause, call->winref - 1);
        return !has_clause_order(query, *window, frames, order) ||
               !add_call(frames, *call, *window);
    });
    return is_unbounded ? nullptr : make<Frames>(frames);
}

Query* framed_query(Query* clause) {
    Query* query = input_of(clause)->subquery;
    while (!query->hasWindowFuncs)
        query = input_of(query)->subquery;
    return query;
}

Query* select_neighbours(Query* query, const Frames& frames, const KeyType& order, bool backward) {
    query->targetList = query->windowClause = NIL;
    query->hasWindowFuncs = false;
    TargetEntry* output = append_output(query, copyObject(frames.position));
    SortGroupClause* key = makeNode(SortGroupClause);
    key->tleSortGroupRef = assignSortGroupRef(output, query->targetList);
    key->sortop = order.operator_for(backward ? BTGreaterStrategyNumber : BTLessStrategyNumber);
    key->eqop = order.operator_for(BTEqualStrategyNumber);
    key->nulls_first = backward;
    set_reverse_sort(key, backward);
    query->sortClause = list_make1(key);
    query->limitCount = as_node(int8_const(frames.rows));
    query->limitOption = LIMIT_OPTION_COUNT;
    return query;
}

}  // namespace rowmatch::views

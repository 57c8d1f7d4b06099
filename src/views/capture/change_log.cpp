#include "views/capture/change_log.h"

#include <algorithm>

#include "views/access/attempt.h"
#include "views/access/role.h"
#include "views/access/trees.h"
#include "views/capture/buffer.h"
#include "views/query/event_layout.h"

extern "C" {
#include "optimizer/clauses.h"
#include "storage/bufmgr.h"
#include "utils/rls.h"
}

namespace rowmatch::views {
namespace {

BranchLayout key_layout(const ViewQuery& view_query, int number) {
    BranchLayout layout;
    for (int i = 0; i <= number; i++) {
        const Branch& branch = view_query.branch(i);
        layout = {i, layout.first_column + layout.width(), branch.key_columns()};
        const auto is_position = [&](Node* node, int) { return equal(node, branch.position); };
        if (IsA(branch.position, Var) && !find_node(as_node(branch.partition_keys), is_position))
            layout.range = view_query.position;
    }
    return layout;
}

List* key_log_columns(const ViewQuery& view_query) {
    List* columns = add_column(NIL, "branch", INT4OID);
    for (int branch = 0; branch < list_length(view_query.sources); branch++) {
        const BranchLayout layout = key_layout(view_query, branch);
        for (int i = 0; i < layout.width(); i++) {
            const auto* source =
                list_nth_node(Var, layout.sources, std::min(i, list_length(layout.sources) - 1));
            columns = add_column(columns, psprintf("value_%d_%d", branch, i),
                                 getBaseType(source->vartype));
        }
    }
    return columns;
}

Node* read_from_log(Node* node, void* context) {
    if (node == nullptr || !IsA(node, Var))
        return expression_tree_mutator(node, read_from_log, context);
    const auto* layout = static_cast<BranchLayout*>(context);
    const auto* source = castNode(Var, node);
    int column = 0;
    while (!equal(list_nth(layout->sources, column), source))
        column++;
    Var* logged = makeVar(1, static_cast<AttrNumber>(layout->first_column + column + 1),
                          getBaseType(source->vartype), -1, source->varcollid, 0);
    return as_node(makeRelabelType(reinterpret_cast<Expr*>(logged), source->vartype,
                                   source->vartypmod, source->varcollid, COERCE_IMPLICIT_CAST));
}

// The log has rows that neither privileges nor policies have sifted.
bool may_compute_keys(const Branch& branch, List* keys) {
    return !contain_leaked_vars(as_node(keys)) ||
           (pg_class_aclcheck(branch.table, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
            check_enable_rls(branch.table, InvalidOid, true) != RLS_ENABLED);
}

// The partition's keys and the Range, from a row of the log. NIL if they may not be computed.
List* prepare_decoder(const ViewQuery& view_query, int number, EState* state) {
    const Branch& branch = view_query.branch(number);
    List* keys = lappend(list_copy(branch.partition_keys), branch.clause_position());
    if (!may_compute_keys(branch, keys))
        return NIL;
    BranchLayout layout = key_layout(view_query, number);
    keys = castNode(List, read_from_log(as_node(keys), &layout));
    layout.first_column += layout.range != nullptr;
    return ExecPrepareExprList(lappend(keys, read_from_log(branch.clause_position(), &layout)),
                               state);
}

void decode(const Matview& view, const ViewQuery& view_query, Invalidations& invalidations) {
    EState* state = CreateExecutorState();
    ExprContext* context = GetPerTupleExprContext(state);
    auto** decoders = make_array<List*>(list_length(view_query.sources));

    SideRelation log(view, log_table(view, view_query));
    log.scan([&](TupleTableSlot* row) {
        const int branch = branch_of(row, view_query);
        if (branch >= 0 && decoders[branch] == NIL)
            decoders[branch] = prepare_decoder(view_query, branch, state);
        if (branch < 0 || decoders[branch] == NIL) {
            invalidations.add_everything();
            return false;
        }
        context->ecxt_scantuple = row;
        const int keys = list_length(decoders[branch]) - 2;
        auto* values = static_cast<Value*>(
            MemoryContextAlloc(context->ecxt_per_tuple_memory, (keys + 2) * sizeof(Value)));
        Value* value = values;
        for (ExprState* key : each<ExprState>(decoders[branch])) {
            value->datum = ExecEvalExprSwitchContext(key, context, &value->null);
            value++;
        }
        invalidations.add_change(branch, values, {values[keys], values[keys + 1]});
        ResetExprContext(context);
        return true;
    });
    log.close();
    FreeExecutorState(state);
}

bool copies_rows(const Matview& view) {
    return view.options().kind == Kind::final;
}

}  // namespace

SideTable log_table(const Matview& view, const ViewQuery& view_query) {
    List* columns =
        copies_rows(view) ? EventLayout(view_query).log_columns(true) : key_log_columns(view_query);
    return {"log", view.is_format_1 ? columns : add_column(columns, "logged_at", TIMESTAMPTZOID)};
}

BranchLayout branch_layout(const Matview& view, const ViewQuery& view_query, int branch) {
    if (!copies_rows(view))
        return key_layout(view_query, branch);
    const EventLayout events(view_query);
    return {branch, events.first_log_column(branch), events.source_columns(branch), nullptr, true};
}

int branch_of(TupleTableSlot* row, const ViewQuery& view_query) {
    const Value number = column_of(row, 0);
    const int branch = DatumGetInt32(number.datum);
    return number.null || branch < 0 || branch >= list_length(view_query.sources) ? -1 : branch;
}

bool has_logged_changes(const Matview& view, const ViewQuery& view_query) {
    return has_unflushed_changes(find_side_relation(view, "log")) ||
           has_rows(view, log_table(view, view_query));
}

// Rows are appended, so the first ones found are about the oldest.
Backlog estimate_backlog(const Matview& view) {
    constexpr int64 sample = 100;
    Backlog backlog{has_unflushed_changes(find_side_relation(view, "log"))};
    List* columns = view.is_format_1 ? NIL : add_column(NIL, "logged_at", TIMESTAMPTZOID);
    SideRelation log(view, {"log", columns}, AccessShareLock);
    BlockNumber first = InvalidBlockNumber;
    log.scan([&](TupleTableSlot* row) {
        const BlockNumber page = ItemPointerGetBlockNumber(&row->tts_tid);
        first = std::min(first, page);
        if (columns != NIL && !column_of(row, 0).null)
            backlog.since = std::min(backlog.since, int8_in(row, 0));
        if (++backlog.changes < sample || page == first)
            return true;
        backlog.changes =
            backlog.changes * (RelationGetNumberOfBlocks(log.relation()) - first) / (page - first);
        return false;
    });
    log.close();
    return backlog;
}

// Whichever query the log was laid out for.
void discard_log(const Matview& view, const ViewQuery&) {
    SideRelation log(view, {"log", NIL});
    log.remove_all();
    log.close();
    see_own_writes();
}

void consume_log(const Matview& view, const ViewQuery& view_query, Invalidations& invalidations) {
    // A key can fail on a row that the query's filter would have dropped.
    if (attempt([&] { decode(view, view_query, invalidations); }) != nullptr)
        invalidations.add_everything();
    discard_log(view, view_query);
}

}  // namespace rowmatch::views

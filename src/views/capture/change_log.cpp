#include "views/capture/change_log.h"

#include <algorithm>

#include "views/access/attempt.h"
#include "views/access/role.h"
#include "views/access/trees.h"
#include "views/capture/buffer.h"
#include "views/capture/sharing.h"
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
List* prepare_decoder(const ViewQuery& view_query, BranchLayout layout, EState* state) {
    const Branch& branch = view_query.branch(layout.branch);
    List* keys = lappend(list_copy(branch.partition_keys), branch.clause_position());
    if (!may_compute_keys(branch, keys))
        return NIL;
    keys = castNode(List, read_from_log(as_node(keys), &layout));
    layout.first_column += layout.range != nullptr;
    return ExecPrepareExprList(lappend(keys, read_from_log(branch.clause_position(), &layout)),
                               state);
}

// Turns the rows of a view's logs into invalidations.
class Decoder {
  public:
    Decoder(const Matview& view, const ViewQuery& view_query, Invalidations& invalidations)
        : view_(view), view_query_(view_query), invalidations_(invalidations) {}
    void close() { FreeExecutorState(state_); }

    void read_own_log();

    // Returns how many rows there were.
    int64 read_shared_log(const Membership& membership, const LogPlace& place);

  private:
    bool add(TupleTableSlot* row, int branch, const List* keys);

    const Matview& view_;
    const ViewQuery& view_query_;
    Invalidations& invalidations_;
    EState* state_ = CreateExecutorState();
};

// `keys` are from prepare_decoder. Returns whether further rows can matter.
bool Decoder::add(TupleTableSlot* row, int branch, const List* keys) {
    if (keys == NIL) {
        invalidations_.add_everything();
        return false;
    }
    ExprContext* context = GetPerTupleExprContext(state_);
    context->ecxt_scantuple = row;
    const int count = list_length(keys);
    auto* values = static_cast<Value*>(
        MemoryContextAlloc(context->ecxt_per_tuple_memory, count * sizeof(Value)));
    Value* value = values;
    for (ExprState* key : each<ExprState>(keys)) {
        value->datum = ExecEvalExprSwitchContext(key, context, &value->null);
        value++;
    }
    invalidations_.add_change(branch, values, {values[count - 2], values[count - 1]});
    ResetExprContext(context);
    return !invalidations_.covers_everything();
}

void Decoder::read_own_log() {
    auto** keys = make_array<List*>(list_length(view_query_.sources));
    SideRelation log(view_, log_table(view_, view_query_));
    log.scan([&](TupleTableSlot* row) {
        const int branch = branch_of(row, view_query_);
        if (branch >= 0 && keys[branch] == NIL)
            keys[branch] = prepare_decoder(view_query_, key_layout(view_query_, branch), state_);
        return add(row, branch, branch >= 0 ? keys[branch] : NIL);
    });
    log.close();
}

int64 Decoder::read_shared_log(const Membership& membership, const LogPlace& place) {
    int64 rows = 0;
    const List* keys = NIL;
    membership.log.scan(place, [&](TupleTableSlot* row) {
        if (rows++ == 0)
            keys = prepare_decoder(view_query_, membership.layout, state_);
        return add(row, membership.layout.branch, keys);
    });
    return rows;
}

// It counts up to `most`, and past that takes the whole log to be waiting.
void add_shared_backlog(const Matview& view, const List* keys, int64 most, Backlog& backlog) {
    for (const char* key : each<char>(keys)) {
        const SharedLog log(view, key);
        int64 rows = has_unflushed_changes(log.relation());
        if (log.has_pages()) {
            log.scan(LogPlace::read(view), [&](TupleTableSlot* row) {
                backlog.since = std::min(backlog.since, int8_in(row, SharedLog::time_column));
                return ++rows < most;
            });
        }
        backlog.changes += rows < most || most == 1 ? rows : std::max(rows, log.estimate_rows());
    }
}

void empty_own_log(const Matview& view) {
    SideRelation log(view, {"log", NIL});
    log.remove_all();
    log.close();
    see_own_writes();
}

}  // namespace

bool copies_rows(const Matview& view) {
    return view.options().kind == Kind::final;
}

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

List* shared_logs_of(const Matview& view, const ViewQuery& view_query) {
    List* keys = NIL;
    for (const Membership* membership : each<Membership>(memberships_of(view, view_query)))
        keys = lappend(keys, pstrdup(membership->log.key()));
    return keys;
}

bool has_logged_changes(const Matview& view, const ViewQuery& view_query) {
    if (has_unflushed_changes(find_side_relation(view, "log")) ||
        has_rows(view, log_table(view, view_query)))
        return true;
    Backlog shared;
    add_shared_backlog(view, shared_logs_of(view, view_query), 1, shared);
    return shared.changes > 0;
}

// Rows are appended, so the first ones found are about the oldest.
Backlog estimate_backlog(const Matview& view, const List* shared_logs, int64 sample) {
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
    add_shared_backlog(view, shared_logs, sample, backlog);
    return backlog;
}

// Whichever query the log was laid out for.
void discard_log(const Matview& view, const ViewQuery& view_query) {
    empty_own_log(view);
    if (shares_logs(view))
        move_place(view, memberships_of(view, view_query), rows_between_trimmings);
}

void consume_log(const Matview& view, const ViewQuery& view_query, Invalidations& invalidations) {
    const List* memberships = memberships_to_read(view, view_query);
    const LogPlace place = memberships != NIL ? LogPlace::read(view) : LogPlace{};
    int64 shared_rows = 0;
    // A key can fail on a row that the query's filter would have dropped.
    const ErrorData* error = attempt([&] {
        Decoder decoder(view, view_query, invalidations);
        decoder.read_own_log();
        for (const Membership* membership : each<Membership>(memberships))
            shared_rows += decoder.read_shared_log(*membership, place);
        decoder.close();
    });
    if (error != nullptr)
        invalidations.add_everything();
    empty_own_log(view);
    finish_reading(view, memberships, place, shared_rows);
}

}  // namespace rowmatch::views

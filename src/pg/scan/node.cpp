// The executor's callbacks. All of this is server code.
//
// A node binds its expressions once, and makes a new Engine for each scan, since bounds, offsets
// and compiled constants can depend on parameters. The Engine belongs to a memory context, so it
// is freed after an error too, when none of these callbacks runs.
#include "pg/scan/node.h"

#include <ctime>

#include "pg/boundary.h"
#include "pg/scan/engine.h"
#include "pg/scan/explain.h"

extern "C" {
#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"
}

namespace rowmatch {
namespace {

struct RowMatchState {
    CustomScanState base;
    List* columns;  // that are wanted, as for bind_clause
    Binding* binding;
    bool projects;  // if so the engine fills the scan slot, and otherwise the result slot
    MemoryContext scan_memory;
    Engine* engine;  // null between scans
    SharedScan* shared;
    Observation observation;
    Statistics* totals;  // under EXPLAIN ANALYZE
    int64_t cpu_at_start;
    int64_t degradations;  // of the engines that have been stopped
};

RowMatchState* state_of(void* node) {
    return static_cast<RowMatchState*>(node);
}

PlanState* child_of(const CustomScanState* node) {
    return static_cast<PlanState*>(linitial(node->custom_ps));
}

int64_t process_cpu_time() {
    timespec now{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

// The scan column for each target, if all are distinct columns or NULL. The planner puts a NULL in
// place of each output that the query above does not use.
bool list_plain_targets(List* targets, List** columns) {
    for (const TargetEntry* target : PointerList<TargetEntry>(targets)) {
        Expr* value = target->expr;
        if (IsA(value, RelabelType))
            value = castNode(RelabelType, value)->arg;
        if (IsA(value, Const) && castNode(Const, value)->constisnull)
            *columns = lappend_int(*columns, 0);
        else if (IsA(value, Var) && !list_member_int(*columns, castNode(Var, value)->varattno))
            *columns = lappend_int(*columns, castNode(Var, value)->varattno);
        else
            return false;
    }
    return true;
}

// For each scan column, its number if a target reads it and otherwise 0.
List* list_columns_read(const CustomScan* plan) {
    List* columns = NIL;
    while (list_length(columns) < list_length(plan->custom_scan_tlist))
        columns = lappend_int(columns, 0);
    for (const Var* var :
         PointerList<Var>(pull_var_clause(reinterpret_cast<Node*>(plan->scan.plan.targetlist), 0)))
        lfirst_int(list_nth_cell(columns, var->varattno - 1)) = var->varattno;
    return columns;
}

void begin_scan(CustomScanState* node, EState* estate, int flags) {
    RowMatchState* state = state_of(node);
    auto* plan = castNode(CustomScan, node->ss.ps.plan);
    auto* child = static_cast<Plan*>(linitial(plan->custom_plans));
    node->custom_ps =
        lappend(NIL, ExecInitNode(child, estate, flags & ~(EXEC_FLAG_BACKWARD | EXEC_FLAG_MARK)));

    state->projects = !list_plain_targets(plan->scan.plan.targetlist, &state->columns);
    if (state->projects)
        state->columns = list_columns_read(plan);
    state->binding = bind_clause(node, state->columns, false);
    state->scan_memory =
        AllocSetContextCreate(CurrentMemoryContext, "RowMatch scan", ALLOCSET_DEFAULT_SIZES);
    if (estate->es_instrument != 0)
        state->totals = palloc_copy(Statistics{});
}

void start_engine(RowMatchState* state) {
    if (state->totals != nullptr && IsParallelWorker())
        state->cpu_at_start = process_cpu_time();
    MemoryContext caller = MemoryContextSwitchTo(state->scan_memory);
    state->engine =
        ContextOwned<Engine>::create(state->scan_memory, [&] {
            return new Engine(&state->base, *state->binding, state->shared, state->observation);
        })->get();
    MemoryContextSwitchTo(caller);
}

void stop_engine(RowMatchState* state) {
    if (state->engine == nullptr)
        return;
    const Statistics& counted = state->engine->finish();
    if (state->totals != nullptr) {
        Statistics statistics = counted;
        if (IsParallelWorker())
            statistics.worker_cpu = process_cpu_time() - state->cpu_at_start;
        if (state->shared != nullptr)
            state->shared->leave_statistics(statistics);
        else
            state->totals->add(statistics);
    }
    state->degradations += state->engine->degradations();
    state->engine = nullptr;
    MemoryContextReset(state->scan_memory);
}

TupleTableSlot* next_row(CustomScanState* node) {
    RowMatchState* state = state_of(node);
    if (state->engine == nullptr)
        start_engine(state);
    TupleTableSlot* slot = ExecClearTuple(state->projects ? node->ss.ss_ScanTupleSlot
                                                          : node->ss.ps.ps_ResultTupleSlot);
    memset(slot->tts_isnull, true, slot->tts_tupleDescriptor->natts * sizeof(bool));
    if (!state->engine->next(slot->tts_values, slot->tts_isnull))
        return nullptr;
    ExecStoreVirtualTuple(slot);
    if (!state->projects)
        return slot;
    node->ss.ps.ps_ExprContext->ecxt_scantuple = slot;
    return ExecProject(node->ss.ps.ps_ProjInfo);
}

void end_scan(CustomScanState* node) {
    stop_engine(state_of(node));
    ExecEndNode(child_of(node));
}

// The server does not pass changed parameters on to a custom scan's children.
void rescan(CustomScanState* node) {
    stop_engine(state_of(node));
    PlanState* child = child_of(node);
    if (node->ss.ps.chgParam != nullptr)
        UpdateChangedParamSet(child, node->ss.ps.chgParam);
    if (child->chgParam == nullptr)
        ExecReScan(child);
}

// Ends this process's part in a parallel scan. The leader also collects what the workers left.
void leave_shared_scan(RowMatchState* state) {
    stop_engine(state);
    if (IsParallelWorker())
        return;
    if (state->totals != nullptr)
        state->shared->take_statistics(*state->totals);
    for (const Degradation kind : {Degradation::unbound, Degradation::first_row}) {
        if (state->shared->has_degraded(kind))
            report_degradation_once(state->base.ss.ps.state, state->binding->plan.spec, kind);
    }
}

Size estimate_shared(CustomScanState* /*node*/, ParallelContext* context) {
    return SharedScan::size(context->nworkers);
}

void initialize_shared(CustomScanState* node, ParallelContext* context, void* space) {
    state_of(node)->shared = SharedScan::create(space, context);
}

void reinitialize_shared(CustomScanState* node, ParallelContext* /*context*/, void* /*space*/) {
    RowMatchState* state = state_of(node);
    if (state->shared != nullptr) {
        leave_shared_scan(state);
        state->shared->reset();
    }
}

void initialize_worker(CustomScanState* node, shm_toc* /*toc*/, void* space) {
    state_of(node)->shared = SharedScan::attach(space);
}

// The shared memory is about to go.
void shutdown(CustomScanState* node) {
    RowMatchState* state = state_of(node);
    if (state->shared != nullptr) {
        leave_shared_scan(state);
        state->shared = nullptr;
    }
}

void explain(CustomScanState* node, List* ancestors, ExplainState* output) {
    RowMatchState* state = state_of(node);
    explain_plan(node, state->binding->plan, ancestors, output);
    if (output->analyze && state->totals != nullptr) {
        stop_engine(state);
        explain_statistics(node, state->binding->plan, *state->totals, output);
    }
}

const CustomExecMethods exec_methods = {
    .CustomName = "RowMatch",
    .BeginCustomScan = begin_scan,
    .ExecCustomScan = next_row,
    .EndCustomScan = end_scan,
    .ReScanCustomScan = rescan,
    .MarkPosCustomScan = nullptr,
    .RestrPosCustomScan = nullptr,
    .EstimateDSMCustomScan = estimate_shared,
    .InitializeDSMCustomScan = initialize_shared,
    .ReInitializeDSMCustomScan = reinitialize_shared,
    .InitializeWorkerCustomScan = initialize_worker,
    .ShutdownCustomScan = shutdown,
    .ExplainCustomScan = explain,
};

Node* create_state(CustomScan* /*plan*/) {
    auto* state =
        reinterpret_cast<RowMatchState*>(newNode(sizeof(RowMatchState), T_CustomScanState));
    state->base.methods = &exec_methods;
    return reinterpret_cast<Node*>(state);
}

bool is_scan(PlanState* node) {
    return IsA(node, CustomScanState) && castNode(CustomScanState, node)->methods == &exec_methods;
}

// A subplan can be reached by several ways.
bool list_scans(PlanState* node, List** scans) {
    if (is_scan(node))
        *scans = list_append_unique_ptr(*scans, node);
    return planstate_tree_walker(node, list_scans, scans);
}

// Null if the planner has proved the plan empty. Any other node above the scan might hold back,
// reorder or repeat its rows.
RowMatchState* top_scan(PlanState* node) {
    while (node != nullptr && !is_scan(node)) {
        if (IsA(node, SubqueryScanState))
            node = castNode(SubqueryScanState, node)->subplan;
        else if (IsA(node, ResultState))
            node = outerPlanState(node);
        else
            elog(ERROR, "cannot observe a row pattern scan under a plan node of type %d",
                 static_cast<int>(nodeTag(node->plan)));
    }
    return state_of(node);
}

}  // namespace

const CustomScanMethods* scan_methods() {
    static const CustomScanMethods methods = {"RowMatch", create_state};
    return &methods;
}

void observe_scan(PlanState* plan, const Observation& observation) {
    RowMatchState* state = top_scan(plan);
    if (state == nullptr)
        return;
    MemoryContext caller = MemoryContextSwitchTo(plan->state->es_query_cxt);
    if (observation.whole_rows)
        state->binding = bind_clause(&state->base, state->columns, true);
    else
        bind_order_keys(&state->base, state->binding);
    if (observation.chunks != nullptr) {
        for (Column* column : state->binding->values)
            column->codec.fetch_external();
    }
    MemoryContextSwitchTo(caller);
    state->observation = observation;
}

int64_t count_degradations(PlanState* plan) {
    List* scans = NIL;
    list_scans(plan, &scans);
    int64_t count = 0;
    for (const RowMatchState* state : PointerList<RowMatchState>(scans))
        count += state->degradations + (state->engine ? state->engine->degradations() : 0);
    list_free(scans);
    return count;
}

}  // namespace rowmatch

#include "pg/scan/engine.h"

#include "core/rows/hash_source.h"
#include "core/rows/ordered_source.h"
#include "pg/boundary.h"
#include "pg/eval/aggregate.h"
#include "pg/scan/outlook.h"
#include "pg/settings.h"

extern "C" {
#include "executor/executor.h"
#include "executor/nodeHash.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
}

namespace rowmatch {
namespace {

// Forgetting failures that an attempt still needs can make it exponential, so the memo's table may
// grow to this size however small work_mem is.
constexpr size_t min_memo_bytes = size_t{16} << 20;

// When the input is hashed, matching gets one part in this many of the budget.
constexpr size_t matching_share = 4;

// Processes that share a partition must have compiled the same conditions, with the same offsets. A
// parameter is compiled only in a process that has already computed it.
bool is_same_in_every_process(const CustomScanState* node) {
    return call_server([&] {
        List* expressions = castNode(CustomScan, node->ss.ps.plan)->custom_exprs;
        return pull_paramids(reinterpret_cast<Expr*>(expressions)) == nullptr &&
               !contain_volatile_functions(reinterpret_cast<Node*>(expressions));
    });
}

}  // namespace

Engine::Engine(CustomScanState* node, Binding& binding, SharedScan* shared,
               const Observation& observation)
    : node_(node),
      binding_(binding),
      shared_(shared),
      observer_(observation.observer),
      chunks_(observation.chunks),
      hashes_(binding.plan.hashed && observation.feed == nullptr),
      budget_(get_hash_memory_limit()),
      prepared_(binding, node->ss.ps.ps_ExprContext, kernels_setting() != KernelChoice::off),
      shares_(shared != nullptr && is_same_in_every_process(node) &&
              Cuts::may_exist(prepared_.clause)),
      reader_(static_cast<PlanState*>(linitial(node->custom_ps)), binding, prepared_.format,
              statistics_.scan),
      source_(make_source(observation.feed)),
      evaluator_(&binding, node->ss.ps.ps_ExprContext,
                 {&prepared_.clause, prepared_.compiled_aggregates.get(),
                  prepared_.variable_names.data(), prepared_.within_bound, &statistics_.scan}),
      scan_(prepared_.clause, prepared_.format.order.format(), *source_,
            {host_, evaluator_, *this, statistics_.scan, statistics_.variables}, make_options()),
      output_(binding, prepared_, scan_, kernels_setting() != KernelChoice::off) {
    evaluator_.attach(&scan_);
    if (observer_ != nullptr && observer_->skips_errors())
        evaluator_.report_tests_to(observer_);
    binding.evaluator = &evaluator_;
    for (const BoundAggregate* aggregate : binding.aggregates)
        reset_server_aggregate(aggregate->server);

    const Instrumentation* instrument = node->ss.ps.instrument;
    statistics_.scan.timing = instrument != nullptr && instrument->need_timer;
    statistics_.variable_count = static_cast<int>(prepared_.clause.spec.variables.size());
}

std::unique_ptr<RowSource> Engine::make_source(RowChunkFeed* feed) {
    if (feed != nullptr) {
        return std::make_unique<RowChunkSource>(prepared_.format.order.format(),
                                                format_tag(binding_), feed_.emplace(*feed));
    }
    if (!hashes_)
        return std::make_unique<OrderedSource>(prepared_.format, reader_);
    if (shared_ != nullptr)
        exchange_.emplace(*shared_, host_);
    return std::make_unique<HashSource>(prepared_.format, host_, budget_ - budget_ / matching_share,
                                        exchange_ ? &*exchange_ : nullptr, statistics_.scan);
}

ScanOptions Engine::make_options() const {
    return {kernels_setting() == KernelChoice::portable ? &portable_kernels() : &native_kernels(),
            hashes_ ? budget_ / matching_share : budget_,
            {std::max(budget_ / matching_share, min_memo_bytes)},
            observer_ != nullptr,
            observer_ != nullptr && observer_->judges_attempts(),
            one_pass_is_enabled(),
            shares_};
}

void Engine::load() {
    if (hashes_)
        static_cast<HashSource&>(*source_).load(reader_, shares_);
    if (chunks_ != nullptr) {
        write_chunks(*source_, prepared_.format.order.format(), binding_,
                     node_->ss.ps.ps_ExprContext->ecxt_per_tuple_memory, *chunks_);
        done_ = true;
    }
}

inline bool Engine::advance(Datum* values, bool* nulls) {
    if (!std::exchange(loaded_, true))
        load();
    do
        done_ = done_ || !scan_.next();
    while (observer_ != nullptr && !done_ && !observer_->shows_match(scan_.row()));
    if (!done_)
        output_.compute(values, nulls);
    return !done_;
}

bool Engine::next(Datum* values, bool* nulls) {
    MemoryContext row_memory = node_->ss.ps.ps_ExprContext->ecxt_per_tuple_memory;
    if (!row_memory->isReset || row_memory->firstchild != nullptr)
        MemoryContextReset(row_memory);
    if (!call_engine([&] { return advance(values, nulls); }))
        return false;
    if (!output_.is_complete()) {
        MemoryContext caller = MemoryContextSwitchTo(row_memory);
        output_.complete(evaluator_, values, nulls);
        MemoryContextSwitchTo(caller);
    }

    if (observer_ != nullptr) {
        observer_->output_row(*this, scan_.progress(), scan_.first_row(), scan_.row());
    }
    return true;
}

const Statistics& Engine::finish() {
    host_.close_files();
    statistics_.scan.match_memory += static_cast<int64_t>(scan_.memo_memory());
    statistics_.partition_processes = !exchange_ || exchange_->read_input() ? 1 : 0;
    statistics_.match_processes = !exchange_ || statistics_.scan.rows > 0 ? 1 : 0;
    return statistics_;
}

// A worker leaves the NOTICE to the leader, which alone knows if the statement has had one.
void Engine::skip_degraded(Degradation kind) {
    if (observer_ != nullptr)
        return call_server([&] { observer_->skip_degraded(kind); });
    if (std::exchange(degraded_[static_cast<int>(kind)], true))
        return;
    call_server([&] {
        if (binding_.plan.strict || invalid_skip_is_error())
            raise_invalid_skip(binding_.plan.spec, kind);
        if (shared_ != nullptr && IsParallelWorker())
            shared_->note_degradation(kind);
        else
            report_degradation_once(node_->ss.ps.state, binding_.plan.spec, kind);
    });
}

Resume Engine::begin_partition() {
    return call_server([&] { return observer_->begin_partition(*this); });
}

bool Engine::resume_point(const Progress& progress) {
    return !observer_->wants_point(progress.at.row) ||
           call_server([&] { return observer_->resume_point(*this, progress); });
}

void Engine::end_partition(const Progress& progress) {
    call_server([&] { observer_->end_partition(*this, progress); });
}

bool Engine::finished() {
    return call_server([&] { return observer_->finished(); });
}

int64_t Engine::first_row_needed() {
    return call_server([&] { return observer_->first_row_needed(); });
}

bool Engine::attempt_stands(const Progress& progress) {
    return call_server([&] { return observer_->attempt_stands(progress); });
}

// The rest is server code.

void Engine::forget_attempts() {
    call_engine([&] { scan_.forget_attempts(); });
}

AttemptDeadline Engine::deadline() {
    return find_attempt_deadline(binding_, prepared_, scan_, evaluator_);
}

bool Engine::always_has_deadline() {
    return every_attempt_has_deadline(binding_, prepared_, scan_);
}

bool Engine::has_row(int64_t row) {
    return call_engine([&] { return scan_.window().has(row); });
}

void Engine::partition_key(Datum* values, bool* nulls) {
    const RowRef key = call_engine([&] { return source_->key(); });
    const RowFormat& format = prepared_.format.partition.format();
    for (int i = 0; i < binding_.keys.size(); i++) {
        nulls[i] = RowFormat::is_null(key, i);
        values[i] = nulls[i] ? 0 : binding_.keys[i]->codec.decode(format.word(key, i), key.heap);
    }
}

void Engine::order_key(int64_t row, int count, Datum* values, bool* nulls) {
    if (row < 0 || !has_row(row))
        elog(ERROR, "row pattern scan has no row " INT64_FORMAT, static_cast<int64>(row));
    for (int i = 0; i < count; i++)
        values[i] = evaluator_.column(binding_.order_keys[i]->column, row, &nulls[i]);
}

}  // namespace rowmatch

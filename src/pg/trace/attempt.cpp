// The scan runs twice, under an observer. The first run is the query's own, at its own speed, and
// shows whether an attempt starts at the row at all. The second begins at that row with nothing in
// its memo, so that no test is left out because an earlier attempt had made it.
#include "pg/trace/attempt.h"

#include "pg/scan/observer.h"
#include "pg/trace/recorder.h"
#include "pg/values.h"

extern "C" {
#include "executor/executor.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/sortsupport.h"
}

namespace rowmatch {
namespace {

// One scan, whose partitions come in the order of their keys.
PlannedStmt* plan(Query* query, const char* sql) {
    const int level = NewGUCNestLevel();
    auto set = [](const char* name, const char* value) {
        set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
    };
    set("rowmatch.enable_partitionwise", "off");
    set("rowmatch.input_strategy", "ordered");
    set("jit", "off");
    PlannedStmt* result = pg_plan_query(linitial_node(Query, QueryRewrite(query)), sql, 0, nullptr);
    AtEOXact_GUC(true, level);
    return result;
}

// Watches one partition, and keeps the last match that the scan returns.
class Run : public ScanObserver {
  public:
    explicit Run(const TracedClause& clause)
        : clause_(clause),
          key_type_(exprType(clause.order_key())),
          memory_(CurrentMemoryContext),
          match_memory_(AllocSetContextCreate(memory_, "traced match", ALLOCSET_SMALL_SIZES)) {}

    TracedMatch execute(List* conditions, const char* sql) {
        QueryDesc* execution =
            CreateQueryDesc(plan(clause_.make_query(conditions), sql), sql, GetActiveSnapshot(),
                            InvalidSnapshot, None_Receiver, nullptr, nullptr, 0);
        ExecutorStart(execution, 0);
        observe_scan(execution->planstate, {.observer = this});
        TracedMatch match;
        for (;;) {
            MemoryContextSwitchTo(execution->estate->es_query_cxt);
            TupleTableSlot* row = ExecProcNode(execution->planstate);
            if (TupIsNull(row))
                break;
            slot_getallattrs(row);
            if (!row->tts_isnull[column_is_match])
                match = read_match(row);
        }
        MemoryContextSwitchTo(memory_);
        ExecutorFinish(execution);
        ExecutorEnd(execution);
        FreeQueryDesc(execution);
        return match;
    }

  protected:
    static NullableDatum key_at(ObservedRows& rows, int64 row) {
        NullableDatum key{};
        rows.order_key(row, 1, &key.value, &key.isnull);
        return key;
    }

    char* key_text(ObservedRows& rows, int64 row) const {
        if (clause_.order() == nullptr)
            return nullptr;
        const char* text = value_text(key_at(rows, row), key_type_);
        return text != nullptr ? MemoryContextStrdup(memory_, text) : nullptr;
    }

    ~Run() = default;

    bool done_ = false;
    int64 partition_ = -1;

  private:
    TracedMatch read_match(const TupleTableSlot* row) const {
        MemoryContextReset(match_memory_);
        MemoryContextSwitchTo(match_memory_);
        auto text = [&](int i) {
            return value_text({row->tts_values[i], row->tts_isnull[i]}, key_type_);
        };
        return {true,
                row->tts_isnull[column_length] ? 0 : DatumGetInt64(row->tts_values[column_length]),
                text(column_first_key), text(column_last_key)};
    }

    void output_row(ObservedRows&, const Progress&, int64_t, int64_t) override {}
    void skip_degraded(Degradation) override {}
    bool finished() override { return done_; }

    const TracedClause& clause_;
    Oid key_type_;
    MemoryContext memory_;
    MemoryContext match_memory_;
};

class ApproachRun final : public Run {
  public:
    ApproachRun(const TracedClause& clause, const Const* at)
        : Run(clause),
          at_(at),
          scratch_(
              AllocSetContextCreate(CurrentMemoryContext, "traced key", ALLOCSET_SMALL_SIZES)) {
        if (at == nullptr)
            return;
        order_.ssup_cxt = CurrentMemoryContext;
        order_.ssup_collation = at->constcollid;
        order_.ssup_nulls_first = clause.order()->nulls_first;
        PrepareSortSupportFromOrderingOp(clause.order()->sortop, &order_);
    }

    Approach result;

  private:
    bool is_before(ObservedRows& rows, int64 row) {
        MemoryContextReset(scratch_);
        MemoryContext caller = MemoryContextSwitchTo(scratch_);
        const NullableDatum key = key_at(rows, row);
        const int order =
            ApplySortComparator(key.value, key.isnull, at_->constvalue, false, &order_);
        MemoryContextSwitchTo(caller);
        return order < 0;
    }

    Resume begin_partition(ObservedRows& rows) override {
        partition_++;
        int64 row = 0;
        while (at_ != nullptr && rows.has_row(row) && is_before(rows, row))
            row++;
        done_ = rows.has_row(row);
        if (done_)
            result = {partition_, row, key_text(rows, row), {}, {}};
        return {};
    }

    bool resume_point(ObservedRows& /*rows*/, const Progress& progress) override {
        result.resume = progress.at;
        return done_ && progress.at.row < result.row;
    }

    void end_partition(ObservedRows& /*rows*/, const Progress& progress) override {
        result.resume = progress.at;
    }

    const Const* at_;
    MemoryContext scratch_;
    SortSupportData order_{};
};

class AttemptRun final : public Run {
  public:
    AttemptRun(const TracedClause& clause, const Approach& approach, List* const* furthest)
        : Run(clause), approach_(approach), furthest_(furthest) {}

    Attempt result;

  private:
    Resume begin_partition(ObservedRows& /*rows*/) override {
        done_ = ++partition_ == approach_.partition;
        return done_ ? approach_.resume : Resume{};
    }

    bool resume_point(ObservedRows& rows, const Progress& progress) override {
        if (done_ && progress.at.row == approach_.row)
            return true;
        end_partition(rows, progress);
        return false;
    }

    void end_partition(ObservedRows& rows, const Progress& /*progress*/) override {
        const int64 next = approach_.row + list_length(*furthest_);
        result.has_next = done_ && rows.has_row(next);
        result.next_key = result.has_next ? key_text(rows, next) : nullptr;
    }

    int64_t first_row_needed() const override { return approach_.row; }

    const Approach& approach_;
    List* const* furthest_;
};

}  // namespace

Approach approach_row(const TracedClause& clause, const Const* at, const char* sql) {
    ApproachRun run(clause, at);
    const TracedMatch before = run.execute(NIL, sql);
    run.result.before = before;
    return run.result;
}

Attempt attempt_row(const TracedClause& clause, const Approach& approach, List* conditions,
                    List* const* furthest, const char* sql) {
    AttemptRun run(clause, approach, furthest);
    const TracedMatch match = run.execute(conditions, sql);
    run.result.match = match;
    return run.result;
}

}  // namespace rowmatch

// rowmatch.rebuild and rowmatch.abandon_rebuild
#include "views/updates/rebuild/rebuild.h"

#include "views/access/attempt.h"
#include "views/catalog/locks.h"
#include "views/commands/arguments.h"
#include "views/lifecycle/alter.h"
#include "views/lifecycle/migrate.h"
#include "views/lifecycle/refresh.h"
#include "views/lifecycle/storage.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "executor/spi.h"
#include "tcop/utility.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

constexpr int notice_interval_ms = 5000;

void check_call(FunctionCallInfo fcinfo) {
    PreventCommandIfReadOnly("rowmatch.rebuild");
    require_all_arguments(fcinfo, "rowmatch.rebuild");
    if (PG_GETARG_INT64(1) < 1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"batch_rows\" must be at least 1"));
    if (fcinfo->context == nullptr || !IsA(fcinfo->context, CallContext) ||
        castNode(CallContext, fcinfo->context)->atomic || IsSubTransaction())
        ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
                errmsg("rowmatch.rebuild cannot run inside a transaction block"),
                errdetail("It commits after each batch."),
                errhint("Send the CALL as a statement by itself."));
}

// Each step must take its snapshot after its locks, whatever the session's isolation level.
void commit() {
    SPI_commit();
    SetConfigOption("transaction_isolation", "read committed", PGC_USERSET, PGC_S_SESSION);
}

// Commits, and calls `work` with the view in the next transaction.
template <class Work>
void in_next_transaction(Oid table, MemoryContext scratch, Work work) {
    commit();
    PushActiveSnapshot(GetTransactionSnapshot());  // for TOAST, before the refresh takes its own
    in_scratch(scratch, [&] { work(matview_to_change(table, "rowmatch.rebuild")); });
    PopActiveSnapshot();
}

void run_steps(Oid table, Rebuild& rebuild) {
    MemoryContext scratch = new_context();
    bool done = false;
    in_next_transaction(table, scratch, [&](const Matview& view) {
        require_recomputable(view, "rebuild");
        done = mend_storage(view);
        if (done)
            reset_matview(view);
        follow_plain_views(view);
    });

    TimestampTz reported = GetCurrentTimestamp();
    while (!done) {
        in_next_transaction(table, scratch, [&](const Matview& view) {
            with_refresh_context(view, Purpose::write,
                                 [&](RefreshContext& refresh) { done = rebuild.step(refresh); });
            if (done ||
                !TimestampDifferenceExceeds(reported, GetCurrentTimestamp(), notice_interval_ms))
                return;
            ereport(NOTICE,
                    errmsg("rebuilding materialized view \"%s\": %lld of about %lld rows loaded",
                           view.name(), static_cast<long long>(rebuild.rows_done()),
                           static_cast<long long>(rebuild.rows_expected())));
            reported = GetCurrentTimestamp();
        });
    }
    SPI_commit();
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_rebuild) {
    check_call(fcinfo);
    const Oid table = PG_GETARG_OID(0);
    lock_rebuild(require_owned(table), true);

    SPI_connect_ext(SPI_OPT_NONATOMIC);
    Rebuild rebuild(PG_GETARG_INT64(1));
    const bool succeeded = succeeds([&] { run_steps(table, rebuild); });
    rebuild.close();  // only closes files
    if (!succeeded)
        rowmatch_rethrow();
    unlock_rebuild(table);
    wake_worker_at_commit();
    SPI_finish();
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_abandon_rebuild) {
    PreventCommandIfReadOnly("rowmatch.abandon_rebuild");
    const Oid table = PG_GETARG_OID(0);
    lock_rebuild(require_owned(table), false);
    const Matview& view = matview_to_change(table, "rowmatch.abandon_rebuild");
    if (!read_state(view).rebuilding)
        PG_RETURN_BOOL(false);
    with_refresh_context(view, Purpose::write, [&](RefreshContext& refresh) {
        discard_rebuild(refresh);
        save_state(view, refresh.state);
    });
    wake_worker_at_commit();
    PG_RETURN_BOOL(true);
}

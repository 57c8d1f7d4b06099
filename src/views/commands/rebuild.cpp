// rowmatch.rebuild and rowmatch.abandon_rebuild
#include "views/updates/rebuild/rebuild.h"

#include <algorithm>

#include "views/final/final_view.h"
#include "views/updates/updates_view.h"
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
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("the arguments of rowmatch.rebuild must not be null"));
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

void report(const Matview& view, int64 rows) {
    ereport(NOTICE, errmsg("rebuilding materialized view \"%s\": %lld of about %lld rows loaded",
                           view.name(), static_cast<long long>(rows),
                           static_cast<long long>(std::max(rows, view.rebuild_estimate))));
}

void populate_final(Oid table) {
    Matview& view = matview_to_change(table, "rowmatch.rebuild");
    require_recomputable(view, "rebuild");
    with_refresh_context(view, true, [](RefreshContext& refresh) { refresh_view(refresh); });
    wake_worker_at_commit();
}

void run_steps(Oid table, Rebuild& rebuild) {
    MemoryContext scratch = new_context();
    TimestampTz reported = GetCurrentTimestamp();
    for (bool done = false; !done;) {
        commit();
        PushActiveSnapshot(GetTransactionSnapshot());  // for TOAST, before upkeep takes its own
        in_scratch(scratch, [&] {
            Matview& view = matview_to_change(table, "rowmatch.rebuild");
            with_refresh_context(view, true,
                                 [&](RefreshContext& refresh) { done = rebuild.step(refresh); });
            if (!done &&
                TimestampDifferenceExceeds(reported, GetCurrentTimestamp(), notice_interval_ms)) {
                report(view, rebuild.rows_done());
                reported = GetCurrentTimestamp();
            }
        });
        PopActiveSnapshot();
    }
    SPI_commit();
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_rebuild) {
    check_call(fcinfo);
    const Oid table = PG_GETARG_OID(0);
    const Matview& view = owned_matview(table, AccessShareLock);
    if (view.emits_final) {
        populate_final(table);
        PG_RETURN_VOID();
    }
    const int32 id = view.id;
    lock_rebuild(view, true);

    SPI_connect_ext(SPI_OPT_NONATOMIC);
    Rebuild rebuild(PG_GETARG_INT64(1));
    const bool succeeded = succeeds([&] { run_steps(table, rebuild); });
    rebuild.close();  // only closes files
    if (!succeeded)
        rowmatch_rethrow();
    unlock_rebuild(id);
    wake_worker_at_commit();
    SPI_finish();
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_abandon_rebuild) {
    PreventCommandIfReadOnly("rowmatch.abandon_rebuild");
    const Oid table = PG_GETARG_OID(0);
    lock_rebuild(owned_matview(table, AccessShareLock), false);
    Matview& view = matview_to_change(table, "rowmatch.abandon_rebuild");
    if (!view.rebuilding)
        PG_RETURN_BOOL(false);
    with_refresh_context(view, true, [&](RefreshContext&) {
        discard_rebuild(view);
        save_matview(view);
    });
    wake_worker_at_commit();
    PG_RETURN_BOOL(true);
}

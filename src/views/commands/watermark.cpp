// rowmatch.advance_watermark
#include "views/final/final_view.h"
#include "views/lifecycle/chain.h"
#include "views/updates/updates_view.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "tcop/utility.h"
}

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_advance_watermark) {
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("the arguments of rowmatch.advance_watermark must not be null"));
    const Oid table = PG_GETARG_OID(0);
    PreventCommandIfReadOnly("rowmatch.advance_watermark");
    if (const Matview& view = owned_matview(table, AccessShareLock); !view.emits_final)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" has no watermark", view.name()),
                errdetail("Only a view that emits final matches has one."));

    refresh_chain(table, Refresher::user);
    Matview& view = matview_to_change(table, "rowmatch.advance_watermark");
    const char* position = text_to_cstring(PG_GETARG_TEXT_PP(1));
    with_refresh_context(view, true,
                         [&](RefreshContext& refresh) { request_watermark(refresh, position); });
    with_refresh_context(view, true, [](RefreshContext& refresh) { refresh_view(refresh); });
    wake_worker_at_commit();
    PG_RETURN_VOID();
}

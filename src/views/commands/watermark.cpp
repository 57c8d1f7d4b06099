// rowmatch.advance_watermark
#include "views/commands/arguments.h"
#include "views/lifecycle/migrate.h"
#include "views/lifecycle/refresh.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "tcop/utility.h"
}

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_advance_watermark) {
    constexpr const char* command = "rowmatch.advance_watermark";
    require_all_arguments(fcinfo, command);
    const Oid table = PG_GETARG_OID(0);
    PreventCommandIfReadOnly(command);
    const Matview& view = owned_matview(table, AccessShareLock);
    if (view.options().kind != Kind::final)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" has no watermark", view.name()),
                errdetail("Only a view that emits final matches has one."));
    // Under the caller's settings, not the view's.
    const Value position = parse_value(optional_text(fcinfo, 1), query_of(view).position->type);

    refresh_chain(table, Refresher::user);
    with_refresh_context(matview_to_change(table, command), Purpose::write,
                         [&](RefreshContext& refresh) { advance_watermark(refresh, position); });
    wake_readers_at_commit(PG_GETARG_OID(0));
    PG_RETURN_VOID();
}

// rowmatch.advance_watermark
#include "views/commands/arguments.h"
#include "views/lifecycle/alter.h"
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
    const Value position = parse_watermark(require_owned(table), optional_text(fcinfo, 1));

    refresh_chain(table, Refresher::user);
    with_refresh_context(matview_to_change(table, command), Purpose::write,
                         [&](RefreshContext& refresh) { advance_watermark(refresh, position); });
    wake_readers_at_commit(PG_GETARG_OID(0));
    PG_RETURN_VOID();
}

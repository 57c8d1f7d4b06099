// rowmatch.create_matview, rowmatch.reset, and the update script's rowmatch._migrate
#include "views/lifecycle/create.h"

#include "views/catalog/locks.h"
#include "views/commands/arguments.h"
#include "views/commands/options.h"
#include "views/lifecycle/migrate.h"
#include "views/lifecycle/storage.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "catalog/namespace.h"
#include "utils/varlena.h"
}

namespace rowmatch::views {
namespace {

enum Argument {
    name_arg,
    query_arg,
    emit_arg,
    lateness_arg,
    max_ahead_arg,
    background_arg,
    populate_arg,
    max_delay_arg,  // the rest are not in the function that takes only text
    watermark_per_arg,
    watermark_arg,
    freeze_after_arg,
    on_error_arg,
    paused_arg,
    replace_arg,
};

ViewOptions options_given(FunctionCallInfo fcinfo) {
    ViewOptions options;
    options.query = text_argument(fcinfo, query_arg, "query");
    const char* emit = text_argument(fcinfo, emit_arg, "emit");
    options.kind = choose("emit", emit, {"updates", "final"}) == 0 ? Kind::updates : Kind::final;
    require_argument(fcinfo, background_arg, "background");
    read_option_arguments(fcinfo,
                          {lateness_arg, max_ahead_arg, max_delay_arg, watermark_per_arg,
                           freeze_after_arg, on_error_arg, background_arg, paused_arg},
                          options);
    return options;
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_create_matview) {
    require_argument(fcinfo, name_arg, "name");
    require_argument(fcinfo, populate_arg, "populate");
    RangeVar* name = makeRangeVarFromNameList(textToQualifiedNameList(PG_GETARG_TEXT_PP(name_arg)));
    PG_RETURN_OID(create_matview(name, options_given(fcinfo), PG_GETARG_BOOL(populate_arg)));
}

ROWMATCH_FUNCTION(rowmatch_reset) {
    require_argument(fcinfo, 0, "matview");
    require_read_committed("reset");
    lock_rebuild(owned_matview(PG_GETARG_OID(0), AccessShareLock), false);
    const Matview& view = matview_to_change(PG_GETARG_OID(0), "rowmatch.reset");
    mend_storage(view);
    reset_matview(view);
    wake_worker_at_commit();
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_migrate) {
    migrate_all();
    PG_RETURN_VOID();
}

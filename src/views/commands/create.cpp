// rowmatch.create_matview, rowmatch.reset, and the update script's rowmatch._migrate
#include "views/lifecycle/create.h"

#include "views/catalog/locks.h"
#include "views/commands/arguments.h"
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
    populate_arg
};

Kind kind_that_emits(const char* emit) {
    if (strcmp(emit, "final") != 0 && strcmp(emit, "updates") != 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("invalid value for argument \"emit\": \"%s\"", emit),
                errhint("Use \"updates\" or \"final\"."));
    return strcmp(emit, "final") == 0 ? Kind::final : Kind::updates;
}

ViewOptions options_given(FunctionCallInfo fcinfo) {
    ViewOptions options;
    options.query = text_argument(fcinfo, query_arg, "query");
    options.kind = kind_that_emits(text_argument(fcinfo, emit_arg, "emit"));
    require_argument(fcinfo, background_arg, "background");
    options.background = PG_GETARG_BOOL(background_arg);
    options.lateness = optional_text(fcinfo, lateness_arg);
    options.max_ahead = optional_text(fcinfo, max_ahead_arg);
    if (options.kind != Kind::final &&
        (options.lateness != nullptr || options.max_ahead != nullptr))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("cannot set \"lateness\" or \"max_ahead\" for a view that emits updates"),
                errdetail("Such a view takes in a row however late it is."));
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

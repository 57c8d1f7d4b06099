// rowmatch.create_matview, rowmatch.alter_matview, rowmatch.reset, and the update script's
// rowmatch._migrate
#include "views/lifecycle/create.h"

#include "views/access/attempt.h"
#include "views/catalog/locks.h"
#include "views/commands/arguments.h"
#include "views/commands/options.h"
#include "views/lifecycle/alter.h"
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

// Omitted options get their defaults, except that a paused view stays so.
void replace_matview(Oid table, ViewOptions options, FunctionCallInfo fcinfo) {
    const Matview& view = matview_to_change(table, "rowmatch.create_matview");
    if (!is_given(fcinfo, paused_arg))
        attempt([&] { options.paused = view.options().paused; });
    change_query(view, options, PG_GETARG_BOOL(populate_arg));
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_create_matview) {
    require_argument(fcinfo, name_arg, "name");
    require_argument(fcinfo, populate_arg, "populate");
    RangeVar* name = makeRangeVarFromNameList(textToQualifiedNameList(PG_GETARG_TEXT_PP(name_arg)));
    const auto options = options_given(fcinfo);
    if (is_given(fcinfo, replace_arg) && PG_GETARG_BOOL(replace_arg)) {
        if (const Oid table =
                get_relname_relid(name->relname, RangeVarGetCreationNamespace(name))) {
            replace_matview(table, options, fcinfo);
            PG_RETURN_OID(table);
        }
    }

    const char* watermark = optional_text(fcinfo, watermark_arg);
    if (watermark != nullptr && !PG_GETARG_BOOL(populate_arg))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("a view that is not populated has no watermark to set"));
    const Oid table = create_matview(name, options, PG_GETARG_BOOL(populate_arg));
    if (watermark != nullptr) {
        const Matview& view = *find_matview(table);
        change_watermark(view, parse_watermark(view, watermark));
    }
    PG_RETURN_OID(table);
}

ROWMATCH_FUNCTION(rowmatch_alter_matview) {
    enum {
        matview,
        query,
        lateness,
        max_ahead,
        max_delay,
        watermark_per,
        watermark,
        freeze_after,
        on_error,
        background,
        paused
    };
    require_argument(fcinfo, matview, "matview");
    if (is_given(fcinfo, paused) && PG_GETARG_BOOL(paused))
        interrupt_background_refresh(require_owned(PG_GETARG_OID(matview)));
    const Matview& view = matview_to_change(PG_GETARG_OID(matview), "rowmatch.alter_matview");
    auto options = view.options();
    read_option_arguments(
        fcinfo,
        {lateness, max_ahead, max_delay, watermark_per, freeze_after, on_error, background, paused},
        options);
    if (is_given(fcinfo, query)) {
        options.query = optional_text(fcinfo, query);
        change_query(view, options, true);
    } else {
        change_options(view, options);
    }
    if (const char* position = optional_text(fcinfo, watermark))
        change_watermark(view, parse_watermark(view, position));
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_reset) {
    require_argument(fcinfo, 0, "matview");
    require_read_committed("reset");
    lock_rebuild(require_owned(PG_GETARG_OID(0)), false);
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

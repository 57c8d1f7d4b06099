#include "views/lifecycle/create.h"

#include "views/catalog/extension.h"
#include "views/lifecycle/definition.h"
#include "views/lifecycle/storage.h"
#include "views/lifecycle/streams.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "catalog/namespace.h"
#include "tcop/utility.h"
}

namespace rowmatch::views {
namespace {

void check_options_apply(const ViewOptions& options) {
    if (options.kind == Kind::final) {
        if (options.freeze_after != nullptr)
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("cannot set \"freeze_after\" for a view that emits final matches"),
                    errdetail("Such a view never changes a match."));
        return;
    }
    const char* name = options.lateness || options.max_ahead ? "\"lateness\" or \"max_ahead\""
                       : options.max_delay                   ? "\"max_delay\""
                       : options.watermark_per               ? "\"watermark_per\""
                       : options.on_error                    ? "\"on_error\""
                                                             : nullptr;
    if (name != nullptr)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("cannot set %s for a view that emits updates", name),
                errdetail("Such a view takes in a row however late it is, and matches it again "
                          "when it is corrected."),
                errhint("Create the view with emit => 'final'."));
}

// A query can have become incremental since its view was created.
const char* why_recomputed(const ViewQuery& view_query) {
    const char* obstacle = incremental_obstacle(view_query);
    return obstacle != nullptr ? obstacle : "Give it its query again, with rowmatch.alter_matview.";
}

void populate_new(const Matview& view) {
    with_refresh_context(view, Purpose::create, [](RefreshContext& refresh) {
        refresh.kind.refresh(refresh);
        refresh.save_refreshed();
    });
}

}  // namespace

void check_options(const Matview& view, const ViewQuery& view_query, const ViewOptions& options) {
    const ViewKind& kind = implementation_of(options.kind);
    check_options_apply(options);
    if (options.background && !kind.captures_changes())
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot refresh materialized view \"%s\" in the background", view.name()),
                errdetail("It is not incremental, so nothing tells when its result changes. %s",
                          why_recomputed(view_query)));
    if (options.freeze_after != nullptr && !kind.captures_changes())
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot set \"freeze_after\" for a view that is not incremental"),
                errdetail_internal("%s", why_recomputed(view_query)));
    kind.check_options(view_query, options);
}

void require_read_committed(const char* action) {
    if (IsolationUsesXactSnapshot())
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot %s a materialized view at this isolation level", action),
                errdetail("Rows committed since the transaction's snapshot would be missed."),
                errhint("Use READ COMMITTED."));
}

Oid create_matview(RangeVar* name, ViewOptions options, bool populate) {
    PreventCommandIfReadOnly("rowmatch.create_matview");
    require_read_committed("create");
    require_updated_extension();
    if (options.background)
        require_background();
    check_options_apply(options);
    if (isAnyTempNamespace(RangeVarGetCreationNamespace(name)))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("materialized views cannot be temporary"));

    const Query* query = analyze_definition(options.query);
    const Oid table = define_table(name, nullable_content_columns(query));
    Matview& view = *make<Matview>(Matview{0, table, GetUserId()});
    const Query* definition = define(view, query, options);
    view.id = next_matview_id();
    create_storage(view, options, definition);
    check_reads_no_mutable_column(view);

    // Building the key's index afterwards is faster than growing it.
    if (populate)
        populate_new(view);
    as_role(view.owner, [&] {
        if (ViewState state; !populate)
            save_state(view, state);
        run_statement(
            psprintf("ALTER TABLE %s ADD PRIMARY KEY (_partition, _match)", qualified_name(table)));
    });
    wake_worker_at_commit();
    return table;
}

}  // namespace rowmatch::views

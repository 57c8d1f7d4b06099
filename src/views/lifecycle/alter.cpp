// A new query is computed before anything is locked that readers or writers need. Columns are added
// just before the first row is written, and the sources' triggers and the log are replaced, if the
// keys have changed, after the last.
#include "views/lifecycle/alter.h"

#include "views/access/attempt.h"
#include "views/capture/buffer.h"
#include "views/capture/replace.h"
#include "views/catalog/locks.h"
#include "views/lifecycle/create.h"
#include "views/lifecycle/definition.h"
#include "views/lifecycle/dependencies.h"
#include "views/lifecycle/storage.h"
#include "views/lifecycle/streams.h"
#include "views/updates/rebuild/rebuild.h"
#include "views/wakeup/wakeup.h"

namespace rowmatch::views {
namespace {

// Null if its definition or its options are lost.
const ViewQuery* query_if_known(const Matview& view) {
    const ViewQuery* known = nullptr;
    attempt([&] { known = &query_of(view); });
    return known;
}

bool is_whole(const Matview& view, const ViewQuery& view_query) {
    return attempt([&] { check_storage(view, kind_of(view), view_query, read_state(view)); }) ==
           nullptr;
}

void check_same_emit(const Matview& view, const ViewOptions& options) {
    if (strcmp(view.options().emit(), options.emit()) != 0)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot change what materialized view \"%s\" emits", view.name()),
                errhint("Pass emit => '%s', or drop the view and create it again.",
                        view.options().emit()));
}

// A view that lacks some of its parts gets them all anew.
void restart(const Matview& view, const ViewOptions& options, const Query* definition) {
    drop_storage(view);
    create_storage(view, options, definition);
    mend_storage(view);
    with_refresh_context(view, Purpose::replace, [](RefreshContext& refresh) {
        refresh.kind.reset(refresh);
        add_missing_columns(refresh.view, refresh.view_query.stored);
        refresh.save_refreshed();
    });
}

void refresh_and_save(const Matview& view) {
    with_refresh_context(view, Purpose::write, [](RefreshContext& refresh) {
        refresh.kind.refresh(refresh);
        refresh.save_refreshed();
    });
}

void follow_options(const Matview& view, const ViewOptions& old) {
    // So that a damaged view can be paused.
    ViewOptions scheduled = old;
    scheduled.background = view.options().background;
    scheduled.paused = view.options().paused;
    if (same_options(scheduled, view.options()))
        return;
    with_refresh_context(view, Purpose::write, [&](RefreshContext& refresh) {
        if (refresh.state.populated)
            refresh.kind.follow_options(refresh, old);
    });
}

void switch_query(const Matview& view, const ViewQuery& old_query, const ViewOptions& options,
                  const Query* definition, bool populate) {
    const ViewQuery* captured = kind_of(view).captures_changes() ? &old_query : nullptr;
    ViewState state = read_state(view);
    if (state.rebuilding) {
        with_refresh_context(view, Purpose::write, [&](RefreshContext& refresh) {
            discard_rebuild(refresh);
            save_state(view, refresh.state);
        });
        state.rebuilding = false;
    }
    flush_changes();
    replace_definition(view, options, definition);
    add_and_drop_side_tables(view);

    const ViewKind& kind = kind_of(view);
    if (kind.outlives_sources() ? state.populated : populate) {
        with_refresh_context(view, Purpose::replace, [&](RefreshContext& refresh) {
            kind.take_over(refresh, captured);
            add_missing_columns(view, definition);
            refresh.save_refreshed();
        });
        return;
    }

    as_role(view.owner, [&] {
        const ViewQuery& view_query = query_of(view);
        const ViewQuery* to_capture = kind.captures_changes() ? &view_query : nullptr;
        if (!is_captured_alike(view, captured, to_capture))
            replace_capture(view, captured, to_capture);
        replace_unfit_side_tables(view, kind, view_query);
        add_missing_columns(view, definition);
        state.populated = false;
        save_state(view, state);
    });
    if (populate)
        refresh_and_save(view);
}

}  // namespace

void change_options(const Matview& view, const ViewOptions& options) {
    const ViewOptions old = view.options();
    if (same_options(old, options))
        return;
    if (options.background && !old.background)
        require_background();
    as_owner(view, [&] {
        check_options(view, query_of(view), options);
        write_options(view, options);
    });
    follow_options(view, old);
    wake_worker_at_commit();
}

void change_query(const Matview& view, ViewOptions options, bool populate) {
    const ViewQuery* old_query = query_if_known(view);
    if (old_query != nullptr) {
        check_same_emit(view, options);
        // What rowmatch.matviews shows after a rename is the definition itself.
        if (strcmp(options.query, view.options().query) != 0 &&
            strcmp(options.query, runnable_text(view)) == 0)
            options.query = nullptr;
    }
    const Query* definition =
        options.query != nullptr ? define_for_table(view, options) : old_query->stored;

    const bool whole = old_query != nullptr && is_whole(view, *old_query);
    if (options.query == nullptr || (whole && options.kind == view.options().kind &&
                                     same_definition(definition, old_query->stored))) {
        const ViewOptions& old = view.options();
        options.names_digest = options.query != nullptr ? digest_of_names(view) : old.names_digest;
        options.query = options.query != nullptr ? options.query : old.query;
        options.kind = old.kind;
        options.settings = old.settings;
        change_options(view, options);
        return;
    }

    require_read_committed("change the query of");
    lock_rebuild(view, false);
    if (options.background && (old_query == nullptr || !view.options().background))
        require_background();
    if (!whole) {
        restart(view, options, definition);
    } else {
        const ViewOptions old = view.options();
        if (kind_of(view).outlives_sources() && read_state(view).populated)
            options.settings = with_present_search_path(old.settings);  // as its held rows had
        switch_query(view, *old_query, options, definition, populate);
        tie_together(view);
        follow_options(view, old);
    }
    check_reads_no_mutable_column(view);
    wake_worker_at_commit();
}

void follow_plain_views(const Matview& view) {
    ViewOptions options = view.options();
    const Query* definition = nullptr;
    as_owner(view, [&] {
        if (const Query* written = query_to_define_again(view))
            definition = define(view, written, options);
    });
    if (definition == nullptr)
        return;
    const ViewQuery& old_query = query_of(view);
    options.settings = view.options().settings;
    if (options.kind == view.options().kind && same_definition(definition, old_query.stored)) {
        as_role(view.owner, [&] { write_options(view, options); });
        return;
    }
    require_read_committed("follow a replaced view in");
    lock_rebuild(view, false);
    as_owner(view, [&] { check_storage(view, kind_of(view), old_query, read_state(view)); });
    switch_query(view, old_query, options, definition, read_state(view).populated);
    tie_together(view);
    check_reads_no_mutable_column(view);
}

Value parse_watermark(const Matview& view, const char* text) {
    if (view.options().kind != Kind::final)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" has no watermark", view.name()),
                errdetail("Only a view that emits final matches has one."));
    return parse_value(text, query_of(view).position->type);
}

void change_watermark(const Matview& view, Value position) {
    with_refresh_context(view, Purpose::write,
                         [&](RefreshContext& refresh) { set_watermark(refresh, position); });
    wake_worker_at_commit();
}

}  // namespace rowmatch::views

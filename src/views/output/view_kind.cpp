#include "views/output/view_kind.h"

#include "views/capture/replace.h"
#include "views/output/changelog.h"
#include "views/output/refresh_context.h"

namespace rowmatch::views {

namespace {

// Whether no other transaction has ended since the snapshot was taken.
bool is_still_current(const SnapshotData& then) {
    const SnapshotData& now = *GetLatestSnapshot();
    return now.xmax == then.xmax && now.xcnt == then.xcnt;
}

}  // namespace

void ViewKind::compute(RefreshContext& refresh, RowReceiver& receiver) const {
    execute(plan_query(whole_query(refresh.view_query)), receiver);
}

// The definition is part of the record of the sources, so a new one makes everything invalid.
void ViewKind::take_over(RefreshContext& context, const ViewQuery* old_query) const {
    const Matview& view = context.view;
    const ViewQuery* new_query = captures_changes() ? &context.view_query : nullptr;
    replace_unfit_side_tables(view, *this, context.view_query);
    if (is_captured_alike(view, old_query, new_query)) {
        refresh(context);
        return;
    }

    with_settings([&] {
        set_setting("client_min_messages", "warning");  // not that changes are not being captured
        refresh(context);
    });
    replace_capture(view, old_query, new_query);
    // The new log is part of that record too. If it has missed a commit, the next refresh
    // recomputes.
    if (new_query != nullptr && is_still_current(*GetActiveSnapshot()))
        record_sources(view, inspect_sources(view, *new_query, true), context.state.generation);
}

void replace_unfit_side_tables(const Matview& view, const ViewKind& kind,
                               const ViewQuery& view_query) {
    for (const SideTable* table : each<SideTable>(kind.side_tables(view, view_query))) {
        if (strcmp(table->name, "log") != 0 && side_table_problem(view, *table) != nullptr)
            replace_side_table(view, *table);
    }
}

List* side_tables_of(const Matview& view, const ViewKind& kind, const ViewQuery& view_query) {
    List* tables = list_concat(kind.side_tables(view, view_query), changelog_tables(view));
    return view.is_format_1 ? tables : lcons(make<SideTable>(state_table()), tables);
}

void check_storage(const Matview& view, const ViewKind& kind, const ViewQuery& view_query,
                   const ViewState& state) {
    for (const SideTable* table : each<SideTable>(side_tables_of(view, kind, view_query))) {
        if (const char* problem = side_table_problem(view, *table))
            raise_damaged(view, Damage::to_state, problem);
    }
    check_not_overwritten(view, state);
}

}  // namespace rowmatch::views

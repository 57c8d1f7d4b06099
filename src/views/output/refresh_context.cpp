#include "views/output/refresh_context.h"

#include "views/capture/buffer.h"
#include "views/output/view_statement.h"

extern "C" {
#include "rewrite/rewriteHandler.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

[[noreturn]] void raise_old_snapshot(const Matview& view, const char* detail) {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("could not serialize access to materialized view \"%s\"", view.name()),
            errdetail_internal("%s", detail), errhint("The transaction might succeed if retried."));
}

}  // namespace

RefreshContext::RefreshContext(const Matview& matview, const ViewKind& view_kind, Purpose work)
    : view(matview),
      kind(view_kind),
      purpose(work),
      view_query(query_of(view)),
      context_(CurrentMemoryContext) {
    AcquireRewriteLocks(copyObject(view_query.stored), true, false);
    if (purpose != Purpose::replace)
        check_contents_layout(view, view_query.stored);
    else if (adding_columns_rewrites(view, view_query.stored))
        add_missing_columns(view, view_query.stored);
    write_to({});

    if (purpose != Purpose::read) {
        state = read_state(view);
        if (purpose != Purpose::create)
            check_primary_key(view);
        if (purpose == Purpose::write)
            check_storage(view, kind, view_query, state);
        flush_changes();
        statement = make<ViewStatement>(view);
    }
    take_snapshot();
    if (purpose != Purpose::read && IsolationUsesXactSnapshot() && !is_state_in_snapshot(view))
        raise_old_snapshot(view, "It was refreshed after this transaction took its snapshot.");
}

void RefreshContext::take_snapshot() {
    // The active snapshot decides whether a partition that is being detached still counts.
    PushActiveSnapshot(GetTransactionSnapshot());
    sources = kind.captures_changes() ? inspect_sources(view, view_query, purpose != Purpose::read)
                                      : lock_sources(view_query.stored);
    PopActiveSnapshot();
    PushCopiedSnapshot(GetTransactionSnapshot());
    see_own_writes();
}

void RefreshContext::retake_snapshot() {
    PopActiveSnapshot();
    plans_ = nullptr;
    take_snapshot();
}

void RefreshContext::write_to(const Destination& next) {
    destination = next;
    row_descriptor = descriptor_of(row_columns());
}

List* RefreshContext::row_columns() const {
    return destination.step_input != nullptr ? list_copy(destination.step_input->columns)
                                             : content_columns(view_query.stored);
}

Plans& RefreshContext::plans() {
    if (plans_ == nullptr) {
        in_context(context_, [&] {
            plans_ = make<Plans>(view.id, view_query, sources.indexed, list_length(sources.leaves));
        });
    }
    return *plans_;
}

void RefreshContext::save_refreshed() {
    state.populated = true;
    state.error_code = state.error_message = nullptr;
    state.error_time = 0;
    state.skip_degradations += std::exchange(totals.skip_degradations, 0);
    state.last_refresh = GetCurrentTimestamp();
    save_state(view, state);
}

void RefreshContext::finish() {
    if (statement != nullptr)
        statement->finish();
    PopActiveSnapshot();
    for (Degradation degradation : {Degradation::unbound, Degradation::first_row}) {
        if (totals.degradation_kinds >> static_cast<int>(degradation) & 1)
            report_degradation(view_query.spec, degradation);
    }
}

void RefreshContext::check_snapshot_covers_sources() const {
    if (IsolationUsesXactSnapshot() && sources.are_newer_than(GetActiveSnapshot()))
        raise_old_snapshot(view, "A source was altered after this transaction took its snapshot.");
}

}  // namespace rowmatch::views

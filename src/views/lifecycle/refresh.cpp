// A view's table is a source like any other: its refresh fires the capture triggers on it. So a
// chain needs only an order, which a depth-first walk of the stored queries gives. The locks are
// taken first, in order of id, so that refreshes of chains that overlap cannot deadlock.
#include "views/lifecycle/refresh.h"

#include "views/access/attempt.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/capture/change_log.h"
#include "views/catalog/locks.h"
#include "views/lifecycle/alter.h"
#include "views/lifecycle/migrate.h"

extern "C" {
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* command = "rowmatch.refresh";

bool is_for_worker(const Matview& view) {
    if (!kind_of(view).captures_changes() || view.options().paused)
        return false;
    const ViewState state = read_state(view);
    return !state.is_stored || (state.populated && !state.rebuilding);
}

class Chain {
  public:
    Chain(Matview& last, Refresher refresher)
        : refresher_(refresher), visited_(list_make1_oid(last.table)) {
        if (refresher == Refresher::user || is_for_worker(last))
            add(last);
    }

    // Each after all that it reads.
    List* views() const { return views_; }

  private:
    void add(Matview& view);
    void visit_sources(Query* query);
    void visit(Oid relation);

    Refresher refresher_;
    List* visited_;
    List* views_ = NIL;
};

void Chain::add(Matview& view) {
    visited_ = lappend_oid(visited_, find_side_relation(view, "definition"));
    visit_sources(stored_definition(view));
    views_ = lappend(views_, &view);
}

void Chain::visit_sources(Query* query) {
    check_stack_depth();
    const List* relations = relations_in(query);
    for (int i = 0; i < list_length(relations); i++)
        visit(list_nth_oid(relations, i));
}

void Chain::visit(Oid relation) {
    if (list_member_oid(visited_, relation))
        return;
    visited_ = lappend_oid(visited_, relation);
    if (get_rel_relkind(relation) == RELKIND_VIEW) {
        visit_sources(stored_query(relation));
        return;
    }
    Matview* view = find_matview(relation);
    if (view == nullptr)
        return;
    if (!has_privs_of_role(GetUserId(), view->owner)) {
        if (refresher_ == Refresher::user)
            ereport(NOTICE, errmsg("materialized view \"%s\" was not refreshed, because it belongs "
                                   "to another role",
                                   view->name()));
    } else if (refresher_ == Refresher::user || is_for_worker(*view)) {
        add(*view);
    }
}

// After a restore of the schema alone, a restore of the data may follow, and must find the side
// tables empty. So a worker waits until a source is written with its triggers on.
bool awaits_data(const RefreshContext& refresh) {
    return !refresh.state.is_stored && !has_logged_changes(refresh.view, refresh.view_query);
}

// A view whose result differs at each refresh would wake the workers again with each.
bool would_only_repeat(const RefreshContext& refresh) {
    return refresh.sources.why_unrepeatable != nullptr && !refresh.kind.outlives_sources() &&
           !has_logged_changes(refresh.view, refresh.view_query) &&
           is_as_recorded(refresh.view, refresh.sources, refresh.state.generation);
}

RefreshTotals refresh_one(Oid table, Refresher refresher) {
    const Matview& view = matview_to_change(table, command);
    if (read_state(view).rebuilding) {
        ereport(
            NOTICE,
            errmsg("materialized view \"%s\" was not refreshed, because it is being rebuilt",
                   view.name()),
            errdetail("The changes are kept, and the rebuild applies them when it ends."),
            errhint("If it was interrupted, call rowmatch.rebuild or rowmatch.abandon_rebuild."));
        return {};
    }
    if (refresher == Refresher::user || read_state(view).is_stored)
        follow_plain_views(view);
    return with_refresh_context(view, Purpose::write, [&](RefreshContext& refresh) {
        if (refresher == Refresher::worker && (awaits_data(refresh) || would_only_repeat(refresh)))
            return;
        if (refresh.kind.refresh(refresh) || !refresh.state.populated ||
            refresh.state.error_code != nullptr)
            refresh.save_refreshed();
        if (refresher == Refresher::worker)
            refresh.totals.next_deadline = refresh.kind.next_deadline(refresh);
    });
}

}  // namespace

RefreshTotals refresh_chain(Oid table, Refresher refresher) {
    List* views = Chain(owned_matview(table, AccessShareLock), refresher).views();
    UnlockRelationOid(table, AccessShareLock);
    if (list_length(views) > 1) {
        for (const Matview* view : each<Matview>(sorted_by_id(views)))
            matview_to_change(view->table, command);
    }
    RefreshTotals totals;
    for (const Matview* view : each<Matview>(views)) {
        const TimestampTz deadline = totals.next_deadline;
        totals = refresh_one(view->table, refresher);
        totals.next_deadline = Min(totals.next_deadline, deadline);
    }
    return totals;
}

void record_error(int32 id, const ErrorData& error) {
    const Matview* view = find_matview_by_id(id);
    if (view == nullptr || view->is_format_1)
        return;
    lock_changes(view->table);
    attempt([&] {
        ViewState state = read_state(*view);
        state.error_code = unpack_sql_state(error.sqlerrcode);
        state.error_message = error.message;
        state.error_time = GetCurrentTimestamp();
        if (state.is_stored && !state.is_overwritten)
            as_role(view->owner, [&] { save_state(*view, state); });
    });
}

void require_recomputable(const Matview& view, const char* action) {
    if (kind_of(view).outlives_sources() && read_state(view).populated)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("cannot %s materialized view \"%s\", which emits final matches", action,
                       view.name()),
                errdetail("Its sources need not hold the rows that it has matched."));
}

}  // namespace rowmatch::views

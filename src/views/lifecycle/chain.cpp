// A view's table is a source like any other: upkeep fires its capture triggers. So a chain needs
// only an order, which a depth-first walk of the stored queries gives. The locks are taken first,
// in order of id, so that refreshes of chains that overlap cannot deadlock.
#include "views/lifecycle/chain.h"

#include "views/access/trees.h"
#include "views/updates/updates_view.h"

namespace rowmatch::views {
namespace {

constexpr const char* command = "rowmatch.refresh";

class Chain {
  public:
    Chain(Matview& last, Refresher refresher)
        : refresher_(refresher), visited_(list_make1_oid(last.table)) {
        add(last);
    }

    // Each after all that it reads.
    List* views() const { return views_; }

  private:
    void add(Matview& view);
    void visit_sources(Oid definition);
    void visit(Oid relation);

    Refresher refresher_;
    List* visited_;
    List* views_ = NIL;
};

void Chain::add(Matview& view) {
    visit_sources(part_oid(view, Part::definition));
    views_ = lappend(views_, &view);
}

void Chain::visit_sources(Oid definition) {
    check_stack_depth();
    find_node(as_node(stored_query(definition)), [&](Node* node, int) {
        if (IsA(node, RangeTblEntry)) {
            const auto* entry = castNode(RangeTblEntry, node);
            if (entry->rtekind == RTE_RELATION && entry->relid != definition)
                visit(entry->relid);
        }
        return false;
    });
}

void Chain::visit(Oid relation) {
    if (list_member_oid(visited_, relation))
        return;
    visited_ = lappend_oid(visited_, relation);
    if (get_rel_relkind(relation) == RELKIND_VIEW) {
        visit_sources(relation);
        return;
    }
    Matview* view = find_matview(relation);
    if (view == nullptr || (refresher_ == Refresher::worker &&
                            (!view->incremental || !view->populated || view->rebuilding)))
        return;
    if (has_privs_of_role(GetUserId(), view->owner()))
        add(*view);
    else if (refresher_ == Refresher::user)
        ereport(NOTICE, errmsg("materialized view \"%s\" was not refreshed, because it belongs "
                               "to another role",
                               view->name()));
}

int compare_ids(const ListCell* left, const ListCell* right) {
    const int32 a = static_cast<const Matview*>(lfirst(left))->id;
    const int32 b = static_cast<const Matview*>(lfirst(right))->id;
    return (a > b) - (a < b);
}

RefreshTotals refresh_one(Oid table) {
    Matview& view = matview_to_change(table, command);
    if (!view.rebuilding)
        return with_refresh_context(view, true,
                                    [](RefreshContext& refresh) { refresh_view(refresh); });
    ereport(NOTICE,
            errmsg("materialized view \"%s\" was not refreshed, because it is being rebuilt",
                   view.name()),
            errdetail("The changes are kept, and the rebuild applies them when it ends."),
            errhint("If it was interrupted, call rowmatch.rebuild or rowmatch.abandon_rebuild."));
    return {};
}

}  // namespace

RefreshTotals refresh_chain(Oid table, Refresher refresher) {
    List* views = Chain(owned_matview(table, AccessShareLock), refresher).views();
    if (list_length(views) > 1) {
        List* by_id = list_copy(views);
        list_sort(by_id, compare_ids);
        for (const Matview* view : each<Matview>(by_id))
            matview_to_change(view->table, command);
    }
    RefreshTotals totals;
    for (const Matview* view : each<Matview>(views))
        totals = refresh_one(view->table);
    return totals;
}

}  // namespace rowmatch::views

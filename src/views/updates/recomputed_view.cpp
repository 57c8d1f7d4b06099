#include "views/output/difference.h"
#include "views/query/ties.h"
#include "views/updates/updates_view.h"

namespace rowmatch::views {
namespace {

class RecomputedView final : public ViewKind {
    const Query* define(const Matview& view, const ViewQuery& view_query,
                        const ViewOptions&) const override {
        ereport(NOTICE,
                errmsg("each refresh will recompute all of materialized view \"%s\"", view.name()),
                errdetail("The query cannot be maintained incrementally. %s",
                          incremental_obstacle(view_query)));
        return view_query.stored;
    }

    List* side_tables(const Matview&, const ViewQuery&) const override { return NIL; }
    bool captures_changes() const override { return false; }

    Query* whole_query(const ViewQuery& view_query) const override {
        return with_ties_broken(view_query.stored);
    }

    bool refresh(RefreshContext& refresh) const override {
        refresh.check_snapshot_covers_sources();
        return recompute_by_value(refresh);
    }

    void reset(RefreshContext& refresh) const override { recompute_by_value(refresh); }

    std::optional<bool> is_stale(const Matview&, const ViewQuery&,
                                 const ViewState&) const override {
        return std::nullopt;
    }
};

}  // namespace

const ViewKind& recomputed_view() {
    static constexpr RecomputedView kind;
    return kind;
}

bool recompute_by_value(RefreshContext& refresh) {
    ValueSorter sorter(refresh.row_descriptor);
    const int64 degradations =
        execute(plan_query(refresh.kind.whole_query(refresh.view_query)), sorter);
    replace_contents(refresh, sorter, [](const RowKey&) { return false; });
    sorter.close();
    const RefreshTotals& totals = refresh.totals;
    return std::exchange(refresh.state.skip_degradations, degradations) != degradations ||
           totals.inserted + totals.updated + totals.deleted > 0;
}

}  // namespace rowmatch::views

#include "views/updates/updates_view.h"

#include "views/final/final_view.h"
#include "views/output/difference.h"
#include "views/updates/full_scan.h"
#include "views/updates/repair/repair.h"

extern "C" {
#include "utils/inval.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

void save(RefreshContext& refresh) {
    Matview& view = refresh.view;
    view.populated = true;
    view.skip_degradations += std::exchange(refresh.totals.skip_degradations, 0);
    view.last_refresh = GetCurrentTimestamp();
    save_matview(view);
}

// Leaves the rows in the spool.
FailedPartitions match_and_install(RefreshContext& refresh, ResultBuffer& results) {
    refresh.check_snapshot_covers_sources();
    discard_log(refresh.view);
    match_all(refresh, results);

    GenerationWriter writer(refresh);
    MemoryContext scratch = new_context();
    for (bool more = true; more;) {
        in_scratch(scratch, [&] {
            const Piece* piece = results.next_piece(*refresh.view_query);
            more = piece != nullptr;
            if (more)
                writer.add(*piece);
        });
    }
    writer.close();
    return install_generation(refresh);
}

void recompute(RefreshContext& refresh) {
    ResultBuffer results(*refresh.view_query, refresh.row_descriptor);
    const FailedPartitions held = match_and_install(refresh, results);
    Sorter sorter(refresh.row_descriptor);
    while (TupleTableSlot* row = results.next_row())
        sorter.add(row);
    results.close();
    replace_contents(refresh, sorter, held);
    sorter.close();
}

// For maintenance = 'rebuild'. Returns whether anything changed.
bool recompute_by_value(RefreshContext& refresh) {
    ValueSorter sorter(refresh.row_descriptor);
    const int64 degradations = run_query(refresh.whole_query(), sorter);
    replace_contents(refresh, sorter, FailedPartitions(NIL));
    sorter.close();
    return std::exchange(refresh.view.skip_degradations, degradations) != degradations ||
           refresh.totals.inserted + refresh.totals.updated + refresh.totals.deleted > 0;
}

// The side tables describe rows that are about to get other keys.
void recompute_unobserved(RefreshContext& refresh) {
    discard_log(refresh.view);
    discard_generation(refresh.view, refresh.view.generation);
    refresh.view.fingerprint = 0;
    recompute_by_value(refresh);
}

// Returns whether there was anything to do.
bool catch_up(RefreshContext& refresh) {
    const Matview& view = refresh.view;
    const Sources& sources = refresh.sources;
    if (sources.why_unreliable != nullptr)
        ereport(NOTICE, errmsg("recomputing all of materialized view \"%s\"", view.name()),
                errdetail_internal("%s", sources.why_unreliable));

    if (view.populated && sources.fingerprint != 0 && sources.fingerprint == view.fingerprint) {
        Changes changes(view, *refresh.view_query);
        const bool done =
            changes.is_empty() || (!changes.are_unknown() && repair(refresh, changes));
        changes.close();
        if (done)
            return !changes.is_empty();
    }
    if (sources.distributed)
        recompute_unobserved(refresh);
    else
        recompute(refresh);
    return true;
}

// ATTACH PARTITION does not wait for our locks.
bool sources_changed_meanwhile(const RefreshContext& refresh) {
    AcceptInvalidationMessages();
    return inspect_sources(refresh.view, *refresh.view_query, true).fingerprint !=
           refresh.sources.fingerprint;
}

}  // namespace

void populate(RefreshContext& refresh) {
    ResultBuffer results(*refresh.view_query, refresh.row_descriptor);
    match_and_install(refresh, results);
    Table contents(refresh.view.table);
    contents.insert_all(results.rows());
    contents.close();
    results.close();
    save(refresh);
}

void refresh_view(RefreshContext& refresh, bool must_save) {
    if (refresh.view.emits_final) {
        if (refresh_final(refresh))
            save(refresh);
        return;
    }
    bool changed = refresh.view.incremental ? catch_up(refresh) : recompute_by_value(refresh);
    while (changed && refresh.view.incremental && sources_changed_meanwhile(refresh)) {
        refresh.retake_snapshot();
        catch_up(refresh);
    }
    if (changed || must_save || !refresh.view.populated)
        save(refresh);
}

}  // namespace rowmatch::views

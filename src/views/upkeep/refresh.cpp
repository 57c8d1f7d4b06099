#include "views/upkeep/refresh.h"

#include "views/final/final.h"
#include "views/upkeep/difference.h"
#include "views/upkeep/pass.h"
#include "views/upkeep/repair.h"

extern "C" {
#include "utils/inval.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

void save(Upkeep& upkeep) {
    Matview& view = upkeep.view;
    view.populated = true;
    view.skip_degradations += std::exchange(upkeep.totals.skip_degradations, 0);
    view.last_refresh = GetCurrentTimestamp();
    save_matview(view);
}

// Leaves the rows in the spool.
HeldRows match_and_install(Upkeep& upkeep, Spool& spool) {
    upkeep.check_snapshot_covers_sources();
    discard_log(upkeep.view);
    match_all(upkeep, spool);

    GenerationWriter writer(upkeep);
    MemoryContext scratch = new_context();
    for (bool more = true; more;) {
        in_scratch(scratch, [&] {
            const Piece* piece = spool.next_piece(*upkeep.shape);
            more = piece != nullptr;
            if (more)
                writer.add(*piece);
        });
    }
    writer.close();
    return install_generation(upkeep);
}

void recompute(Upkeep& upkeep) {
    Spool spool(*upkeep.shape, upkeep.row_descriptor);
    const HeldRows held = match_and_install(upkeep, spool);
    Sorter sorter(upkeep.row_descriptor);
    while (TupleTableSlot* row = spool.next_row())
        sorter.add(row);
    spool.close();
    replace_contents(upkeep, sorter, held);
    sorter.close();
}

// For maintenance = 'rebuild'. Returns whether anything changed.
bool recompute_by_value(Upkeep& upkeep) {
    ValueSorter sorter(upkeep.row_descriptor);
    const int64 degradations = run_query(upkeep.whole_query(), sorter);
    replace_contents(upkeep, sorter, HeldRows(NIL));
    sorter.close();
    return std::exchange(upkeep.view.skip_degradations, degradations) != degradations ||
           upkeep.totals.inserted + upkeep.totals.updated + upkeep.totals.deleted > 0;
}

// The side tables describe rows that are about to get other keys.
void recompute_unobserved(Upkeep& upkeep) {
    discard_log(upkeep.view);
    discard_generation(upkeep.view, upkeep.view.generation);
    upkeep.view.fingerprint = 0;
    recompute_by_value(upkeep);
}

// Returns whether there was anything to do.
bool catch_up(Upkeep& upkeep) {
    const Matview& view = upkeep.view;
    const Sources& sources = upkeep.sources;
    if (sources.why_unreliable != nullptr)
        ereport(NOTICE, errmsg("recomputing all of materialized view \"%s\"", view.name()),
                errdetail_internal("%s", sources.why_unreliable));

    if (view.populated && sources.fingerprint != 0 && sources.fingerprint == view.fingerprint) {
        Changes changes(view, *upkeep.shape);
        const bool done = changes.is_empty() || (!changes.are_unknown() && repair(upkeep, changes));
        changes.close();
        if (done)
            return !changes.is_empty();
    }
    if (sources.distributed)
        recompute_unobserved(upkeep);
    else
        recompute(upkeep);
    return true;
}

// ATTACH PARTITION does not wait for our locks.
bool sources_changed_meanwhile(const Upkeep& upkeep) {
    AcceptInvalidationMessages();
    return inspect_sources(upkeep.view, *upkeep.shape, true).fingerprint !=
           upkeep.sources.fingerprint;
}

}  // namespace

void populate(Upkeep& upkeep) {
    Spool spool(*upkeep.shape, upkeep.row_descriptor);
    match_and_install(upkeep, spool);
    Table contents(upkeep.view.table);
    contents.insert_all(spool.rows());
    contents.close();
    spool.close();
    save(upkeep);
}

void refresh(Upkeep& upkeep, bool must_save) {
    if (upkeep.view.emits_final) {
        if (refresh_final(upkeep))
            save(upkeep);
        return;
    }
    bool changed = upkeep.view.incremental ? catch_up(upkeep) : recompute_by_value(upkeep);
    while (changed && upkeep.view.incremental && sources_changed_meanwhile(upkeep)) {
        upkeep.retake_snapshot();
        catch_up(upkeep);
    }
    if (changed || must_save || !upkeep.view.populated)
        save(upkeep);
}

}  // namespace rowmatch::views

// One transaction's work on a view: the locks, the role, the settings and the snapshot.
#pragma once

#include "views/access/role.h"
#include "views/capture/sources.h"
#include "views/output/view_writer.h"
#include "views/query/plans.h"
#include "views/query/stability.h"

namespace rowmatch::views {

struct RefreshTotals : WriteCounts {
    int64 partitions = 0;
    int64 rows_read = 0;
    int64 skip_degradations = 0;  // the change in their number
    uint8 degradation_kinds = 0;  // a bit for each that was met
};

struct RefreshContext {
    // As the view's owner. Locks the sources, then takes the snapshot.
    RefreshContext(Matview& matview, bool will_write);
    void finish();

    // Starts again, on the sources as they are now.
    void retake_snapshot();

    // Raises 40001 if the transaction's snapshot is older than DDL on the sources.
    void check_snapshot_covers_sources() const;

    // With its ties broken.
    Query* whole_query() const;

    Matview& view;
    const bool writes;
    const Query* stored = nullptr;
    TupleDesc row_descriptor = nullptr;  // of the view's table
    ViewQuery* view_query = nullptr;
    Sources sources;         // if the view is incremental
    Plans* plans = nullptr;  // likewise
    RefreshTotals totals;

  private:
    void take_snapshot();
};

// Raises unless the table is a view that the current role owns.
Matview& owned_matview(Oid table, LOCKMODE mode);

// Also waits for any other upkeep of the view to commit.
Matview& matview_to_change(Oid table, const char* command);

// Keeps other rebuilds away, until the transaction ends or, if `for_session`, until an error or
// unlock_rebuild. Raises if one is running.
void lock_rebuild(const Matview& view, bool for_session);
void unlock_rebuild(int32 id);

template <class Function>
void as_owner(const Matview& view, Function function) {
    as_role(view.owner(), [&] {
        apply_settings(view.settings);
        function();
    });
}

template <class Work>
RefreshTotals with_refresh_context(Matview& view, bool writes, Work work) {
    RefreshTotals totals;
    MemoryContext context = new_context();
    in_context(context, [&] {
        as_owner(view, [&] {
            RefreshContext refresh(view, writes);
            work(refresh);
            refresh.finish();
            totals = refresh.totals;
        });
    });
    MemoryContextDelete(context);
    return totals;
}

}  // namespace rowmatch::views

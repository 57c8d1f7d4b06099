// One transaction's work on a view: the role, the settings, the locks on the sources and the
// snapshot.
#pragma once

#include "views/access/role.h"
#include "views/output/contents.h"
#include "views/output/horizon.h"
#include "views/output/view_kind.h"
#include "views/query/plans.h"
#include "views/query/stability.h"

namespace rowmatch::views {

class ViewStatement;

struct RefreshTotals {
    int64 partitions = 0;
    int64 rows_read = 0;
    int64 inserted = 0;
    int64 updated = 0;
    int64 deleted = 0;
    int64 skip_degradations = 0;  // the change in their number
    uint8 degradation_kinds = 0;  // a bit for each that was met

    // For a worker: when the clock alone next gives the view, or one that it reads, work to do.
    TimestampTz next_deadline = DT_NOEND;
};

enum class Purpose : uint8_t {
    read,
    write,
    create,   // the table has no primary key yet
    reset,    // the side tables may hold anything
    replace,  // the same, and the table may lack columns that a new query has added
};

struct RefreshContext {
    // As the view's owner. Checks the storage, locks the sources, then takes the snapshot.
    RefreshContext(const Matview& matview, const ViewKind& view_kind, Purpose work);

    // Checks the constraints of the view's table, and fires its AFTER triggers.
    void finish();

    // Starts again, on the sources as they are now.
    void retake_snapshot();

    // Raises 40001 if the transaction's snapshot is older than DDL on the sources.
    void check_snapshot_covers_sources() const;

    // Records that the view is up to date.
    void save_refreshed();

    // Sets `destination` and `row_descriptor`.
    void write_to(const Destination& next);
    List* row_columns() const;

    // For a view that captures changes.
    Plans& plans();

    const Matview& view;
    const ViewKind& kind;
    const Purpose purpose;
    const ViewQuery& view_query;
    ViewState state;
    Destination destination;
    TupleDesc row_descriptor = nullptr;  // of the rows that go there
    Horizon horizon;
    Sources sources;
    TimestampTz snapshot_time = 0;  // the snapshot sees all that had committed by then
    RefreshTotals totals;
    ViewStatement* statement = nullptr;  // unless it only reads

  private:
    void take_snapshot();

    MemoryContext context_;
    Plans* plans_ = nullptr;
};

template <class Function>
void as_owner(const Matview& view, Function function) {
    as_role(view.owner, [&] {
        apply_settings(view, view.options().settings);
        function();
    });
}

}  // namespace rowmatch::views

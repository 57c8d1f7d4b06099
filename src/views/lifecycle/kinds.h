// The implementation of each kind of view.
#pragma once

#include "views/final/final_view.h"
#include "views/updates/updates_view.h"

extern "C" {
#include "utils/timestamp.h"
}

namespace rowmatch::views {

inline const ViewKind& implementation_of(Kind kind) {
    switch (kind) {
        case Kind::recomputed:
            return recomputed_view();
        case Kind::updates:
            return updates_view();
        case Kind::final:
            return final_view();
    }
    pg_unreachable();
}

inline const ViewKind& kind_of(const Matview& view) {
    return implementation_of(view.options().kind);
}

// Runs `work` with a RefreshContext, as the view's owner, and frees what it allocated.
template <class Work>
RefreshTotals with_refresh_context(const Matview& view, Purpose purpose, Work work) {
    RefreshTotals totals;
    MemoryContext context = new_context();
    in_context(context, [&] {
        as_owner(view, [&] {
            const TimestampTz now = IsolationUsesXactSnapshot()
                                        ? GetCurrentTransactionStartTimestamp()
                                        : GetCurrentTimestamp();
            RefreshContext refresh(view, kind_of(view), purpose);
            refresh.snapshot_time = now;
            work(refresh);
            refresh.finish();
            totals = refresh.totals;
        });
    });
    MemoryContextDelete(context);
    return totals;
}

}  // namespace rowmatch::views

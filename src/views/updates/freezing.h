// freeze_after: a match whose last row lies before the horizon is frozen.
//
// Nothing is written when the horizon moves. Each segment records how far its matches go, and a cut
// follows every match, so a repair can tell which of a partition's matches have frozen since. It
// replaces their segments by a floor: a point just after them, before which no scan starts. Their
// rows stay in the view, and as no segment lists them any more, nothing changes them.
//
// With matches at 1-3, 6-9 and 12-20 and the horizon at 15, the floor is after 9. The third match
// is still repaired from the source, which must therefore hold the rows from 12 on.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/key_set.h"

namespace rowmatch::views {

SideTable horizon_table(const ViewQuery& view_query);

// Raises unless the option suits the query.
void check_freeze_after(const ViewQuery& view_query, const char* freeze_after);

// Makes the view's frozen matches, if it has any, fit a new query. Raises if they cannot.
void check_keeps_frozen(const Matview& view, const ViewQuery& new_query);

// Sets refresh.horizon.
void read_horizon(RefreshContext& refresh);
void clear_horizon(const RefreshContext& refresh);

// Moves it, for the highest position that has been seen.
void advance_horizon(RefreshContext& refresh);

// Replaces the partition's frozen segments by a floor.
void raise_floor(const RefreshContext& refresh, SegmentStore& segments, const Value* partition);

// Whether a row that a scan has found is to be in the view as it is. It is not if its match ends
// behind the horizon, or if the view has a frozen row with its key. `open` has the RowKeys of the
// stored rows that are not known to be frozen; it loses this one if that turns out to be.
bool is_admitted(const Horizon& horizon, KeySet& open, ViewReader& stored, const RowKey& key,
                 Value last_matched);

// What the first step would hold after a rebuild: its frozen rows, and the matches after them.
void match_after_frozen(RefreshContext& refresh, RowBuffer& rows);

}  // namespace rowmatch::views

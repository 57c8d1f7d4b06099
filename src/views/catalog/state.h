// How far a view has got: the one row of its side table "state".
#pragma once

#include "views/catalog/side_table.h"

extern "C" {
#include "datatype/timestamp.h"
}

namespace rowmatch::views {

struct ViewState {
    // False if there is no row, as after a restore of the schema alone. The rest is then as for a
    // new view.
    bool is_stored = false;

    // Whether SQL has written to a side table since the view was last computed from scratch.
    bool is_overwritten = false;

    bool populated = false;
    int64 generation = 0;  // of the side tables' rows that are in force; a rebuild writes the next
    int64 skip_degradations = 0;
    TimestampTz last_refresh = 0;

    // Of a background refresh, until a later refresh succeeds. Null if there is none.
    const char* error_code = nullptr;
    const char* error_message = nullptr;
    TimestampTz error_time = 0;

    bool rebuilding = false;
    int64 rebuild_estimate = 0;  // of the source rows
    int64 rebuild_microseconds = 0;
};

SideTable state_table();

// Reads the latest committed row.
ViewState read_state(const Matview& view);

// Whether the active snapshot sees that row.
bool is_state_in_snapshot(const Matview& view);

// As the view's owner, with the view locked.
void save_state(const Matview& view, ViewState& state);

// Sets is_overwritten, whatever else the statement in hand has done to the table.
void mark_overwritten(const Matview& view);
void check_not_overwritten(const Matview& view, const ViewState& state);

// Column 0 of the side tables whose rows belong to a generation.
inline int64 generation_of(TupleTableSlot* row) {
    return int8_in(row, 0);
}

}  // namespace rowmatch::views

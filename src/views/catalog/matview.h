// The table rowmatch._matview, and the objects that belong to each view.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "datatype/timestamp.h"
#include "nodes/parsenodes.h"
}

namespace rowmatch::views {

struct Matview {
    int32 id = 0;
    Oid table = InvalidOid;
    bool incremental = false;
    bool emits_final = false;
    List* settings = NIL;

    bool populated = false;
    int64 generation = 0;   // of the segments and failures in force; a rebuild writes the next
    int64 fingerprint = 0;  // of the sources that the contents were computed from
    int64 skip_degradations = 0;
    TimestampTz last_refresh = 0;

    bool rebuilding = false;
    int64 rebuild_fingerprint = 0;
    int64 rebuild_estimate = 0;  // of the source rows
    int64 rebuild_microseconds = 0;
    int64 rebuild_pending = 0;  // rows written to that table

    const char* name() const { return get_rel_name(table); }
    Oid owner() const;
};

// Both read the latest committed row, and return null if there is none.
Matview* find_matview(Oid table);
Matview* find_matview_by_id(int32 id);

// Whether the active snapshot sees the latest version of the view's row.
bool is_current_in_snapshot(const Matview& view);

int32 next_matview_id();
void insert_matview(Matview& view, const char* query);
void save_matview(const Matview& view);
void delete_matview(const Matview& view);

Oid catalog_oid();
Oid schema_oid();

// The extension's owner. It owns the parts, so that no user can alter or write them.
Oid extension_owner();

// A part is named for its view's id, as in rowmatch.log_7. A dump keeps names, but no object id.
enum class Part : uint8_t {
    definition,
    log,
    segments,
    failures,
    staging,
    pending,
    progress,
    changelog,
    consumers,
    clock,
    waiting,
    held,
    partitions
};

inline constexpr Part all_parts[] = {
    Part::definition, Part::log,      Part::segments,  Part::failures,  Part::staging,
    Part::pending,    Part::progress, Part::changelog, Part::consumers, Part::clock,
    Part::waiting,    Part::held,     Part::partitions};

char* part_name(int32 id, Part part);
Oid find_part(int32 id, Part part);  // InvalidOid if it is missing
Oid part_oid(const Matview& view, Part part);

// The lowered query, not yet rewritten. Takes no lock.
Query* stored_query(Oid definition);

}  // namespace rowmatch::views

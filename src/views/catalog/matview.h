// Which tables are materialized views, and which relations belong to each.
//
// No table lists the views, since a dump of the schema alone would leave it empty. A view is a
// table with a trigger rowmatch_guard_N, and N names its side relations, such as
// rowmatch_state.log_N. These count only if they have the view's owner, so that no role can put its
// own in their place.
#pragma once

#include "views/access/objects.h"
#include "views/catalog/options.h"

namespace rowmatch::views {

// It must be made with make(), since it keeps its options beside itself.
struct Matview {
    int32 id = 0;
    Oid table = InvalidOid;
    Oid owner = InvalidOid;
    bool is_format_1 = false;  // as 0.1.0 stored it; see format_1.h

    const char* name() const { return get_rel_name(table); }

    // Raises if they are lost.
    const ViewOptions& options() const;

    mutable const ViewOptions* known_options = nullptr;
};

// These take no lock and do not mind damage. The first two return null if there is no such view.
Matview* find_matview(Oid table);
Matview* find_matview_by_id(int32 id);
List* all_matviews();  // in order of id

List* sorted_by_id(const List* views);

// A definition depends on its view's table, except between pg_upgrade and the first DDL on it. So a
// view stays one if its guard is dropped, and no other table can claim it.
Oid table_tied_to(Oid definition);

// Raises unless the table is a view that the current role owns.
Matview& require_owned(Oid table);
Matview& owned_matview(Oid table, LOCKMODE mode);

int32 next_matview_id();

// The trigger that marks the table as a view, and refuses writes to it.
char* guard_name(int32 id);
const StoredTrigger* find_guard(const Matview& view);  // null unless it is there and fires always

// The N of a name that is the prefix, an underscore and N. Otherwise 0.
int32 id_in_name(const char* name, const char* prefix);

// Every side relation that a view can have.
inline constexpr const char* side_relation_names[] = {
    "definition", "options", "state",    "sources",    "log",       "failures",
    "segments",   "staging", "pending",  "progress",   "changelog", "consumers",
    "watermark",  "waiting", "held",     "partitions", "matches",   "grouped",
    "horizon",    "marks",   "rejected", "place"};

char* side_relation_name(int32 id, const char* name);
RangeVar* new_side_relation(const Matview& view, const char* name);

// InvalidOid if it is missing, or is another role's.
Oid find_side_relation(const Matview& view, const char* name);

// The view's lowered query, not yet rewritten.
Query* stored_definition(const Matview& view);

// Whether a rebuild or a reset can mend it. Otherwise the query is lost.
enum class Damage : uint8_t { to_state, to_definition };

// `problem` is a sentence.
[[noreturn]] void raise_damaged(const Matview& view, Damage damage, const char* problem);
char* missing_relation_problem(const Matview& view, const char* name);

}  // namespace rowmatch::views

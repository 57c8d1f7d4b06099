// Making and dropping a view's table and its parts.
#pragma once

#include "views/catalog/matview.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

// As the current role.
Oid create_contents(RangeVar* name, const Query* query);

// After the table is filled: building the index is faster than growing it.
void add_primary_key(const Matview& view);

// The caller has checked the privileges for these.
Oid create_definition(const Matview& view, const Query* query);
void create_side_tables(const Matview& view, const ViewQuery& view_query);
void create_private_table(const Matview& view, Part part, List* columns);
void create_triggers(const Matview& view, const ViewQuery& view_query);

// For the first consumer.
void create_changelog(const Matview& view);

// The extension's triggers must fire for replication too. ENABLE TRIGGER ALL, the usual sequel to
// DISABLE TRIGGER ALL, makes them ordinary ones; this undoes that.
void make_triggers_fire_always(Oid table, bool in_partitions);

// Drops whatever is left of the view, and its catalog row.
void drop_matview(const Matview& view);

}  // namespace rowmatch::views

// Reads a view as 0.1.0 stored it: a row in rowmatch._matview, and side relations in schema
// rowmatch that belong to the extension's owner.
//
// Such views exist before ALTER EXTENSION UPDATE, and after a dump made by 0.1.0 is restored. Their
// changes are captured and their status shown where they are. Anything more migrates them first.
#pragma once

#include "views/catalog/state.h"

namespace rowmatch::views::format_1 {

List* all_matviews();

// The id of the view that has or had this table, or 0.
int32 id_of_table(Oid table);

// Without lateness and max_ahead, which are in the watermark's table.
ViewOptions* read_options(const Matview& view);
bool is_in_background(int32 id);
ViewState read_state(const Matview& view);

Oid find_side_relation(int32 id, const char* name);

// 0.1.0 numbered a final view's columns value_1, value_2, ... in an order that it worked out from
// the query, and a restore can change that order or merge two keys. Then the types no longer line
// up, and each column is taken to be the first of its type that is left. `numbers` comes as the
// names give it.
void match_numbered_columns(TupleDesc stored, const List* columns, AttrNumber* numbers);

void delete_record(int32 id);

// Has pg_dump carry the two tables of records while they have rows, and not otherwise: only a
// superuser could restore them.
void dump_records_if_any();

}  // namespace rowmatch::views::format_1

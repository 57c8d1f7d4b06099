// A side table holds some of a view's state. Each has one description, from which it is made, and
// against which it is checked whenever it is opened: its owner, a restore or an upgrade may have
// left it in any shape.
#pragma once

#include "views/access/table.h"
#include "views/catalog/matview.h"

namespace rowmatch::views {

struct SideIndex {
    const char* name;  // follows the table's
    List* columns;     // their names, as C strings
    bool is_primary = false;

    // Of the last column.
    bool descending = false;
    bool nulls_first = false;
    bool omits_nulls = false;
};

struct SideTable {
    const char* name;  // one of side_relation_names
    List* columns;     // ColumnDefs
    List* indexes = NIL;
    bool is_documented = false;  // so any role may ask for its rows, though only the owner gets any
    bool has_one_row = false;    // which is updated in place
};

// In a List of them. Null if there is none.
const SideTable* table_named(const List* tables, const char* name);

// As "prefix_1", "prefix_2", ..., `last`.
List* column_names(const char* prefix, int count, const char* last);

// For each described column, its number in the relation. If that does not fit, returns null and
// sets `*problem` to a sentence.
AttrNumber* find_columns(const Matview& view, Relation relation, const SideTable& description,
                         const char** problem);

// Why the table is not as described, or null.
const char* side_table_problem(const Matview& view, const SideTable& description);

// Its rows have the described columns, in that order, however the relation has them.
class SideRelation : public Table {
  public:
    // Raises if the table does not fit.
    SideRelation(const Matview& view, const SideTable& description,
                 LOCKMODE mode = RowExclusiveLock);

    // The description's nth index. Raises if there is none like it.
    Oid index(int number = 0) const;

    // A described column's number in the relation.
    AttrNumber stored_number(int column) const { return numbers_[column]; }

  private:
    const Matview& view_;
    SideTable description_;
    const AttrNumber* numbers_;
};

bool has_rows(const Matview& view, const SideTable& description);

// The rest need the view's owner to be the current role.

// By TRUNCATE, if that means no wait.
void clear_side_table(const Matview& view, const SideTable& description);

Oid create_side_table(const Matview& view, const SideTable& description);

// Makes those of the description's indexes that the table lacks. It must not be open.
void create_missing_indexes(const Matview& view, const SideTable& description);

// The same, in place of any that the view has.
void replace_side_table(const Matview& view, const SideTable& description);

// Leaves the relation to its owner, whatever default privileges there are.
void revoke_from_others(Oid relation);

// Keeps SQL from writing the table, and other roles from reading it. Part of creating it.
void protect_side_table(Oid table, const SideTable& description);

// The trigger that does the former. Null unless it is there and fires always.
const StoredTrigger* find_side_guard(Oid table);

// Whether rowmatch itself is running the statement that fires it.
bool is_clearing(Oid table);

}  // namespace rowmatch::views

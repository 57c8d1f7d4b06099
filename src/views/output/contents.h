// The view's own table: its columns, and finding its rows by key.
#pragma once

#include "views/access/table.h"
#include "views/catalog/side_table.h"

namespace rowmatch::views {

// The query's columns and the RowKey's.
List* content_columns(const Query* query);

// The same, for the view's table. An output that can be NULL loses a domain that forbids that, or a
// dump of the table would not restore. This may run the domain's checks.
List* nullable_content_columns(const Query* query);

// Gives a ColumnDef of a domain its base type.
void drop_domain(ColumnDef* column);

// A domain and its base type count as the same.
bool column_holds(const FormData_pg_attribute& column, const ColumnDef& wanted);

// A column that a new query adds follows the key in the table. Rows are read and written here with
// the key last all the same.
class ContentsTable : public Table {
  public:
    explicit ContentsTable(const Matview& view, LOCKMODE mode = RowExclusiveLock);

    // A column's number in the table.
    AttrNumber stored_number(int column) const { return numbers_[column]; }

  private:
    AttrNumber* numbers_;
};

// As the view's owner. It locks out the view's readers, if there is any to add.
void add_missing_columns(const Matview& view, const Query* definition);

// Whether that would move the table's rows.
bool adding_columns_rewrites(const Matview& view, const Query* definition);

// Raises unless the owner has left the table as it was made: its columns, logged, with no parent.
void check_contents_layout(const Matview& view, const Query* definition);

// That check must allow the key to be dropped, as pg_restore --clean does.
void check_primary_key(const Matview& view);

// Puts a row of the query into a virtual slot for the view's table, which lacks only the key then.
// It refers to no TOAST table, so it can outlast the transaction.
void widen_row(TupleTableSlot* row, TupleTableSlot* wide);

// The old row may lack the last values, which then count as NULL.
bool same_values(TupleTableSlot* old_row, TupleTableSlot* row);

// Where a refresh writes rows: the view's table or, if a further step follows, that step's input.
struct Destination {
    const SideTable* step_input = nullptr;  // its first index is on the RowKey
    RowReceiver* changes = nullptr;         // gets each row that enters or leaves that
};

bool has_rows(const Matview& view, const Destination& destination);

// Use one way of reading on each. A row is valid until the next call.
class ViewReader {
  public:
    explicit ViewReader(const Matview& view, const Destination& destination = {});
    void close();

    // Null if there is no such row.
    TupleTableSlot* find(const RowKey& key);

    // The same, but faster where the keys mostly ascend.
    TupleTableSlot* find_ascending(const RowKey& key);

    IndexCursor& in_key_order();

  private:
    SideRelation* step_input_;
    ContentsTable* contents_;  // in place of that
    Table& table_;
    IndexCursor cursor_;
    ScanKeyData keys_[row_key_columns];

    // For find_ascending: the partition's first row with a key of at least `sought_`, if any.
    TupleTableSlot* reached_ = nullptr;
    RowKey sought_{};
    pg_uuid_t lower_bound_{};  // the cursor refers to it
    bool seeking_ = false;
};

}  // namespace rowmatch::views

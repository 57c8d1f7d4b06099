// The view's own table. Writes also go to its changelog, and are announced by a NOTIFY.
#pragma once

#include "views/access/table.h"
#include "views/catalog/matview.h"

namespace rowmatch::views {

class RecordWriter;

struct WriteCounts {
    int64 inserted = 0;
    int64 updated = 0;
    int64 deleted = 0;
};

// The query's columns and the RowKey's, for DefineRelation.
List* content_columns(const Query* query);
List* add_row_key_columns(List* columns);

// Raises unless the owner has left the table as it was made: its columns, logged, with no parent.
void check_contents_layout(const Matview& view);

// That check must allow the key to be dropped, as pg_restore --clean does.
void check_primary_key(const Matview& view);

// Puts a row of the query into a virtual slot for the view's table, which lacks only the key then.
// It refers to no TOAST table, so it can outlast the transaction.
void widen_row(TupleTableSlot* row, TupleTableSlot* wide);

bool same_values(TupleTableSlot* a, TupleTableSlot* b);

class ViewWriter {
  public:
    ViewWriter(const Matview& view, WriteCounts& counts);

    // Inserts wait for one of these, so that a user's unique index sees the deletes first.
    void flush();
    void close();

    // Null if there is no such row. Valid until the next call.
    TupleTableSlot* find(const RowKey& key);

    // Instead of find(), where the keys mostly ascend and the view is not being written.
    TupleTableSlot* find_ascending(const RowKey& key);

    void insert(TupleTableSlot* row);
    void update_if_different(TupleTableSlot* old_row, TupleTableSlot* row);
    void put(TupleTableSlot* row);
    void remove(TupleTableSlot* old_row);

    // For the rows in order of key, instead of find().
    IndexCursor& in_key_order();

  private:
    WriteCounts& counts_;
    Table table_;
    IndexCursor cursor_;
    ScanKeyData keys_[row_key_columns];
    Tuplestorestate* inserts_;
    RecordWriter* changelog_;  // null if the view has no consumer
    bool changed_ = false;

    // For find_ascending: the partition's first row with a key of at least `sought_`, if any.
    TupleTableSlot* reached_ = nullptr;
    RowKey sought_{};
    pg_uuid_t lower_bound_{};  // the cursor refers to it
    bool seeking_ = false;
};

}  // namespace rowmatch::views

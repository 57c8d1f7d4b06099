// Reads and writes a heap table without SQL. Reads use the active snapshot. Writes keep up the
// indexes, check constraints and fire row triggers, but check no privilege.
#pragma once

#include "views/access/row_buffer.h"

namespace rowmatch::views {

// Open and close it in one subtransaction. A lock for writing lasts until the transaction ends.
class Table {
  public:
    explicit Table(Oid oid, LOCKMODE mode = RowExclusiveLock)
        : Table(table_open(oid, mode), mode) {}

    // Fires the AFTER triggers. Tables that have any must be closed in reverse order of writing.
    void close();

    Relation relation() const { return relation_; }
    TupleDesc descriptor() const { return new_row_->tts_tupleDescriptor; }

    // Counts from 0. The column must exist.
    int column(const char* name) const;

    // A row of NULLs to fill in and write, valid until the next call.
    TupleTableSlot* new_row() { return blank(new_row_); }

    // The row at that place, which the snapshot must see. Valid until the next call.
    TupleTableSlot* fetch(ItemPointerData location);

    // The transaction that wrote a row which has just been read.
    TransactionId writer_of(TupleTableSlot* row);

    void insert(TupleTableSlot* row);
    void insert_all(RowBuffer& rows);
    void update(TupleTableSlot* old_row, TupleTableSlot* row);
    void remove(TupleTableSlot* old_row);
    void remove_all();

    // Updates the first row that the snapshot sees, or inserts one.
    void replace_only_row(TupleTableSlot* row);

    // Calls `visit` with each row until it returns false.
    template <class Visit>
    void scan(Visit visit) {
        Reader reader(*this);
        TableScanDesc scan = table_beginscan(relation_, GetActiveSnapshot(), 0, nullptr);
        while (table_scan_getnextslot(scan, ForwardScanDirection, reader.stored) &&
               visit(reader.present()))
            CHECK_FOR_INTERRUPTS();
        table_endscan(scan);
    }

    template <class Visit>
    void for_each(Visit visit) {
        scan([&](TupleTableSlot* row) {
            visit(row);
            return true;
        });
    }

    bool has_rows();

  protected:
    Table(Relation opened, LOCKMODE mode);

    // From here on, rows that are read or written have these columns. `numbers` says which of the
    // relation's each one is; any other is left NULL.
    void present_as(TupleDesc descriptor, const AttrNumber* numbers);

  private:
    friend class BulkInserter;
    friend class IndexCursor;

    struct Reader {
        explicit Reader(Table& table);
        TupleTableSlot* present() const;

        const AttrNumber* numbers;
        TupleTableSlot* stored;
        TupleTableSlot* presented;
    };

    TupleTableSlot* new_slot(TupleDesc descriptor, const TupleTableSlotOps* kind);
    TupleTableSlot* as_stored(TupleTableSlot* row);
    void prepare_to_write();

    Relation relation_;
    LOCKMODE mode_;
    EState* state_;
    TupleTableSlot* new_row_;
    const AttrNumber* numbers_ = nullptr;  // null if rows are presented as they are stored
    TupleTableSlot* stored_row_ = nullptr;
    Reader* fetched_ = nullptr;
    ResultRelInfo* target_ = nullptr;
    bool queues_triggers_ = false;
    EPQState recheck_{};
};

// Inserts rows a page or so at a time, as COPY does. Close it before its table.
class BulkInserter final : public RowReceiver {
  public:
    explicit BulkInserter(Table& table);
    void close();
    void receive(TupleTableSlot* row) override;

  private:
    static constexpr int max_rows = 256;
    static constexpr Size max_bytes = Size{256} * 1024;

    void flush();

    Table& table_;
    BulkInsertStateData* bulk_;
    bool singly_;
    TupleTableSlot* rows_[max_rows] = {};
    int count_ = 0;
    Size bytes_ = 0;
};

bool has_rows(Oid table);
bool has_pages(Oid table);

// Finds rows through a B-tree.
class IndexCursor {
  public:
    IndexCursor(Table& table, Oid index);
    void close();

    void seek(ScanKey keys, int count);

    // Null at the end.
    TupleTableSlot* next(ScanDirection direction = ForwardScanDirection);

  private:
    Relation table_;
    Relation index_;
    Table::Reader reader_;
    MemoryContext context_;
    IndexScanDesc scan_ = nullptr;
};

// Sets a key for an index's column, counted from 0. The strategy is in the type's own direction. A
// NULL value finds NULLs.
void set_scan_key(ScanKey key, int column, const KeyType& type, int strategy, Value value);

// For a List of ColumnDef.
List* add_column(List* columns, const char* name, Oid type, bool not_null = false);
List* add_column(List* columns, const char* name, const KeyType& type);
List* add_columns(List* columns, const char* prefix, const KeyTypes& types);
List* add_row_key_columns(List* columns);
TupleDesc descriptor_of(List* columns);

// Column numbers; NIL if there is no primary key.
List* primary_key_columns(Oid table);

}  // namespace rowmatch::views

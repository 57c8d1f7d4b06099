// Reads and writes a heap table without SQL. Reads use the active snapshot. Writes keep up the
// indexes, check constraints and fire row triggers, but check no privilege.
#pragma once

#include "views/access/values.h"

extern "C" {
#include "utils/tuplestore.h"
}

namespace rowmatch::views {

// Open and close it in one subtransaction. The lock lasts until the transaction ends.
class Table {
  public:
    explicit Table(Oid oid, LOCKMODE mode = RowExclusiveLock);

    // Fires the AFTER triggers. Tables that have any must be closed in reverse order of writing.
    void close();

    Relation relation() const { return relation_; }
    TupleDesc descriptor() const { return RelationGetDescr(relation_); }

    // A row of NULLs to fill in and write, valid until the next call.
    TupleTableSlot* new_row() { return blank(new_row_); }
    TupleTableSlot* new_scan_slot();

    void insert(TupleTableSlot* row);
    void insert_all(Tuplestorestate* rows);
    void update(TupleTableSlot* old_row, TupleTableSlot* row);
    void remove(TupleTableSlot* old_row);

    // Calls `visit` with each row until it returns false.
    template <class Visit>
    void scan(Visit visit) {
        TupleTableSlot* row = new_scan_slot();
        TableScanDesc scan = table_beginscan(relation_, GetActiveSnapshot(), 0, nullptr);
        while (table_scan_getnextslot(scan, ForwardScanDirection, row) && visit(row))
            CHECK_FOR_INTERRUPTS();
        table_endscan(scan);
    }

  private:
    friend class BulkInserter;

    void prepare_to_write();

    Relation relation_;
    EState* state_;
    TupleTableSlot* new_row_;
    ResultRelInfo* target_ = nullptr;
    EPQState recheck_{};
};

// Inserts rows a page or so at a time, as COPY does. Close it before its table.
class BulkInserter {
  public:
    explicit BulkInserter(Table& table);
    void close();
    void add(TupleTableSlot* row);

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

template <class Visit>
void for_each_row(Oid oid, Visit visit) {
    Table table(oid);
    table.scan([&](TupleTableSlot* row) {
        visit(row);
        return true;
    });
    table.close();
}

bool has_rows(Oid oid);
int64 count_rows(Oid oid);

// Empties a table, by TRUNCATE if that means no wait.
void clear_table(Oid oid);

// Copies of a table's Triggers. Any catalog lookup can free the relation's own.
List* triggers_of(Oid table);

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
    TupleTableSlot* row_;
    MemoryContext context_;
    IndexScanDesc scan_ = nullptr;
};

// Puts the next row into a slot for minimal tuples. False at the end.
bool fetch_stored(Tuplestorestate* rows, TupleTableSlot* slot);

// The rows of a Tuplestorestate, which must not be written meanwhile.
template <class Visit>
void for_each_stored(Tuplestorestate* rows, TupleDesc descriptor, Visit visit) {
    TupleTableSlot* row = MakeSingleTupleTableSlot(descriptor, &TTSOpsMinimalTuple);
    while (fetch_stored(rows, row))
        visit(row);
    ExecDropSingleTupleTableSlot(row);
}

// For DefineRelation: a List of ColumnDef.
List* add_column(List* columns, const char* name, Oid type, bool not_null = false);
List* add_column(List* columns, const char* name, const KeyType& type);
List* add_columns(List* columns, const char* prefix, const KeyTypes& types);
TupleDesc descriptor_of(List* columns);

}  // namespace rowmatch::views

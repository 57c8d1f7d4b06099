#include "views/output/changelog.h"

#include <algorithm>

#include "views/access/role.h"
#include "views/catalog/locks.h"

extern "C" {
#include "funcapi.h"
#include "utils/fmgroids.h"
}

namespace rowmatch::views {
namespace {

enum RecordColumn { number_column, operation_column, addressee_column, first_data_column };

void seek_after(IndexCursor& cursor, int64 number) {
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTGreaterStrategyNumber, F_INT8GT, Int64GetDatum(number));
    cursor.seek(&key, 1);
}

int64 number_of(TupleTableSlot* record) {
    return DatumGetInt64(column_of(record, number_column).datum);
}

}  // namespace

SideTable changelog_table(const Matview& view) {
    List* columns = add_column(NIL, "seq", INT8OID, true);
    columns = add_column(columns, "op", CHAROID, true);
    columns = add_column(columns, "consumer", TEXTOID);
    ContentsTable contents(view, AccessShareLock);
    for (int i = 0; i < contents.descriptor()->natts; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(contents.descriptor(), i);
        columns = lappend(columns,
                          makeColumnDef(psprintf("column_%d", contents.stored_number(i)),
                                        column->atttypid, column->atttypmod, column->attcollation));
    }
    contents.close();
    return {"changelog", columns,
            list_make1(make<SideIndex>(SideIndex{"pkey", list_make1(pstrdup("seq")), true}))};
}

List* changelog_tables(const Matview& view) {
    if (!OidIsValid(find_side_relation(view, "consumers")) &&
        !OidIsValid(find_side_relation(view, "changelog")))
        return NIL;
    return list_make2(make<SideTable>(changelog_table(view)),
                      make<SideTable>(consumers_table(view)));
}

void add_changelog_columns(const Matview& view) {
    const Oid table = find_side_relation(view, "changelog");
    List* missing = NIL;
    for (ColumnDef* column :
         each<ColumnDef>(OidIsValid(table) ? changelog_table(view).columns : NIL)) {
        if (get_attnum(table, column->colname) == InvalidAttrNumber)
            missing = lappend(missing, column);
    }
    add_table_columns(table, missing);
}

RecordWriter* RecordWriter::for_consumers(const Matview& view) {
    RecordWriter* writer = nullptr;
    with_latest_snapshot([&] {
        if (List* consumers = read_consumers(view))
            writer = make<RecordWriter>(view, consumers, nullptr);
    });
    return writer;
}

// The active snapshot must be the one that `consumers` were read under: a record that it no longer
// sees is then at or before one of their positions.
RecordWriter::RecordWriter(const Matview& view, List* consumers, const char* addressee)
    : table_(view, changelog_table(view)), records_(table_.descriptor()), scratch_(new_context()) {
    if (addressee != nullptr)
        addressee_ = value_of(CStringGetTextDatum(addressee));
    for (const Consumer* consumer : each<Consumer>(consumers))
        number_ = std::max(number_, consumer->position);
    IndexCursor cursor(table_, table_.index());
    seek_after(cursor, number_);
    if (TupleTableSlot* last = cursor.next(BackwardScanDirection))
        number_ = number_of(last);
    cursor.close();
}

void RecordWriter::add(Operation operation, TupleTableSlot* row) {
    in_scratch(scratch_, [&] {
        TupleTableSlot* record = table_.new_row();
        set_column(record, number_column, value_of(Int64GetDatum(++number_)));
        set_column(record, operation_column, value_of(CharGetDatum(static_cast<char>(operation))));
        set_column(record, addressee_column, addressee_);
        for (int i = 0; i < row->tts_tupleDescriptor->natts; i++) {
            const FormData_pg_attribute* column = TupleDescAttr(row->tts_tupleDescriptor, i);
            set_column(record, first_data_column + i,
                       copy_value(column_of(row, i), column->attbyval, column->attlen));
        }
        records_.receive(record);
    });
}

void RecordWriter::close() {
    table_.insert_all(records_);
    records_.close();
    table_.close();
    MemoryContextDelete(scratch_);
}

RecordReader::RecordReader(const Matview& view, const Consumer& consumer, LOCKMODE mode)
    : view_(view),
      consumer_(consumer),
      table_(view, changelog_table(view), mode),
      cursor_(table_, table_.index()),
      number_(consumer.position) {
    seek_after(cursor_, number_);
}

void RecordReader::close() {
    cursor_.close();
    table_.close();
}

bool RecordReader::is_for_consumer() const {
    const Value addressee = column_of(record_, addressee_column);
    if (addressee.null && consumer_.kind == StreamKind::append_only)
        return operation_ == Operation::insert;  // a reset deletes rows
    if (addressee.null)
        return consumer_.kind != StreamKind::upsert || !opens_pair();
    char* name = TextDatumGetCString(addressee.datum);
    const bool same = strcmp(name, consumer_.name) == 0;
    pfree(name);
    return same;
}

bool RecordReader::next() {
    while ((record_ = cursor_.next()) != nullptr) {
        number_ = number_of(record_);
        operation_ =
            static_cast<Operation>(DatumGetChar(column_of(record_, operation_column).datum));
        if (is_for_consumer())
            return true;
    }
    return false;
}

const char* RecordReader::operation_name() const {
    switch (operation_) {
        case Operation::insert:
            return "insert";
        case Operation::remove:
            return "delete";
        case Operation::update_from:
            return "update_delete";
        case Operation::update_to:
            return consumer_.kind == StreamKind::upsert ? "insert" : "update_insert";
    }
    raise_damaged(view_, Damage::to_state, "Its changelog has a record of an unknown kind.");
}

Datum RecordReader::data(const ContentsTable& contents) const {
    TupleDesc stored = RelationGetDescr(contents.relation());
    auto* values = make_array<Datum>(stored->natts);
    auto* nulls = make_array<bool>(stored->natts);
    const bool is_key_only =
        consumer_.kind == StreamKind::upsert && operation_ == Operation::remove;
    for (int i = 0; i < stored->natts; i++) {
        const Value value = column_of(record_, first_data_column + i);
        values[contents.stored_number(i) - 1] = value.datum;
        nulls[contents.stored_number(i) - 1] =
            value.null || (is_key_only && i < stored->natts - row_key_columns);
    }
    return HeapTupleGetDatum(heap_form_tuple(stored, values, nulls));
}

void RecordReader::release() {
    if (!column_of(record_, addressee_column).null)
        table_.remove(record_);
}

void trim_records(const Matview& view) {
    if (!try_lock_trimming(view.table))
        return;
    bool trimmed = false;
    with_latest_snapshot([&] {
        int64 passed = PG_INT64_MAX;
        for (const Consumer* consumer : each<Consumer>(read_consumers(view)))
            passed = std::min(passed, consumer->position);
        SideRelation records(view, changelog_table(view));
        IndexCursor cursor(records, records.index());
        ScanKeyData key;
        ScanKeyInit(&key, 1, BTLessEqualStrategyNumber, F_INT8LE, Int64GetDatum(passed));
        cursor.seek(&key, 1);
        while (TupleTableSlot* record = cursor.next()) {
            records.remove(record);
            trimmed = true;
        }
        cursor.close();
        records.close();
    });
    if (!trimmed)
        unlock_trimming(view.table);
}

}  // namespace rowmatch::views

#include "views/output/difference.h"

extern "C" {
#include "port/pg_bswap.h"
}

namespace rowmatch::views {

ValueSorter::ValueSorter(TupleDesc descriptor, int values)
    : sorter_(descriptor),
      values_(values),
      row_(MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual)),
      scratch_(new_context()) {}

void ValueSorter::receive(TupleTableSlot* row) {
    in_scratch(scratch_, [&] {
        widen_row(row, row_);
        digest_.reset();
        for (int i = 0; i < values_; i++) {
            const FormData_pg_attribute* column = TupleDescAttr(row_->tts_tupleDescriptor, i);
            digest_.add(column_of(row_, i), column->atttypid, column->attbyval, column->attlen);
        }
        const RowKey key = RowKey::from(static_cast<int64>(digest_.hash()), digest_.hash(1), 0);
        key.store(row_);
        sorter_.receive(row_);
    });
}

TupleTableSlot* ValueSorter::next() {
    TupleTableSlot* sorted = sorter_.next();
    if (sorted == nullptr)
        return nullptr;
    key_ = RowKey::of(sorted);
    duplicates_ = key_.compare(digest_key_) == 0 ? duplicates_ + 1 : 0;
    digest_key_ = key_;

    const uint64 number = pg_hton64(duplicates_);
    memcpy(key_.match.data + UUID_LEN - sizeof number, &number, sizeof number);
    widen_row(sorted, row_);
    key_.store(row_);
    return row_;
}

void replace_contents_by_value(RefreshContext& refresh, RowBuffer& rows) {
    add_missing_columns(refresh.view, refresh.view_query.stored);
    const int width = refresh.row_descriptor->natts;
    List* columns = add_column(content_columns(refresh.view_query.stored), "location", INT8OID);
    TupleDesc descriptor = descriptor_of(add_row_key_columns(columns));
    TupleTableSlot* carrier = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual);
    const auto add = [&](ValueSorter& sorter, TupleTableSlot* row, Value location) {
        copy_columns(row, blank(carrier), width);
        set_column(carrier, width, location);
        sorter.receive(carrier);
    };

    ValueSorter old_rows(descriptor, width - row_key_columns);
    ContentsTable table(refresh.view);
    table.for_each([&](TupleTableSlot* row) { add(old_rows, row, int8_value(location_of(row))); });
    ValueSorter new_rows(descriptor, width - row_key_columns);
    rows.for_each([&](TupleTableSlot* row) { add(new_rows, row, {}); });

    ViewWriter writer(refresh);
    RowKeySorter inserts(refresh.row_descriptor);
    merge_by_key(old_rows, new_rows, [&](TupleTableSlot* old_row, TupleTableSlot* row) {
        if (row == nullptr && refresh.purpose != Purpose::replace) {
            writer.remove(int8_in(old_row, width));
        } else if (old_row == nullptr) {
            TupleTableSlot* keyed = table.new_row();
            copy_columns(row, keyed, width);
            inserts.receive(keyed);
        }
    });
    while (TupleTableSlot* row = inserts.next())
        writer.insert(row);
    inserts.close();
    new_rows.close();
    old_rows.close();
    table.close();
    writer.write();
}

}  // namespace rowmatch::views

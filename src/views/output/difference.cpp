#include "views/output/difference.h"

extern "C" {
#include "port/pg_bswap.h"
}

namespace rowmatch::views {

ValueSorter::ValueSorter(TupleDesc row_descriptor)
    : sorter_(row_descriptor),
      row_(MakeSingleTupleTableSlot(row_descriptor, &TTSOpsVirtual)),
      scratch_(new_context()) {}

void ValueSorter::receive(TupleTableSlot* row) {
    in_scratch(scratch_, [&] {
        widen_row(row, row_);
        digest_.reset();
        for (int i = 0; i < row_->tts_tupleDescriptor->natts - row_key_columns; i++) {
            const FormData_pg_attribute* column = TupleDescAttr(row_->tts_tupleDescriptor, i);
            digest_.add(column_of(row_, i), column->atttypid, column->attbyval, column->attlen);
        }
        const RowKey key = RowKey::from(static_cast<int64>(digest_.hash()), digest_.hash(1), 0);
        key.store(row_);
        sorter_.add(row_);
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

}  // namespace rowmatch::views

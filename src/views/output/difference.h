// Compares a view with a whole result, by sorting.
#pragma once

#include "views/access/sorter.h"
#include "views/output/view_writer.h"

namespace rowmatch::views {

// Sorts rows by a digest of their values, for a query whose rows have no other identity.
class ValueSorter final : public RowReceiver, public RowStream {
  public:
    // Its rows end with a RowKey. The digest is of the first `values` columns, and any others
    // are carried along.
    ValueSorter(TupleDesc descriptor, int values);
    explicit ValueSorter(TupleDesc descriptor)
        : ValueSorter(descriptor, descriptor->natts - row_key_columns) {}
    void close() { sorter_.close(); }

    // The row need not have the key.
    void receive(TupleTableSlot* row) override;

    // The key of each row is its digest and its number among its duplicates.
    TupleTableSlot* next() override;

  private:
    RowKeySorter sorter_;
    int values_;
    TupleTableSlot* row_;
    MemoryContext scratch_;
    Digest digest_;
    RowKey digest_key_{};
    RowKey key_{};
    uint64 duplicates_ = 0;
};

// Walks two streams of rows in order of key. One of `visit`'s arguments is null if only the other
// stream has the key.
template <class Left, class Right, class Visit>
void merge_by_key(Left& left, Right& right, Visit visit) {
    TupleTableSlot* a = left.next();
    TupleTableSlot* b = right.next();
    while (a != nullptr || b != nullptr) {
        const int order = !a ? 1 : !b ? -1 : RowKey::of(a).compare(RowKey::of(b));
        visit(order <= 0 ? a : nullptr, order >= 0 ? b : nullptr);
        if (order <= 0)
            a = left.next();
        if (order >= 0)
            b = right.next();
    }
}

// Makes the view hold `rows`, which come in order of key, and writes only the difference. Any other
// row is deleted unless `stays` says so of its key; that is asked in order too.
template <class Stays>
void replace_contents(RefreshContext& refresh, RowStream& rows, Stays stays) {
    ViewWriter writer(refresh);
    if (!has_rows(refresh.view, refresh.destination)) {
        writer.write(rows);
        return;
    }
    ViewReader reader(refresh.view, refresh.destination);
    merge_by_key(reader.in_key_order(), rows, [&](TupleTableSlot* old_row, TupleTableSlot* row) {
        if (old_row == nullptr)
            writer.insert(row);
        else if (row != nullptr)
            writer.update_if_different(old_row, row);
        else if (!stays(RowKey::of(old_row)))
            writer.remove(old_row);
    });
    reader.close();
    writer.write();
}

// Makes the view hold the values of `rows`. A row that it has already keeps its old key. Under a
// new query, its other rows stay too.
void replace_contents_by_value(RefreshContext& refresh, RowBuffer& rows);

}  // namespace rowmatch::views

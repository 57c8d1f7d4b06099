// Compares whole results by sorting them.
#pragma once

#include "views/access/sorter.h"
#include "views/updates/generation.h"

namespace rowmatch::views {

// Sorts rows by a digest of their values, for a query whose rows have no other identity.
class ValueSorter final : public RowReceiver {
  public:
    explicit ValueSorter(TupleDesc row_descriptor);
    void close() { sorter_.close(); }

    // For a row of the query, or of the view.
    void receive(TupleTableSlot* row) override;

    // Null at the end. The key of each row is its digest and its number among its duplicates.
    TupleTableSlot* next();

  private:
    Sorter sorter_;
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

// Makes the view hold `rows`, and writes only the difference.
template <class Rows>
void replace_contents(RefreshContext& refresh, Rows& rows, const FailedPartitions& held) {
    ViewWriter contents(refresh.view, refresh.totals);
    merge_by_key(contents.in_key_order(), rows, [&](TupleTableSlot* old_row, TupleTableSlot* row) {
        if (old_row == nullptr)
            contents.insert(row);
        else if (row != nullptr)
            contents.update_if_different(old_row, row);
        else if (!held.contains(RowKey::of(old_row)))
            contents.remove(old_row);
    });
    contents.close();
    see_own_writes();
}

}  // namespace rowmatch::views

// A merge of the sorted staging keys with the view's index finds them, but few keys differ as a
// rule. So keys are first hashed into buckets, each of which sums its keys' hashes, with the view's
// counted positive and staging's negative. A bucket whose sum is zero has the same keys on both
// sides, as surely as two rows with one key are the same match. Only the others are sorted.
#include "views/updates/rebuild/obsolete_rows.h"

#include <algorithm>

#include "views/output/difference.h"

extern "C" {
#include "common/hashfn.h"
}

namespace rowmatch::views {
namespace {

class Buckets {
  public:
    void add(const RowKey& key) { sums_[bucket_of(key)] += hash_of(key); }
    void subtract(const RowKey& key) { sums_[bucket_of(key)] -= hash_of(key); }
    bool differs(const RowKey& key) const { return sums_[bucket_of(key)] != 0; }
    bool any_differs() const {
        return std::any_of(sums_, sums_ + count, [](uint64 sum) { return sum != 0; });
    }

  private:
    static constexpr int count = 1 << 16;

    // The key ends with a digest.
    static int bucket_of(const RowKey& key) {
        return key.match.data[UUID_LEN - 2] << 8 | key.match.data[UUID_LEN - 1];
    }
    static uint64 hash_of(const RowKey& key) {
        return hash_bytes_extended(key.match.data, UUID_LEN, static_cast<uint64>(key.partition));
    }

    uint64* sums_ = make_array<uint64>(count);
};

}  // namespace

void remove_obsolete_rows(const Matview& view, ViewWriter& contents, const FailedPartitions& held) {
    const Oid staging = part_oid(view, Part::staging);
    Buckets buckets;
    for_each_row(view.table, [&](TupleTableSlot* row) { buckets.add(RowKey::of(row)); });
    if (!buckets.any_differs())
        return;
    for_each_row(staging, [&](TupleTableSlot* key) { buckets.subtract(RowKey::of(key)); });
    if (!buckets.any_differs())
        return;

    Sorter staged(descriptor_of(add_row_key_columns(NIL)));
    for_each_row(staging, [&](TupleTableSlot* key) {
        if (buckets.differs(RowKey::of(key)))
            staged.add(key);
    });
    merge_by_key(contents.in_key_order(), staged, [&](TupleTableSlot* row, TupleTableSlot* key) {
        if (key == nullptr && buckets.differs(RowKey::of(row)) && !held.contains(RowKey::of(row)))
            contents.remove(row);
    });
    staged.close();
}

}  // namespace rowmatch::views

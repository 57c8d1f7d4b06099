// Sets of the keys of a view's rows.
#pragma once

#include "views/access/sorter.h"
#include "views/updates/segments.h"

struct HTAB;

namespace rowmatch::views {

// In memory.
class KeySet {
  public:
    KeySet();

    void add_keys_of(const Segment& segment);
    bool contains(const RowKey& key) const;

    // Returns whether it was there.
    bool remove(const RowKey& key);

  private:
    HTAB* keys_;
};

// In order, and within work_mem. They are added, and then read once.
class SortedKeys {
  public:
    SortedKeys();
    void close() { sorter_.close(); }

    void add(const RowKey& key);

    // A row that is just the key. Null at the end.
    TupleTableSlot* next() { return sorter_.next(); }

  private:
    TupleTableSlot* key_;
    RowKeySorter sorter_;
};

}  // namespace rowmatch::views

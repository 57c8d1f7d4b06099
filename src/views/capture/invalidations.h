// Every change to a view's sources comes down to this: some partition keys, or all, may have
// changed from one position to another. The log yields invalidations, and so does the record of the
// sources. A new view is invalid everywhere.
#pragma once

#include "views/access/sorter.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

struct Range {
    Value low;
    Value high;
};

struct InvalidPartition {
    const Value* key;
    List* ranges;  // in order, and disjoint
};

// They are added, and then read once.
class Invalidations {
  public:
    explicit Invalidations(const ViewQuery& view_query);
    void close();

    void add(const Value* partition, const Range& range);
    void add_everything() { covers_everything_ = true; }

    // Any more than so many stand for everything.
    void limit_to(int64 count) { limit_ = count; }

    bool is_empty() const { return !covers_everything_ && count_ == 0; }

    // If so, next() must not be called.
    bool covers_everything() const { return covers_everything_; }

    // In CurrentMemoryContext and in order of key; null at the end.
    InvalidPartition* next();

    // Of the calls of add(): how many next() has answered for, and how many it has not.
    int64 count_read() const { return count_read_; }
    int64 count_unread() const { return count_ - count_read_; }

  private:
    const ViewQuery& view_query_;
    TupleTableSlot* row_;  // the partition's keys and a Range
    Sorter sorter_;
    int64 count_ = 0;
    int64 count_read_ = 0;
    int64 limit_ = PG_INT64_MAX;
    bool covers_everything_ = false;
    bool is_read_ = false;
    TupleTableSlot* upcoming_ = nullptr;
};

}  // namespace rowmatch::views

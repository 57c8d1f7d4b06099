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

// All keys, over a range of positions.
struct Span {
    Range range;

    // Rows have come to that branch, and these conditions on its table select them. NIL if rows
    // have gone.
    int branch = -1;
    List* conditions = NIL;
};

struct InvalidPartition {
    const Value* key;
    List* ranges;  // in order, and disjoint; NIL for all of it
};

// They are added, and then read once.
class Invalidations {
  public:
    explicit Invalidations(const ViewQuery& view_query);
    void close();

    void add(const Value* partition, const Range& range);
    void add_all_keys(const Span& span);

    // For one of ViewQuery::sources: the keys of a branch or those of a lookup.
    void add_change(int source, const Value* keys, const Range& range);
    void add_everything() { covers_everything_ = true; }

    // Any more than so many stand for everything.
    void limit_to(int64 count) { limit_ = count; }

    // Whatever ends before that position is dropped as it is added.
    void ignore_before(Value position) { horizon_ = position; }

    // Each key that is added stands for all of its partition.
    void take_whole_partitions() { are_whole_ = true; }

    // Whether nothing was added, not even to be dropped.
    bool is_empty() const { return !covers_everything_ && is_untouched_; }

    // These name no partition. updates/affected_keys.h finds those that they stand for.
    List* spans() const { return spans_; }
    RowBuffer* changed_keys(int lookup_source) const;  // null if there are none
    bool has_unnamed_keys() const { return spans_ != NIL || has_lookup_keys_; }

    // If so, next() must not be called.
    bool covers_everything() const { return covers_everything_; }

    // In CurrentMemoryContext and in order of key; null at the end.
    InvalidPartition* next();

    // Of the calls of add(): how many next() has answered for, and how many it has not.
    int64 count_read() const { return count_read_; }
    int64 count_unread() const { return count_ - count_read_; }

  private:
    bool is_ignored(const Range& range) const;

    const ViewQuery& view_query_;
    List* spans_ = NIL;
    List* lookup_keys_ = NIL;  // a RowBuffer for each lookup
    bool has_lookup_keys_ = false;
    bool is_untouched_ = true;
    bool are_whole_;
    Value horizon_;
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

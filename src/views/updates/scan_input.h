// Where a full scan gets the rows that follow a place in the source.
#pragma once

#include "views/access/sorter.h"
#include "views/query/plans.h"
#include "views/updates/segments.h"

namespace rowmatch::views {

// A place in a pass over the source, which goes in order of partition and position.
struct Place {
    const Value* partition = nullptr;  // null before the first
    ResumePoint point;  // where it goes on in that partition; the start if it is done
};

// Rows that one query can ask for.
struct ScanRange {
    Slice slice;
    ResumePoint start;

    // One partition, from that point on.
    static ScanRange* of(const Value* partition, const ResumePoint& start,
                         const ViewQuery& view_query) {
        return make<ScanRange>(ScanRange{{partition, view_query.partition.count}, start});
    }
};

// The rows can be had all together and, if that raises an error, once more partition by partition.
class ScanInput {
  public:
    // ScanRanges, in order.
    virtual List* all_ranges() = 0;

    // After an error. Returns whether it found the cause, and will now avoid it.
    virtual bool remove_obstacle() = 0;

    // In order, and in CurrentMemoryContext. Null at the end.
    virtual ScanRange* next_single_partition() = 0;

    // Whether the rows come from a feed, and not from the query's own input.
    virtual bool has_feed() const = 0;
    virtual RowChunkFeed* feed_for(const ScanRange& range) = 0;

  protected:
    ~ScanInput() = default;
};

// Reads the source itself.
class SourceInput final : public ScanInput {
  public:
    SourceInput(Plans& plans, const ViewQuery& view_query, const Place& place);
    void close();

    List* all_ranges() override { return ranges_; }
    bool remove_obstacle() override { return plans_.exclude_keyless_rows(); }
    ScanRange* next_single_partition() override;
    bool has_feed() const override { return false; }
    RowChunkFeed* feed_for(const ScanRange&) override { return nullptr; }

  private:
    void list_partitions(const Slice& slice);
    void locate_rows(const Slice& slice);
    ScanRange* next_located_partition();

    Plans& plans_;
    const ViewQuery& view_query_;
    List* ranges_;
    int next_range_ = 0;
    MemoryContext context_ = CurrentMemoryContext;

    // The partitions of the range before that or, without an index, their rows.
    RowBuffer keys_;
    Sorter* rows_ = nullptr;
    TupleTableSlot* next_row_ = nullptr;
};

}  // namespace rowmatch::views

// The part of a source that a load has yet to match, read once and kept in order of partition and
// position. It outlasts the transaction.
#pragma once

#include "views/access/spool.h"
#include "views/output/refresh_context.h"
#include "views/updates/scan_input.h"

namespace rowmatch::views {

class SavedInput {
  public:
    // CurrentMemoryContext must outlast the transactions.
    explicit SavedInput(const ViewQuery& view_query);

    // Also after an error.
    void close() { spool_.close(); }

    // Reads all that follows the place. Call it once.
    void fill(RefreshContext& refresh, const Place& place);

  private:
    friend class InputCursor;

    // Puts the chunk at that offset into chunk_, and returns the next one's.
    int64 fetch(int64 offset);

    Spool spool_;  // the stowed bytes, and then a row for every chunk, in order
    TupleTableSlot* chunk_;
    int64 mark_ = 0;  // the offset of the first chunk that is still needed
};

// Gives saved rows to the scans of one transaction. A partition that could not be read raises its
// error again.
class InputCursor final : public ScanInput, RowChunkFeed {
  public:
    // No later cursor may start at an earlier place.
    InputCursor(SavedInput& input, const ViewQuery& view_query, const Place& place);

    List* all_ranges() override;
    bool remove_obstacle() override { return false; }
    ScanRange* next_single_partition() override;
    bool has_feed() const override { return true; }
    RowChunkFeed* feed_for(const ScanRange& range) override;

  private:
    bool next_partition() override;
    std::string_view next_chunk() override;

    void seek(const Place& place);
    bool peek();
    int compare_partition(const Value* partition) const;
    bool is_before(const Place& place) const;

    SavedInput& input_;
    const ViewQuery& view_query_;
    Place place_;  // before the next single partition
    MemoryContext place_context_;
    MemoryContext context_;  // of current_
    const Value* current_ = nullptr;
    const Value* only_ = nullptr;  // if set, the feed ends before any other partition
    bool peeked_ = false;
    int64 next_ = 0;  // the offset of the first chunk that has not been fetched
};

}  // namespace rowmatch::views

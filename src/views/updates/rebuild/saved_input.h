// The part of a source that a load has yet to match, read once and kept in temporary files in order
// of partition and position. It outlasts the transaction.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/scan_input.h"

namespace rowmatch::views {

class SavedInput {
  public:
    // CurrentMemoryContext must outlast the transactions.
    explicit SavedInput(const ViewQuery& view_query);

    // Also after an error.
    void close() { tuplestore_end(chunks_); }

    // Reads all that follows the place. Call it once.
    void fill(RefreshContext& refresh, const Place& place);

  private:
    friend class InputCursor;

    Tuplestorestate* chunks_;
    TupleTableSlot* chunk_;
    int mark_;  // a read pointer, before the first chunk that is still needed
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
};

}  // namespace rowmatch::views

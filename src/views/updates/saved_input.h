// The part of a source that a load has yet to match, read once and kept in temporary files in order
// of partition and position. It outlasts the transaction.
#pragma once

#include "views/output/refresh_context.h"
#include "views/updates/rebuild/progress.h"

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
    int mark_;  // a read pointer, before the first parcel that is still needed
};

// Gives saved rows to the scans of one transaction. A partition that could not be read raises its
// error again.
class InputCursor final : public ParcelFeed {
  public:
    InputCursor(SavedInput& input, const ViewQuery& view_query);

    // Goes back or forward to the place. No later call may name an earlier one.
    void seek(const Place& place);

    // After seek: a copy of the next partition's key, or null at the end.
    const Value* upcoming();

    // Makes the feed end before any other partition. Null lifts that.
    void limit_to(const Value* partition) { only_ = partition; }

    bool next_partition() override;
    std::string_view next_parcel() override;

  private:
    bool peek();
    int compare_partition(const Value* partition) const;
    bool is_before(const Place& place) const;

    SavedInput& input_;
    const ViewQuery& view_query_;
    MemoryContext context_;  // of current_
    const Value* current_ = nullptr;
    const Value* only_ = nullptr;
    bool peeked_ = false;
};

}  // namespace rowmatch::views

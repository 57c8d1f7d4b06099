// The steps of a staged rebuild. Each is a transaction.
#pragma once

#include "views/updates/rebuild/progress.h"
#include "views/updates/rebuild/saved_input.h"
#include "views/updates/rebuild/staging.h"

namespace rowmatch::views {

class Rebuild {
  public:
    // CurrentMemoryContext must outlast the transactions.
    explicit Rebuild(int64 batch_rows) : batch_rows_(batch_rows), context_(new_context()) {}

    // Also after an error.
    void close();

    // Starts, loads a batch or merges, as the view's state demands. Returns whether it is done.
    bool step(RefreshContext& refresh);

    int64 rows_done() const { return rows_done_; }
    int64 rows_expected() const { return rows_expected_; }

  private:
    void start(RefreshContext& refresh);
    bool reads_ahead(const RefreshContext& refresh) const;
    void load(RefreshContext& refresh, LoadProgress& progress);

    int64 batch_rows_;
    MemoryContext context_;
    SavedInput* input_ = nullptr;  // if the source has been read ahead
    bool started_ = false;         // by the step before this one
    int64 rows_done_ = 0;
    int64 rows_expected_ = 0;
};

// Forgets what has been loaded. The caller saves the state.
void discard_rebuild(RefreshContext& refresh);

}  // namespace rowmatch::views

// A view's place in the logs that it shares: which of their rows it has applied.
#pragma once

#include <span>

#include "views/catalog/side_table.h"

namespace rowmatch::views {

// The rows that some transactions have written: those from `first` up to but not including `end`.
struct TransactionRange {
    int64 first;
    int64 end;
    int64 first_command = 0;  // for one transaction, to leave out its earlier commands
};

// It is a snapshot, with transaction ids that do not wrap around. As made, it has applied nothing.
class LogPlace {
  public:
    // As the active snapshot sees it. Raises if its table is damaged.
    static LogPlace read(const Matview& view);

    // Records that the view has applied all the rows that the active snapshot sees.
    static void advance(const Matview& view, int64 rows_since_trimming);

    // The TransactionRanges that it has not applied. The last ends at the next id to be assigned.
    List* unapplied() const;

    int64 rows_since_trimming() const { return rows_since_trimming_; }

  private:
    int64 horizon_ = 0;         // the first transaction that had not ended, nor had any later one
    std::span<int64> running_;  // the earlier ones that had not ended
    int64 own_ = 0;             // the transaction that moved the place
    int64 own_command_ = 0;     // its first command that the snapshot did not see
    int64 rows_since_trimming_ = 0;
};

SideTable place_table();

int64 current_transaction();
int64 next_transaction();

}  // namespace rowmatch::views

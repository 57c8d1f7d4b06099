// A view's place in the logs that it shares: which of their rows it has applied.
#pragma once

#include <span>

#include "views/catalog/side_table.h"

namespace rowmatch::views {

// The rows that some transactions have written: those from `first` up to but not including `end`.
struct TransactionRange {
    int64 run;  // of the server
    int64 first;
    int64 end;
    int64 first_command = 0;  // for one transaction, to leave out its earlier commands
};

// It is a snapshot, with transaction ids that do not wrap around. As made, it has applied nothing.
class LogPlace {
  public:
    // As the active snapshot sees it. Raises if its table is damaged.
    static LogPlace read(const Matview& view);

    // Records that the view has applied all the rows that the active snapshot sees. `other_runs`
    // has a TransactionRange for each transaction of another run that may yet commit, and one that
    // starts at 0 for each such run whose other rows are all applied.
    static void advance(const Matview& view, const List* other_runs, int64 rows_since_trimming);

    // The TransactionRanges of that run that it has not applied.
    List* unapplied(int64 run) const;

    bool is_set() const { return run_ != 0; }
    int64 rows_since_trimming() const { return rows_since_trimming_; }

  private:
    bool is_later_than(const LogPlace& other) const;

    int64 run_ = 0;             // in which the snapshot was taken
    int64 horizon_ = 0;         // the first transaction that had not ended, nor had any later one
    std::span<int64> running_;  // the earlier ones that had not ended
    int64 own_ = 0;             // the transaction that moved the place
    int64 own_command_ = 0;     // its first command that the snapshot did not see
    std::span<int64> other_runs_;  // pairs of a run and a transaction
    int64 rows_since_trimming_ = 0;
};

SideTable place_table();

// The time at which the server started.
int64 current_run();
int64 current_transaction();

// Those of others that the active snapshot takes to be in progress, before its horizon.
std::span<int64> running_transactions();

}  // namespace rowmatch::views

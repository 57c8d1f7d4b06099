// How a source's writer puts rows into a log. It runs none of the triggers, checks or index
// expressions that the log's owner may have added, and never fails on account of the log's shape.
#pragma once

#include "views/capture/change_log.h"

namespace rowmatch::views {

struct LogColumn {
    AttrNumber number;
    Oid type;
};

// Must last until the transaction ends.
struct LogTarget {
    Oid log = InvalidOid;
    BranchLayout layout{};

    // The branch's number or, in a shared log, the run; then the layout's. Null if the
    // log has none, and can only be told that something has changed.
    LogColumn* columns = nullptr;
    LogColumn time{};          // its number is 0 if the log has no such column
    int16* lengths = nullptr;  // of each source
    bool* by_value = nullptr;

    // For a shared log.
    const char* key = nullptr;
    Oid table = InvalidOid;  // that has its trigger
    LogColumn transaction{};
    LogColumn command{};
};

// Each entry is an array of the layout's width.
void append_to_log(const LogTarget& target, const List* entries);

// Says in a view's own log that it has missed a change.
void note_unknown_change(Oid log);
void note_unknown_changes(const List* logs);

}  // namespace rowmatch::views

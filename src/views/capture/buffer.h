// Holds a transaction's changes in memory, joins them, and writes them to the logs before a
// refresh, a commit or a PREPARE.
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
    LogColumn* columns = nullptr;  // the branch's number, then the layout's; null if it has none
    LogColumn time{};              // its number is 0 if the log has no such column
    int16* lengths = nullptr;      // of each source
    bool* by_value = nullptr;
};

// `values` has one for each source.
void note_change(const LogTarget& target, const Value* values);

// Goes straight to the log.
void note_unknown_change(Oid log);

void flush_changes();

// For a final view. Writes the row at once, so that it shares the fate of its savepoint.
void copy_to_log(const LogTarget& target, const Value* values);
bool has_unflushed_changes(Oid log);

void install_buffer_callbacks();

}  // namespace rowmatch::views

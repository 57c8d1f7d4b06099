// Holds a transaction's changes in memory, joins them, and writes them to the logs before a
// refresh, a commit or a PREPARE.
#pragma once

#include "views/capture/append.h"

namespace rowmatch::views {

// `values` has one for each source.
void note_change(const LogTarget& target, const Value* values);

void flush_changes();

// For a final view. Writes the row at once, so that it shares the fate of its savepoint.
void copy_to_log(const LogTarget& target, const Value* values);
bool has_unflushed_changes(Oid log);

void install_buffer_callbacks();

}  // namespace rowmatch::views

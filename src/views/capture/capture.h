// What the triggers on a view's sources do.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "commands/trigger.h"
}

namespace rowmatch::views {

void install_capture();

// Never fails on account of the view, whatever state that is in: sources must stay writable.
void capture_change(const TriggerData& data);

// For a table that has become a partition or a child, as one of the `newcomers`. Logs the rows that
// the active snapshot sees for each final view that reads it through a table other than those.
// Given `only`, just for that trigger.
void capture_present_rows(Oid table, const List* newcomers, Oid only = InvalidOid);

}  // namespace rowmatch::views

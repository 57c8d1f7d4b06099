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

}  // namespace rowmatch::views

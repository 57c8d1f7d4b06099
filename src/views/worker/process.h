// What the launcher and the workers have in common.
#pragma once

#include "views/wakeup/tasks.h"

extern "C" {
#include "postmaster/bgworker.h"
}

// Begins the definition of a process's entry point, which the server finds by name.
#define ROWMATCH_PROCESS(name) \
    extern "C" __attribute__((visibility("default"))) void name([[maybe_unused]] Datum argument)

namespace rowmatch::views {

BackgroundWorker describe_process(const char* type, const char* function);

void handle_signals();

// Reloads the configuration, or exits, if asked to.
void take_signals();

// Until the latch is set or the time comes. Then takes signals.
void sleep_until(TimestampTz time);

// While the library is being preloaded.
void register_launcher();

}  // namespace rowmatch::views

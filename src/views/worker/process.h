// What the launcher and the workers have in common.
#pragma once

#include <algorithm>

#include "views/access/server.h"

extern "C" {
#include "postmaster/bgworker.h"
#include "utils/timestamp.h"
}

// Begins the definition of a process's entry point, which the server finds by name.
#define ROWMATCH_PROCESS(name) \
    extern "C" __attribute__((visibility("default"))) void name([[maybe_unused]] Datum argument)

namespace rowmatch::views {

inline constexpr TimestampTz never = DT_NOEND;

inline TimestampTz after_ms(int milliseconds) {
    return TimestampTzPlusMilliseconds(GetCurrentTimestamp(), milliseconds);
}

// A second after the first failure, doubling up to a minute.
inline TimestampTz after_failures(int failures) {
    return after_ms(std::min(1000 << std::min(failures - 1, 6), 60000));
}

BackgroundWorker describe_process(const char* type, const char* function);

void handle_signals();

// Until the latch is set or the time comes. Exits if asked to.
void sleep_until(TimestampTz time);

// While the library is being preloaded.
void register_launcher();

}  // namespace rowmatch::views

#include "views/worker/process.h"

extern "C" {
#include "postmaster/interrupt.h"
#include "storage/latch.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/wait_event.h"
}

namespace rowmatch::views {

BackgroundWorker describe_process(const char* type, const char* function) {
    BackgroundWorker process{};
    process.bgw_flags = BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION;
    process.bgw_start_time = BgWorkerStart_RecoveryFinished;  // so never on a standby
    process.bgw_restart_time = BGW_NEVER_RESTART;
    strlcpy(process.bgw_name, type, sizeof process.bgw_name);
    strlcpy(process.bgw_type, type, sizeof process.bgw_type);
    strlcpy(process.bgw_library_name, "rowmatch", sizeof process.bgw_library_name);
    strlcpy(process.bgw_function_name, function, sizeof process.bgw_function_name);
    return process;
}

void handle_signals() {
    pqsignal(SIGHUP, SignalHandlerForConfigReload);
    pqsignal(SIGTERM, die);
    BackgroundWorkerUnblockSignals();
}

void take_signals() {
    CHECK_FOR_INTERRUPTS();
    if (ConfigReloadPending) {
        ConfigReloadPending = false;
        ProcessConfigFile(PGC_SIGHUP);
    }
}

void sleep_until(TimestampTz time) {
    const int events = WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | (time == never ? 0 : WL_TIMEOUT);
    WaitLatch(MyLatch, events,
              time == never ? -1 : TimestampDifferenceMilliseconds(GetCurrentTimestamp(), time),
              PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
    take_signals();
}

}  // namespace rowmatch::views

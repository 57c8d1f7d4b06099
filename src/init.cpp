// Puts the layers together when the library is loaded.
#include "pg/lower/lower.h"
#include "pg/plan/paths.h"
#include "pg/plan/remote.h"
#include "pg/server.h"
#include "pg/settings.h"
#include "pg/shim.h"
#include "views/capture/capture.h"
#include "views/catalog/stream_kind.h"
#include "views/wakeup/wakeup.h"
#include "views/worker/process.h"

void rowmatch_init() {
    rowmatch::define_settings();
    rowmatch::install_analyze_hook();
    rowmatch::install_planner_hook();
    rowmatch::install_remote_hook();
    rowmatch::set_statement_check(rowmatch::views::refuse_upsert_input);
    rowmatch::views::install_capture();
    if (process_shared_preload_libraries_in_progress && !IsBinaryUpgrade) {
        rowmatch::views::install_wakeups();
        rowmatch::views::register_launcher();
    }
}

#include "views/access/role.h"

extern "C" {
#include "executor/spi.h"
}

namespace rowmatch::views {

void set_setting(const char* name, const char* value) {
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

void run_statement(const char* sql) {
    SPI_connect();
    const int result = SPI_execute(sql, false, 0);
    if (result < 0)
        elog(ERROR, "could not run \"%s\": %s", sql, SPI_result_code_string(result));
    SPI_finish();
}

void see_own_writes() {
    CommandCounterIncrement();
    UpdateActiveSnapshotCommandId();
}

}  // namespace rowmatch::views

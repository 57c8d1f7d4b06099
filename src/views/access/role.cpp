#include "views/access/role.h"

extern "C" {
#include "executor/spi.h"
}

namespace rowmatch::views {
namespace {

bool is_confinable(int sqlstate) {
    switch (ERRCODE_TO_CATEGORY(sqlstate)) {
        case ERRCODE_TRANSACTION_ROLLBACK:
        case ERRCODE_INSUFFICIENT_RESOURCES:
        case ERRCODE_OPERATOR_INTERVENTION:
        case ERRCODE_SYSTEM_ERROR:
        case ERRCODE_INTERNAL_ERROR:
            return false;
        default:
            // These two would pass with no change to the data, so nothing would try again.
            return sqlstate != ERRCODE_LOCK_NOT_AVAILABLE &&
                   sqlstate != ERRCODE_INSUFFICIENT_PRIVILEGE;
    }
}

}  // namespace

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

char* qualified_name(Oid table) {
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)),
                                      get_rel_name(table));
}

void see_own_writes() {
    CommandCounterIncrement();
    UpdateActiveSnapshotCommandId();
}

ErrorData* confine_error() {
    if (!is_confinable(geterrcode()))
        rowmatch_rethrow();
    ErrorData* error = CopyErrorData();
    FlushErrorState();
    return error;
}

}  // namespace rowmatch::views

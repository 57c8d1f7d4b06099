#include "views/access/attempt.h"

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

ErrorData* confine_error() {
    if (!is_confinable(geterrcode()))
        rowmatch_rethrow();
    ErrorData* error = CopyErrorData();
    FlushErrorState();
    return error;
}

}  // namespace rowmatch::views

#include "views/worker/timeout.h"

#include "views/access/objects.h"

extern "C" {
#include "utils/guc.h"
}

namespace rowmatch::views {

// In the order that a login follows.
int statement_timeout_of(Oid role, int otherwise) {
    for (const Oid who : {role, InvalidOid}) {
        for (const Oid where : {MyDatabaseId, InvalidOid}) {
            const char* value = stored_setting(where, who, "statement_timeout");
            if (int milliseconds = 0;
                value != nullptr && parse_int(value, &milliseconds, GUC_UNIT_MS, nullptr))
                return milliseconds;
        }
    }
    return otherwise;
}

}  // namespace rowmatch::views

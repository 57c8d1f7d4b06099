#include "views/worker/timeout.h"

#include "views/access/objects.h"
#include "views/access/values.h"

extern "C" {
#include "catalog/pg_db_role_setting.h"
#include "utils/guc.h"
}

namespace rowmatch::views {
namespace {

// -1 if it is not set there.
int stored_timeout(Oid database, Oid role) {
    int milliseconds = -1;
    const auto read = [&](HeapTuple row, Relation catalog) {
        bool null = false;
        const Datum settings =
            heap_getattr(row, Anum_pg_db_role_setting_setconfig, RelationGetDescr(catalog), &null);
        for (const char* setting : each<char>(null ? NIL : strings_of(settings))) {
            char* name = nullptr;
            char* value = nullptr;
            ParseLongOption(setting, &name, &value);
            if (value != nullptr && pg_strcasecmp(name, "statement_timeout") == 0 &&
                !parse_int(value, &milliseconds, GUC_UNIT_MS, nullptr))
                milliseconds = -1;
        }
    };
    scan_catalog(
        DbRoleSettingRelationId, DbRoleSettingDatidRolidIndexId,
        {{Anum_pg_db_role_setting_setdatabase, database}, {Anum_pg_db_role_setting_setrole, role}},
        read);
    return milliseconds;
}

}  // namespace

// In the order that a login follows.
int statement_timeout_of(Oid role, int otherwise) {
    for (const Oid who : {role, InvalidOid}) {
        for (const Oid where : {MyDatabaseId, InvalidOid}) {
            if (const int milliseconds = stored_timeout(where, who); milliseconds >= 0)
                return milliseconds;
        }
    }
    return otherwise;
}

}  // namespace rowmatch::views

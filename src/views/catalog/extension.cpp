#include "views/catalog/extension.h"

#include "views/access/objects.h"

extern "C" {
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
}

namespace rowmatch::views {

Oid extension_schema() {
    return get_namespace_oid("rowmatch", false);
}

// Before the update, a schema of that name would be someone else's.
Oid state_schema() {
    return OidIsValid(extension_function("_guard_side_table"))
               ? get_namespace_oid(state_schema_name, true)
               : InvalidOid;
}

void require_updated_extension() {
    if (!OidIsValid(state_schema()))
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("extension \"rowmatch\" must be updated before its materialized views can "
                       "change"),
                errdetail("Changes to their sources are kept until then."),
                errhint("Run ALTER EXTENSION rowmatch UPDATE."));
}

Oid extension_relation(const char* name) {
    const Oid oid = get_relname_relid(name, extension_schema());
    if (!OidIsValid(oid))
        elog(ERROR, "relation \"rowmatch.%s\" is missing", name);
    return oid;
}

Oid extension_function(const char* name) {
    return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
                           PointerGetDatum(buildoidvector(nullptr, 0)),
                           ObjectIdGetDatum(extension_schema()));
}

Oid extension_owner() {
    return owner_of(extension_relation("_crash_token"));
}

}  // namespace rowmatch::views

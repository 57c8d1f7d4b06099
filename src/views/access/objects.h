// The server's catalogs: relations, triggers and dependencies. Nothing here locks what it looks up.
#pragma once

#include <initializer_list>

#include "views/access/server.h"

extern "C" {
#include "catalog/dependency.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_trigger.h"
#include "nodes/parsenodes.h"
#include "utils/fmgroids.h"
}

namespace rowmatch::views {

struct OidKey {
    AttrNumber column;
    Oid value;
};

// Calls `visit` with each row that has the keys, and the catalog. `index` may be InvalidOid.
template <class Visit>
void scan_catalog(Oid oid, Oid index, std::initializer_list<OidKey> wanted, Visit visit) {
    auto* keys = make_array<ScanKeyData>(static_cast<int>(wanted.size()));
    int count = 0;
    for (const OidKey& key : wanted)
        ScanKeyInit(&keys[count++], key.column, BTEqualStrategyNumber, F_OIDEQ, key.value);
    Relation catalog = table_open(oid, AccessShareLock);
    SysScanDesc scan = systable_beginscan(catalog, index, OidIsValid(index), nullptr, count, keys);
    while (HeapTuple row = systable_getnext(scan))
        visit(row, catalog);
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
}

// Tells this version of a catalog row from every other.
struct RowVersion {
    TransactionId writer = InvalidTransactionId;
    bool is_frozen = false;  // so the id may since have been used again
    ItemPointerData location{};

    static RowVersion of(HeapTuple row) {
        return {HeapTupleHeaderGetRawXmin(row->t_data), HeapTupleHeaderXminFrozen(row->t_data),
                row->t_self};
    }

    bool operator==(const RowVersion& other) const {
        return writer == other.writer && is_frozen == other.is_frozen &&
               memcmp(&location, &other.location, sizeof location) == 0;
    }
};

// InvalidOid if the relation is gone.
Oid owner_of(Oid relation);
RowVersion version_of(Oid relation);

// Whether it is generated, and not stored.
bool is_virtual_column(Oid table, AttrNumber column);

// Quoted, for a statement.
char* qualified_name(Oid relation);

// A heap table or, given a query, a view. It belongs to the current role.
Oid define_table(RangeVar* name, List* columns);
Oid define_view(RangeVar* name, const Query* query);

// As the table's owner.
void add_table_columns(Oid table, const List* columns);

// A ColumnDef for each of the query's outputs.
List* output_columns(const Query* query);

// What ALTER ROLE or ALTER DATABASE has set for just that pair, of which either may be InvalidOid.
// Null if nothing.
const char* stored_setting(Oid database, Oid role, const char* name);

// A row of pg_trigger.
struct StoredTrigger {
    Oid oid;
    Oid table;
    const char* name;
    Oid function;
    List* arguments;  // C strings; one that has spaces counts as its words
    int16 type;
    char firing;
    bool is_clone;       // of a trigger on a partitioned table
    bool is_restricted;  // by a list of columns or a condition
    RowVersion version;
};

// As a StoredTrigger has them.
List* arguments_of(const Trigger& trigger);

List* triggers_on(Oid table);
List* triggers_calling(Oid function);
List* triggers_with_oid(Oid oid);  // one or none

// Makes a trigger that fires for replication too. It replaces any of that name.
Oid create_trigger(Oid table, const char* name, Oid function, List* arguments, int16 type);

// What the object depends on, or what depends on it, as copies of the rows of pg_depend.
List* dependencies_of(Oid catalog, Oid object);
List* dependents_of(Oid catalog, Oid object);

// Does nothing if that is recorded already.
void depend(Oid catalog, Oid object, Oid on_catalog, Oid on_object, DependencyType type);

void drop_object(Oid catalog, Oid object, DropBehavior behavior = DROP_RESTRICT);

}  // namespace rowmatch::views

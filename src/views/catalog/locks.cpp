#include "views/catalog/locks.h"

#include "views/access/values.h"

extern "C" {
#include "tcop/utility.h"
#include "utils/inval.h"
}

namespace rowmatch::views {
namespace {

// The objsubid. The view rowmatch.rebuild_progress knows that of a rebuild.
enum Purpose : uint16 { changes, rebuild, trimming, consumer };

bool try_lock(Oid table, Purpose purpose, bool for_session) {
    LOCKTAG tag;
    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, table, purpose);
    return LockAcquire(&tag, ExclusiveLock, for_session, true) != LOCKACQUIRE_NOT_AVAIL;
}

void unlock(Oid table, Purpose purpose, bool for_session) {
    LOCKTAG tag;
    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, table, purpose);
    LockRelease(&tag, ExclusiveLock, for_session);
}

}  // namespace

Matview& lock_matview(Oid table, const char* command) {
    PreventCommandIfReadOnly(command);
    // This also keeps a view's own functions and triggers from starting its refresh again.
    if (InSecurityRestrictedOperation())
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("cannot execute %s within security-restricted operation", command));
    require_owned(table);  // so that a stranger cannot queue for the lock
    lock_changes(table);
    return require_owned(table);
}

// It never waits for one lock while it holds the other. Whoever has that may need both: a new query
// adds columns to the table, and a migration may refresh the view that it has altered.
void lock_changes(Oid table) {
    for (;;) {
        LockRelationOid(table, RowExclusiveLock);
        if (try_lock(table, changes, false))
            break;
        UnlockRelationOid(table, RowExclusiveLock);
        LockDatabaseObject(RelationRelationId, table, changes, ExclusiveLock);
        if (ConditionalLockRelationOid(table, RowExclusiveLock))
            break;
        unlock(table, changes, false);
    }
    AcceptInvalidationMessages();
}

void lock_rebuild(const Matview& view, bool for_session) {
    if (!try_lock(view.table, rebuild, for_session))
        ereport(ERROR, errcode(ERRCODE_OBJECT_IN_USE),
                errmsg("materialized view \"%s\" is being rebuilt by another session", view.name()),
                errhint("See rowmatch.rebuild_progress."));
}

void unlock_rebuild(Oid table) {
    unlock(table, rebuild, true);
}

// Trying the lock could make a rebuild fail that starts just then.
bool is_rebuild_running(const Matview& view) {
    LOCKTAG tag;
    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, view.table, rebuild);
    return LockWaiterCount(&tag) > 0;  // which counts holders too
}

bool try_lock_trimming(Oid table) {
    return try_lock(table, trimming, false);
}

void unlock_trimming(Oid table) {
    unlock(table, trimming, false);
}

void lock_consumer(const Matview& view, const char* name) {
    Digest digest;
    digest.add(name);
    LockDatabaseObject(RelationRelationId, static_cast<Oid>(digest.hash(view.table)), consumer,
                       ExclusiveLock);
}

}  // namespace rowmatch::views

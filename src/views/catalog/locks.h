// The locks that order the work on a view. None is a lock on its table, which would stall readers
// or autovacuum. pg_locks shows them as object locks on pg_class, with the table as objid.
#pragma once

#include "views/catalog/matview.h"

namespace rowmatch::views {

// Raises unless the current role owns the view and may write. Waits for any other transaction that
// is changing the view.
Matview& lock_matview(Oid table, const char* command);

// The same wait, for a caller that needs no privilege. Either also locks the table for writing; the
// caller should have no lock on it yet.
void lock_changes(Oid table);

// Keeps other rebuilds away, until the transaction ends or, if `for_session`, until an error or
// unlock_rebuild. Raises if one is running.
void lock_rebuild(const Matview& view, bool for_session);
void unlock_rebuild(Oid table);
bool is_rebuild_running(const Matview& view);

// For a view's changelog, or a shared log. False if another transaction is trimming it, and would
// make this one wait for the rows that it has deleted.
bool try_lock_trimming(Oid table);
void unlock_trimming(Oid table);

// Waits for any other transaction that has read as this consumer.
void lock_consumer(const Matview& view, const char* name);

}  // namespace rowmatch::views

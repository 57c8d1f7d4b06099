// Which views share a log. The source has one row trigger for the log, whose argument is the log's
// key. Each view that reads the log says so in a third argument of its own TRUNCATE trigger. So all
// of this is schema, and changes only while the source's writers are kept out.
#pragma once

#include "views/access/objects.h"
#include "views/capture/shared_log.h"

extern "C" {
#include "commands/trigger.h"
}

namespace rowmatch::views {

// A final view must take in each row exactly once, and has columns of its own, so it does not.
bool shares_logs(const Matview& view);

// A branch of a view that reads a shared log.
struct LogReader {
    int32 view;
    int branch;
    const char* key;
    const StoredTrigger* trigger;
};

// The LogReaders of that log, on the table or the nearest of its ancestors that has any.
List* readers_of_log(Oid table, const char* key);

// Null if that branch of the view, which reads that table, names no shared log.
const LogReader* find_reader(int32 view, Oid table, int branch);

// Null unless the branch reads one, and that is intact.
struct Membership {
    SharedLog log;
    const StoredTrigger* trigger;  // the reader's
};
Membership* find_membership(const Matview& view, const ViewQuery& view_query, int branch);

// The table's row trigger for that log, if it fires for every change. Otherwise null.
const StoredTrigger* find_shared_trigger(Oid table, const char* key,
                                         char firing = TRIGGER_FIRES_ALWAYS);

// The key of a log that suits the branch, which it begins if there is none. If the view
// `has_new_keys`, the log that it has read so far is not taken to suit. As the view's owner.
const char* find_or_begin_log(const Matview& view, const ViewQuery& view_query, int branch,
                              bool has_new_keys);

// Deletes the rows that all of the log's readers have applied, if it can without waiting.
void trim_shared_log(const Matview& view, Oid table, const char* key);

// The readers' own logs, in which to say that the shared one has missed a change.
List* own_logs_of_readers(Oid table, const char* key);
List* own_logs_of_readers(const char* key);

// Drops those that nobody reads, with their triggers.
void drop_unread_logs();

// Leaves its trigger, which may have gone with the source.
void drop_log_if_unread(const char* key);

}  // namespace rowmatch::views

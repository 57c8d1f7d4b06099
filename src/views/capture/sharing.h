// Which views share a log. The source has one row trigger for the log, whose argument is the log's
// key. Each view that reads the log says so in the argument of its own TRUNCATE trigger: '7 0 3_1'
// is view 7, branch 0 and log 3_1, and a final view adds its slots (slots.h) as a fourth word. So
// all of this is schema, and changes only while the source's writers are kept out.
#pragma once

#include "views/access/objects.h"
#include "views/capture/shared_log.h"

extern "C" {
#include "commands/trigger.h"
}

namespace rowmatch::views {

// Trimming reads the place of every view that shares the log.
inline constexpr int64 rows_between_trimmings = 1024;

bool shares_logs(const Matview& view);

// A branch of a view that reads a shared log.
struct LogReader {
    int32 view;
    int branch;
    const char* key;
    const char* slots;  // null unless the view is final
    const StoredTrigger* trigger;
};

// The LogReaders that those StoredTriggers name. Of any log, if the key is null.
List* readers_among(const List* triggers, const char* key);
bool is_log_read(const char* key);

// The LogReaders of that log, on the table or the nearest of its ancestors that has any.
List* readers_of_log(Oid table, const char* key);

// Null if that branch of the view, which reads that table, names no shared log.
const LogReader* find_reader(int32 view, Oid table, int branch);

// Null unless the branch reads one, and that is intact.
struct Membership {
    SharedLog log;
    BranchLayout layout;           // in that log
    const StoredTrigger* trigger;  // the reader's
};
Membership* find_membership(const Matview& view, const ViewQuery& view_query, int branch);
Membership* membership_of(const Matview& view, const ViewQuery& view_query,
                          const LogReader& reader);
List* memberships_of(const Matview& view, const ViewQuery& view_query);

// Leaves out those whose logs have no pages, and so no rows.
List* memberships_to_read(const Matview& view, const ViewQuery& view_query);

// After the view has applied all that it can see of those Memberships' logs, and so many rows since
// it last trimmed them.
void move_place(const Matview& view, const List* memberships, int64 rows);

// The same, after it has found so many rows from that place on. There may have been none.
void finish_reading(const Matview& view, const List* memberships, const LogPlace& place,
                    int64 rows);

char* shared_trigger_name(const char* key);

// The table's row trigger for that log, if it fires for every change. Otherwise null.
const StoredTrigger* find_shared_trigger(Oid table, const char* key,
                                         char firing = TRIGGER_FIRES_ALWAYS);

// The readers' own logs, in which to say that the shared one has missed a change.
List* own_logs_of(const List* readers);
List* own_logs_of_readers(Oid table, const char* key);
List* own_logs_of_readers(const char* key);

// When the log's row trigger is put right for one view. Other final views would see no sign that
// they may have missed rows.
void warn_other_readers(const Matview& view, Oid table, const char* key);

// Drops those that nobody reads, with their triggers.
void drop_unread_logs();

// Leaves its trigger, which may have gone with the source.
void drop_log_if_unread(const char* key);

}  // namespace rowmatch::views

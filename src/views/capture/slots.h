// Final views that read different columns of a table share one log all the same. Its value columns
// are slots: there is one for each column of the table, and each reader says which slots hold its
// own columns. A writer fills just the slots that someone reads. So a log is never altered, which
// would have to wait for its readers and for pg_dump.
#pragma once

#include "views/capture/sharing.h"

namespace rowmatch::views {

// What a writer copies for some LogReaders of one log.
struct CopiedColumns {
    const Matview* view = nullptr;  // any that is served; null if there is none
    BranchLayout layout;
    List* unserved = NIL;  // the readers, if any, that are too damaged to say what they need
};
CopiedColumns columns_copied_for(const List* readers);

// For a new log: the table's other columns follow the layout's.
BranchLayout with_spare_slots(BranchLayout layout, Oid table);

// Sets the layout's slots in that log, which those LogReaders read. The view's branch itself may be
// among them. False if the log does not suit it.
bool choose_slots(const Matview& view, const char* key, const List* readers, BranchLayout* layout);

// A List of integers, as a trigger's argument.
char* slots_text(const List* slots);
List* parse_slots(const char* text);

}  // namespace rowmatch::views

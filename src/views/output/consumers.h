// A view's consumers, and how far each has read.
#pragma once

#include "views/catalog/side_table.h"
#include "views/catalog/stream_kind.h"

namespace rowmatch::views {

struct Consumer {
    const char* name;
    StreamKind kind;
    int64 position;  // it has consumed every record up to this number
    int64 location = 0;

    // If there is a name, only that role's members and the view's owner may consume. The role is
    // InvalidOid once it no longer exists.
    const char* reader_name = nullptr;
    Oid reader = InvalidOid;
};

SideTable consumers_table(const Matview& view);

// Those that the active snapshot sees.
List* read_consumers(const Matview& view);
Consumer* find_consumer(List* consumers, const char* name);  // null if there is none

// As the view's owner. Saving inserts a consumer that has no location.
void save_consumer(const Matview& view, const Consumer& consumer);
void delete_consumer(const Matview& view, const Consumer& consumer);

}  // namespace rowmatch::views

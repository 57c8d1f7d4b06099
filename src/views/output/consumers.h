// A view's consumers, and how far each has read.
#pragma once

#include "views/access/table.h"
#include "views/catalog/matview.h"
#include "views/catalog/stream_kind.h"

namespace rowmatch::views {

struct Consumer {
    const char* name;
    StreamKind kind;
    int64 position;  // it has consumed every record up to this number
    ItemPointerData row{};

    static List* columns();
};

// Those that the active snapshot sees.
List* read_consumers(const Matview& view);
Consumer* find_consumer(List* consumers, const char* name);  // null if there is none

void insert_consumer(const Matview& view, const Consumer& consumer);
void save_consumer(const Matview& view, Consumer& consumer);
void delete_consumer(const Matview& view, Consumer& consumer);

// Waits for any other transaction that has read as this consumer.
void lock_consumer(const Matview& view, const char* name);

}  // namespace rowmatch::views

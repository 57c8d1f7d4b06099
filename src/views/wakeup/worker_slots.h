// The shared memory through which committing backends, the launcher and the workers signal.
//
//   commit --> the database has a slot? --yes--> mark it woken, set its worker's latch
//                                       --no---> add a request, set the launcher's latch
//
// No wake-up is lost: a worker clears the mark before it takes a snapshot, and the launcher queues
// the database again if it frees a slot that is still marked.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "datatype/timestamp.h"
}

namespace rowmatch::views::worker_slots {

// While the library is being preloaded.
void install();

// False if it was not preloaded; nothing else here may be called then.
bool exists();

int slot_count();

// After a commit.
void wake(Oid database);

// Has the database's worker exit, and waits a few seconds for that.
void evict(Oid database);

// A worker's right to a slot. It lapses if another launcher starts.
struct Ticket {
    int slot;
    uint64 serial;
    Oid database;
};

// For the launcher.

// Voids all tickets.
void open_for_launcher();

// The databases woken since the last call. Sets `*lost_some` if there were too many to keep.
List* take_requests(bool* lost_some);

Ticket assign_slot(int slot, Oid database);

struct Outcome {
    bool finished;  // its worker left no view waiting for another try
    bool woken;
    TimestampTz deadline;  // if it finished: when it has work even if it is not woken
};
Outcome free_slot(int slot);

// Whether databases are waiting for a slot, so that workers should not linger.
void set_crowded(bool crowded);

// For a worker.

void occupy(const Ticket& ticket);
void vacate(const Ticket& ticket);
void report_finished(const Ticket& ticket, TimestampTz deadline);
bool take_wake_up(const Ticket& ticket);
bool must_leave(const Ticket& ticket);

}  // namespace rowmatch::views::worker_slots

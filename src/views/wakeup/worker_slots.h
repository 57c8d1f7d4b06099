// The shared memory through which committing backends, the launcher and the workers signal: the
// tasks, and a slot for each worker. A worker serves one database, which may have several.
//
//   add a task --> the database has an idle worker? --yes--> set its latch
//                                                   --no---> set the launcher's, to start one
//
// No wake-up is lost: a task stays in the list until a run of it has ended that began after it was
// last added, and the launcher puts back the task of a worker that exits.
#pragma once

#include "views/wakeup/tasks.h"

namespace rowmatch::views::worker_slots {

inline constexpr int most_slots = 64;

// While the library is being preloaded.
void install();

// False if it was not preloaded; nothing else here may be called then.
bool exists();

// Cannot fail, so it may follow a commit.
void add_task(const Task& task, bool is_urgent = true);

// Rises whenever a find_all task is added, and so after any DDL.
uint64 schema_version();

// Has the database's workers exit, and waits a few seconds for that.
void evict(Oid database);

// Cancels the task if it is running. It will run again soon.
void interrupt(const Task& task);

// A worker's right to a slot. It lapses if another launcher starts.
struct Ticket {
    int slot;
    uint64 serial;
    Oid database;
};

struct Slot {
    enum class State : uint8_t { free, starting, looking, busy, idle, leaving };

    State state;
    Oid database;
    uint64 serial;
    int pid;  // 0 before the worker starts and after it ends
    struct Latch* latch;

    // While it is busy.
    Task task;
    TimestampTz since;
    bool is_interrupted;
};

// For the launcher.

// Voids all tickets.
void open_for_launcher();

struct Survey {
    List* waiting;     // the databases that need one more worker, most pressing first
    TimestampTz next;  // when another task is due
    bool lost_tasks;   // the list was full at some time since the last survey
    Slot slots[most_slots];
};
void take_survey(Survey* survey);

Ticket assign_slot(int slot, Oid database);

enum class Departure : uint8_t { left, died, never_came };
Departure free_slot(int slot);

void forget_tasks(Oid database);

// Says which database could not be given a worker, if any. The idle workers of others then leave
// and, if it has none at all, the busy ones do when they have had their turn.
void set_crowded_out(Oid database);

// For a worker.

void occupy(const Ticket& ticket);
void vacate(const Ticket& ticket);

struct Assignment {
    enum class Kind : uint8_t { run, wait, leave };

    Kind kind;
    Task task;
    TimestampTz until;  // a task is due; the latch is set if one comes sooner
};
Assignment next_assignment(const Ticket& ticket, bool stays_if_idle, bool has_had_turn);

bool is_interrupted(const Ticket& ticket);
void finish_task(const Ticket& ticket, const TaskOutcome& outcome);

}  // namespace rowmatch::views::worker_slots

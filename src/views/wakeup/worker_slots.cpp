#include "views/wakeup/worker_slots.h"

#include <csignal>

extern "C" {
#include "storage/ipc.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "storage/proc.h"
#include "storage/shmem.h"
}

namespace rowmatch::views::worker_slots {
namespace {

using State = Slot::State;

constexpr const char* name = "rowmatch";
constexpr int eviction_polls = 500;
constexpr long eviction_poll_us = 10000;

// All zeros at first.
struct WorkerSlots {
    LWLock* lock;
    Latch* launcher;
    uint64 last_serial;
    uint64 schema_version;
    Oid crowded_out;
    bool lost_tasks;
    Slot slots[most_slots];
    TaskList tasks;
};

WorkerSlots* shared = nullptr;
shmem_request_hook_type next_request_hook = nullptr;
shmem_startup_hook_type next_startup_hook = nullptr;

void request_memory() {
    if (next_request_hook != nullptr)
        next_request_hook();
    RequestAddinShmemSpace(sizeof(WorkerSlots));
    RequestNamedLWLockTranche(name, 1);
}

void attach() {
    if (next_startup_hook != nullptr)
        next_startup_hook();
    bool found = false;
    LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
    shared = static_cast<WorkerSlots*>(ShmemInitStruct(name, sizeof(WorkerSlots), &found));
    if (!found) {
        memset(shared, 0, sizeof(WorkerSlots));
        shared->lock = &GetNamedLWLockTranche(name)->lock;
    }
    LWLockRelease(AddinShmemInitLock);
}

template <class Function>
void locked(Function function) {
    LWLockAcquire(shared->lock, LW_EXCLUSIVE);
    function();
    LWLockRelease(shared->lock);
}

// Does nothing if the ticket has lapsed.
template <class Function>
void with_slot(const Ticket& ticket, Function function) {
    locked([&] {
        if (Slot& slot = shared->slots[ticket.slot]; slot.serial == ticket.serial)
            function(slot);
    });
}

// After the lock is released, or the process would wake only to wait for it.
void set_latch(Latch* latch) {
    if (latch != nullptr)
        SetLatch(latch);
}

Slot* find_slot(Oid database, State state) {
    for (Slot& slot : shared->slots) {
        if (slot.database == database && slot.state == state)
            return &slot;
    }
    return nullptr;
}

// Whose latch to set so that some worker looks at the database's tasks; null if one is about to.
// The first idle worker gets all that it can do, so that the others time out.
Latch* summon(Oid database) {
    if (find_slot(database, State::looking) != nullptr)
        return nullptr;
    Slot* idle = find_slot(database, State::idle);
    if (idle == nullptr)
        return find_slot(database, State::starting) == nullptr ? shared->launcher : nullptr;
    idle->state = State::looking;
    return idle->latch;
}

void release(Slot& slot, const TaskOutcome& outcome) {
    if (slot.state == State::busy)
        shared->tasks.finish(slot.task, outcome);
    slot.state = State::looking;
}

bool is_wanted_elsewhere(const Slot& slot, bool has_had_turn) {
    const Oid other = shared->crowded_out;
    if (!OidIsValid(other) || other == slot.database)
        return false;
    return !shared->tasks.has_due(slot.database) ||
           (has_had_turn && std::ranges::count(shared->slots, other, &Slot::database) == 0);
}

struct Waiting {
    Oid database;
    TimestampTz rank;
};

// Of each database that has a task due, with the first of them. Those with fewest workers lead.
List* waiting_databases(TimestampTz* next) {
    const TimestampTz now = GetCurrentTimestamp();
    List* result = NIL;
    for (const TaskList::Entry& entry : shared->tasks.entries()) {
        if (entry.start_time() > now) {
            *next = std::min(*next, entry.start_time());
            continue;
        }
        Waiting* found = nullptr;
        for (Waiting* waiting : each<Waiting>(result)) {
            if (waiting->database == entry.task.database)
                found = waiting;
        }
        if (found == nullptr)
            result = lappend(result, make<Waiting>(Waiting{entry.task.database, entry.rank()}));
        else
            found->rank = std::min(found->rank, entry.rank());
    }
    list_sort(result, [](const ListCell* a, const ListCell* b) {
        const auto order = [](const ListCell* cell) {
            const auto* waiting = static_cast<Waiting*>(lfirst(cell));
            return std::pair{std::ranges::count(shared->slots, waiting->database, &Slot::database),
                             waiting->rank};
        };
        return (order(a) > order(b)) - (order(a) < order(b));
    });
    return result;
}

}  // namespace

void install() {
    next_request_hook = std::exchange(shmem_request_hook, request_memory);
    next_startup_hook = std::exchange(shmem_startup_hook, attach);
}

bool exists() {
    return shared != nullptr;
}

void add_task(const Task& task, bool is_urgent) {
    Latch* latch = nullptr;
    locked([&] {
        shared->schema_version += task.kind == Task::Kind::find_all;
        if (!shared->tasks.add(task, is_urgent)) {
            shared->lost_tasks = true;
            latch = shared->launcher;
        } else if (task.kind != Task::Kind::refresh) {  // which a worker adds, and then looks for
            latch = summon(task.database);
        }
    });
    set_latch(latch);
}

uint64 schema_version() {
    uint64 version = 0;
    locked([&] { version = shared->schema_version; });
    return version;
}

void evict(Oid database) {
    for (int i = 0; i < eviction_polls; i++) {
        bool found = false;
        locked([&] {
            for (const Slot& slot : shared->slots) {
                if (slot.database == database && slot.pid != 0)
                    found |= kill(slot.pid, SIGTERM) == 0;
            }
        });
        if (!found)
            return;
        CHECK_FOR_INTERRUPTS();
        pg_usleep(eviction_poll_us);
    }
}

// Under the lock, so that the signal cannot be sent to the worker's next task.
void interrupt(const Task& task) {
    locked([&] {
        for (Slot& slot : shared->slots) {
            if (slot.state == State::busy && slot.task == task && slot.pid != 0) {
                slot.is_interrupted = true;
                kill(slot.pid, SIGINT);
            }
        }
    });
}

void open_for_launcher() {
    locked([] {
        shared->launcher = &MyProc->procLatch;
        shared->crowded_out = InvalidOid;
        for (Slot& slot : shared->slots) {
            release(slot, {TaskOutcome::Kind::postponed, GetCurrentTimestamp()});
            set_latch(std::exchange(slot, {}).latch);
        }
    });
}

void take_survey(Survey* survey) {
    survey->waiting = NIL;
    survey->next = never;
    locked([&] {
        for (const Waiting* waiting : each<Waiting>(waiting_databases(&survey->next))) {
            if (Latch* latch = summon(waiting->database); latch == shared->launcher)
                survey->waiting = lappend_oid(survey->waiting, waiting->database);
            else
                set_latch(latch);
        }
        survey->lost_tasks = std::exchange(shared->lost_tasks, false);
        std::ranges::copy(shared->slots, survey->slots);
    });
}

Ticket assign_slot(int slot, Oid database) {
    Ticket ticket{slot, 0, database};
    locked([&] {
        ticket.serial = ++shared->last_serial;
        shared->slots[slot] = {State::starting, database, ticket.serial, 0, nullptr, {}, 0, false};
    });
    return ticket;
}

Departure free_slot(int slot) {
    State state = State::free;
    locked([&] {
        state = shared->slots[slot].state;
        release(shared->slots[slot], {TaskOutcome::Kind::failed});
        shared->slots[slot] = {};
    });
    if (state == State::starting)
        return Departure::never_came;
    return state == State::leaving ? Departure::left : Departure::died;
}

void forget_tasks(Oid database) {
    locked([&] { shared->tasks.forget(database); });
}

void set_crowded_out(Oid database) {
    if (shared->crowded_out == database)  // only the launcher writes it
        return;
    locked([&] {
        shared->crowded_out = database;
        for (const Slot& slot : shared->slots) {
            if (OidIsValid(database) && slot.state == State::idle)
                set_latch(slot.latch);
        }
    });
}

void occupy(const Ticket& ticket) {
    with_slot(ticket, [](Slot& slot) {
        slot.pid = MyProcPid;
        slot.latch = &MyProc->procLatch;
    });
}

void vacate(const Ticket& ticket) {
    with_slot(ticket, [](Slot& slot) {
        slot.pid = 0;
        slot.latch = nullptr;
    });
}

Assignment next_assignment(const Ticket& ticket, bool stays_if_idle, bool has_had_turn) {
    Assignment next{Assignment::Kind::leave, {}, never};
    Latch* helper = nullptr;
    with_slot(ticket, [&](Slot& slot) {
        slot.state = State::leaving;
        if (is_wanted_elsewhere(slot, has_had_turn))
            return;
        if (shared->tasks.start(slot.database, &next.task, &next.until)) {
            next.kind = Assignment::Kind::run;
            slot.state = State::busy;
            slot.task = next.task;
            slot.since = GetCurrentTimestamp();
            slot.is_interrupted = false;
            if (shared->tasks.has_due(slot.database))
                helper = summon(slot.database);
        } else if (stays_if_idle) {
            next.kind = Assignment::Kind::wait;
            slot.state = State::idle;
        }
    });
    set_latch(helper);
    return next;
}

bool is_interrupted(const Ticket& ticket) {
    bool result = false;
    with_slot(ticket, [&](Slot& slot) { result = slot.is_interrupted; });
    return result;
}

void finish_task(const Ticket& ticket, const TaskOutcome& outcome) {
    with_slot(ticket, [&](Slot& slot) { release(slot, outcome); });
}

}  // namespace rowmatch::views::worker_slots

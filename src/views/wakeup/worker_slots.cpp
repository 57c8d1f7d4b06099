#include "views/wakeup/worker_slots.h"

#include <algorithm>
#include <csignal>

extern "C" {
#include "storage/ipc.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "storage/proc.h"
#include "storage/shmem.h"
#include "storage/spin.h"
}

namespace rowmatch::views::worker_slots {
namespace {

constexpr int most_slots = 16;
constexpr int most_requests = 64;
constexpr int eviction_polls = 500;
constexpr long eviction_poll_us = 10000;

struct Slot {
    Oid database;  // InvalidOid if the slot is free
    uint64 serial;
    int pid;  // 0 before the worker starts and after it ends
    Latch* latch;
    bool woken;
    bool finished;
    TimestampTz deadline;
};

struct WorkerSlots {
    slock_t mutex;
    Latch* launcher;
    uint64 last_serial;
    bool crowded;
    Slot slots[most_slots];
    Oid requests[most_requests];
    int request_count;
    bool lost_requests;
};

WorkerSlots* shared = nullptr;
shmem_request_hook_type next_request_hook = nullptr;
shmem_startup_hook_type next_startup_hook = nullptr;

void request_memory() {
    if (next_request_hook != nullptr)
        next_request_hook();
    RequestAddinShmemSpace(sizeof(WorkerSlots));
}

void attach() {
    if (next_startup_hook != nullptr)
        next_startup_hook();
    bool found = false;
    LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
    shared = static_cast<WorkerSlots*>(ShmemInitStruct("rowmatch", sizeof(WorkerSlots), &found));
    if (!found) {
        *shared = {};
        SpinLockInit(&shared->mutex);
    }
    LWLockRelease(AddinShmemInitLock);
}

// `function` must not raise, allocate or make a system call.
template <class Function>
void locked(Function function) {
    SpinLockAcquire(&shared->mutex);
    function();
    SpinLockRelease(&shared->mutex);
}

// Returns whether the ticket still holds.
template <class Function>
bool with_slot(const Ticket& ticket, Function function) {
    bool holds = false;
    locked([&] {
        Slot& slot = shared->slots[ticket.slot];
        holds = slot.serial == ticket.serial;
        if (holds)
            function(slot);
    });
    return holds;
}

Slot* slot_of(Oid database) {
    for (Slot& slot : shared->slots) {
        if (slot.database == database)
            return &slot;
    }
    return nullptr;
}

void add_request(Oid database) {
    Oid* end = shared->requests + shared->request_count;
    if (std::find(shared->requests, end, database) != end)
        return;
    if (shared->request_count == most_requests)
        shared->lost_requests = true;
    else
        shared->requests[shared->request_count++] = database;
}

int worker_pid(Oid database) {
    int pid = 0;
    locked([&] {
        if (const Slot* slot = slot_of(database))
            pid = slot->pid;
    });
    return pid;
}

// Applies `change`, then has the workers that were seated before it look at the board.
template <class Change>
void change_and_rouse(Change change) {
    Latch* latches[most_slots];
    locked([&] {
        for (int i = 0; i < most_slots; i++)
            latches[i] = shared->slots[i].latch;
        change();
    });
    for (Latch* latch : latches) {
        if (latch != nullptr)
            SetLatch(latch);
    }
}

}  // namespace

void install() {
    next_request_hook = std::exchange(shmem_request_hook, request_memory);
    next_startup_hook = std::exchange(shmem_startup_hook, attach);
}

bool exists() {
    return shared != nullptr;
}

// The other half of the server's pool is left for parallel queries and replication.
int slot_count() {
    return std::clamp(max_worker_processes / 2, 1, most_slots);
}

void wake(Oid database) {
    Latch* latch = nullptr;
    locked([&] {
        if (Slot* slot = slot_of(database)) {
            slot->woken = true;
            latch = slot->latch;
        } else {
            add_request(database);
            latch = shared->launcher;
        }
    });
    if (latch != nullptr)
        SetLatch(latch);
}

void evict(Oid database) {
    const int pid = worker_pid(database);
    if (pid == 0)
        return;
    kill(pid, SIGTERM);
    for (int i = 0; i < eviction_polls && worker_pid(database) == pid; i++) {
        CHECK_FOR_INTERRUPTS();
        pg_usleep(eviction_poll_us);
    }
}

void open_for_launcher() {
    change_and_rouse([] {
        shared->launcher = &MyProc->procLatch;
        std::fill_n(shared->slots, most_slots, Slot{});
    });
}

List* take_requests(bool* lost_some) {
    Oid requests[most_requests];
    int count = 0;
    locked([&] {
        count = std::exchange(shared->request_count, 0);
        std::copy_n(shared->requests, count, requests);
        *lost_some = std::exchange(shared->lost_requests, false);
    });
    List* databases = NIL;
    for (int i = 0; i < count; i++)
        databases = lappend_oid(databases, requests[i]);
    return databases;
}

Ticket assign_slot(int slot, Oid database) {
    Ticket ticket{slot, 0, database};
    locked([&] {
        ticket.serial = ++shared->last_serial;
        shared->slots[slot] = {database, ticket.serial, 0, nullptr, false, false, 0};
    });
    return ticket;
}

Outcome free_slot(int slot) {
    Slot old{};
    locked([&] { old = std::exchange(shared->slots[slot], {}); });
    return {old.finished, old.woken, old.deadline};
}

void set_crowded(bool crowded) {
    if (shared->crowded != crowded)  // only the launcher writes it
        change_and_rouse([&] { shared->crowded = crowded; });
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

void report_finished(const Ticket& ticket, TimestampTz deadline) {
    with_slot(ticket, [&](Slot& slot) {
        slot.finished = true;
        slot.deadline = deadline;
    });
}

bool take_wake_up(const Ticket& ticket) {
    bool woken = false;
    with_slot(ticket, [&](Slot& slot) { woken = std::exchange(slot.woken, false); });
    return woken;
}

bool must_leave(const Ticket& ticket) {
    bool crowded = false;
    return !with_slot(ticket, [&](Slot&) { crowded = shared->crowded; }) || crowded;
}

}  // namespace rowmatch::views::worker_slots

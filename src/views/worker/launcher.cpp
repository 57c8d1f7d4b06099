// The launcher starts a worker whenever a database has a task due and no worker free to run it. It
// is connected to no database. When it starts it cannot know which have work, so it visits all.
// While there are workers, it also looks out for those that are in the way of DDL.
#include "views/wakeup/worker_slots.h"
#include "views/worker/process.h"

extern "C" {
#include "access/heapam.h"
#include "catalog/pg_database.h"
}

namespace rowmatch::views {
namespace {

using worker_slots::most_slots;
using worker_slots::Slot;

constexpr int retry_ms = 1000;

// A task that has run so long is slow. It may be interrupted, and others need not wait for it.
constexpr int patience_ms = 100;

// Those that accept connections.
List* list_databases() {
    MemoryContext context = CurrentMemoryContext;
    List* databases = NIL;
    StartTransactionCommand();
    Relation catalog = table_open(DatabaseRelationId, AccessShareLock);
    TableScanDesc scan = table_beginscan_catalog(catalog, 0, nullptr);
    while (HeapTuple tuple = heap_getnext(scan, ForwardScanDirection)) {
        const auto* database = reinterpret_cast<Form_pg_database>(GETSTRUCT(tuple));
        // A lower limit marks a database whose DROP was interrupted.
        if (database->datallowconn && database->datconnlimit >= -1)
            in_context(context, [&] { databases = lappend_oid(databases, database->oid); });
    }
    table_endscan(scan);
    table_close(catalog, AccessShareLock);
    CommitTransactionCommand();
    MemoryContextSwitchTo(context);
    return databases;
}

bool is_slow(const Slot& slot) {
    return slot.state == Slot::State::busy && slot.since <= after_ms(-patience_ms);
}

// Whether someone waits for a table that the process has locked, in a mode that only DDL takes.
bool blocks_ddl(int pid, const LockData& locks) {
    const std::span all(locks.locks, locks.nelements);
    for (const LockInstanceData& waiter : all) {
        if (waiter.locktag.locktag_type != LOCKTAG_RELATION || waiter.waitLockMode < ShareLock)
            continue;
        const LOCKMASK conflicts =
            GetLockTagsMethodTable(&waiter.locktag)->conflictTab[waiter.waitLockMode];
        for (const LockInstanceData& holder : all) {
            if (holder.pid == pid && waiter.pid != pid && (holder.holdMask & conflicts) != 0 &&
                memcmp(&holder.locktag, &waiter.locktag, sizeof(LOCKTAG)) == 0)
                return true;
        }
    }
    return false;
}

// A database whose last worker died, perhaps because it could not connect.
struct Setback {
    Oid database;
    int failures;
    TimestampTz not_before;
};

class Launcher {
  public:
    [[noreturn]] void run();

  private:
    void collect(int slot);
    Setback* setback_of(Oid database) const;
    void forget_setback(Oid database);
    int worker_count() const;
    bool start(Oid database);
    TimestampTz start_workers();
    void interrupt_blockers() const;
    TimestampTz step();

    BackgroundWorkerHandle* workers_[most_slots] = {};
    Oid databases_[most_slots] = {};
    List* setbacks_ = NIL;
    worker_slots::Survey survey_{};
    TimestampTz next_visit_ = 0;  // to all databases
    TimestampTz next_lock_check_ = 0;
};

Setback* Launcher::setback_of(Oid database) const {
    for (Setback* setback : each<Setback>(setbacks_)) {
        if (setback->database == database)
            return setback;
    }
    return nullptr;
}

void Launcher::forget_setback(Oid database) {
    if (Setback* setback = setback_of(database)) {
        setbacks_ = list_delete_ptr(setbacks_, setback);
        pfree(setback);
    }
}

// Frees the slot if its worker has exited.
void Launcher::collect(int slot) {
    pid_t pid = 0;
    if (workers_[slot] == nullptr || GetBackgroundWorkerPid(workers_[slot], &pid) != BGWH_STOPPED)
        return;
    pfree(std::exchange(workers_[slot], nullptr));
    const Oid database = databases_[slot];
    const worker_slots::Departure departure = worker_slots::free_slot(slot);
    if (departure != worker_slots::Departure::never_came)
        forget_setback(database);
    if (departure == worker_slots::Departure::left)
        return;
    if (setback_of(database) == nullptr)
        in_context(TopMemoryContext, [&] {
            setbacks_ = lappend(setbacks_, make<Setback>(Setback{database, 0, 0}));
        });
    Setback* setback = setback_of(database);
    setback->not_before = after_failures(++setback->failures);
}

int Launcher::worker_count() const {
    return most_slots - static_cast<int>(std::ranges::count(workers_, nullptr));
}

// False if there are workers enough, or there is no free process in the server's pool. Half of that
// is left for parallel queries and replication, unless every worker is held up by a slow task.
bool Launcher::start(Oid database) {
    const int count = worker_count();
    if (count == most_slots || (count >= std::max(max_worker_processes / 2, 1) &&
                                count > std::ranges::count_if(survey_.slots, is_slow)))
        return false;
    const int slot = static_cast<int>(std::ranges::find(workers_, nullptr) - workers_);
    const worker_slots::Ticket ticket = worker_slots::assign_slot(slot, database);
    BackgroundWorker worker = describe_process("rowmatch worker", "rowmatch_worker_main");
    worker.bgw_notify_pid = MyProcPid;
    memcpy(worker.bgw_extra, &ticket, sizeof ticket);
    databases_[slot] = database;
    in_context(TopMemoryContext, [&] {
        if (!RegisterDynamicBackgroundWorker(&worker, &workers_[slot]))
            worker_slots::free_slot(slot);
    });
    return workers_[slot] != nullptr;
}

// Returns when to look again.
TimestampTz Launcher::start_workers() {
    TimestampTz next = survey_.next;
    Oid crowded_out = InvalidOid;
    const List* open = survey_.waiting != NIL ? list_databases() : NIL;
    for (int i = 0; i < list_length(survey_.waiting) && !OidIsValid(crowded_out); i++) {
        const Oid database = list_nth_oid(survey_.waiting, i);
        const Setback* setback = setback_of(database);
        if (!list_member_oid(open, database)) {
            worker_slots::forget_tasks(database);
            forget_setback(database);
        } else if (setback != nullptr && setback->not_before > GetCurrentTimestamp()) {
            next = std::min(next, setback->not_before);
        } else if (!start(database)) {
            crowded_out = database;
            next = std::min(next, after_ms(retry_ms));
        }
    }
    worker_slots::set_crowded_out(crowded_out);
    return next;
}

void Launcher::interrupt_blockers() const {
    const LockData* locks = nullptr;
    for (const Slot& slot : survey_.slots) {
        if (!is_slow(slot))
            continue;
        if (locks == nullptr)
            locks = GetLockStatusData();
        if (blocks_ddl(slot.pid, *locks))
            worker_slots::interrupt(slot.task);
    }
}

// Returns when to take the next.
TimestampTz Launcher::step() {
    for (int slot = 0; slot < most_slots; slot++)
        collect(slot);
    if (next_visit_ <= GetCurrentTimestamp()) {
        next_visit_ = never;
        const List* databases = list_databases();
        for (int i = 0; i < list_length(databases); i++)
            worker_slots::add_task({list_nth_oid(databases, i), Task::Kind::find_all, 0}, false);
    }
    worker_slots::take_survey(&survey_);
    if (survey_.lost_tasks)
        next_visit_ = std::min(next_visit_, after_ms(retry_ms));
    if (next_lock_check_ <= GetCurrentTimestamp()) {
        interrupt_blockers();
        next_lock_check_ = after_ms(patience_ms);
    }
    const TimestampTz next = std::min(start_workers(), next_visit_);
    return worker_count() > 0 ? std::min(next, next_lock_check_) : next;
}

void Launcher::run() {
    worker_slots::open_for_launcher();
    MemoryContext scratch = new_context();
    for (;;)
        in_scratch(scratch, [&] { sleep_until(step()); });
}

}  // namespace

void register_launcher() {
    BackgroundWorker launcher = describe_process("rowmatch launcher", "rowmatch_launcher_main");
    launcher.bgw_restart_time = 1;
    RegisterBackgroundWorker(&launcher);
}

}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_PROCESS(rowmatch_launcher_main) {
    handle_signals();
    BackgroundWorkerInitializeConnection(nullptr, nullptr, 0);
    MemoryContextSwitchTo(TopMemoryContext);
    Launcher().run();
}

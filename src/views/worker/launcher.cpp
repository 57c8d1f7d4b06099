// The launcher starts a worker for each database that has been woken, first come first served. It
// is connected to no database. When it starts it cannot know which have work, so it queues all.
#include "views/wakeup/worker_slots.h"
#include "views/worker/process.h"

extern "C" {
#include "access/heapam.h"
#include "catalog/pg_database.h"
}

namespace rowmatch::views {
namespace {

constexpr int retry_ms = 1000;

// A worker starts this long before its database's deadline, so as to be ready for it.
constexpr int head_start_ms = 500;

struct Job {
    Oid database;
    int failures = 0;
    TimestampTz not_before = 0;
    BackgroundWorkerHandle* worker = nullptr;
};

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

bool accepts_connections(Oid database) {
    List* databases = list_databases();
    const bool found = list_member_oid(databases, database);
    list_free(databases);
    return found;
}

class Launcher {
  public:
    [[noreturn]] void run();

  private:
    void enqueue(List* databases);
    void collect(int slot);
    bool start(Job& job);
    TimestampTz start_due_jobs();

    List* queue_ = NIL;
    Job** running_ = make_array<Job*>(worker_slots::slot_count());
};

// Frees the list.
void Launcher::enqueue(List* databases) {
    for (int i = 0; i < list_length(databases); i++) {
        const Oid database = list_nth_oid(databases, i);
        const auto is_its = [&](const Job* job) { return job && job->database == database; };
        bool known = std::any_of(running_, running_ + worker_slots::slot_count(), is_its);
        if (known)
            worker_slots::wake(database);
        for (Job* job : each<Job>(queue_)) {
            if (is_its(job)) {
                job->not_before =
                    job->failures == 0 ? 0 : std::min(job->not_before, after_ms(retry_ms));
                known = true;
            }
        }
        if (!known)
            queue_ = lappend(queue_, make<Job>(Job{database}));
    }
    list_free(databases);
}

// Frees the slot if its worker has exited.
void Launcher::collect(int slot) {
    Job* job = running_[slot];
    pid_t pid = 0;
    if (job == nullptr || GetBackgroundWorkerPid(job->worker, &pid) != BGWH_STOPPED)
        return;
    running_[slot] = nullptr;
    pfree(job->worker);
    const worker_slots::Outcome outcome = worker_slots::free_slot(slot);
    if (outcome.finished && !outcome.woken && outcome.deadline == never) {
        pfree(job);
        return;
    }
    job->failures = outcome.finished ? 0 : job->failures + 1;
    if (!outcome.finished)
        job->not_before = after_failures(outcome.woken ? 1 : job->failures);
    else if (outcome.woken)
        job->not_before = 0;
    else if (outcome.deadline > after_ms(head_start_ms))
        job->not_before = TimestampTzPlusMilliseconds(outcome.deadline, -head_start_ms);
    else
        job->not_before = outcome.deadline;  // it had to leave, and would have to again
    queue_ = lappend(queue_, job);
}

// False if there is no free slot, or no free process in the server's pool.
bool Launcher::start(Job& job) {
    const int slot = static_cast<int>(
        std::find(running_, running_ + worker_slots::slot_count(), nullptr) - running_);
    if (slot == worker_slots::slot_count())
        return false;
    const worker_slots::Ticket ticket = worker_slots::assign_slot(slot, job.database);
    BackgroundWorker worker = describe_process("rowmatch worker", "rowmatch_worker_main");
    worker.bgw_notify_pid = MyProcPid;
    memcpy(worker.bgw_extra, &ticket, sizeof ticket);
    if (!RegisterDynamicBackgroundWorker(&worker, &job.worker)) {
        worker_slots::free_slot(slot);
        return false;
    }
    running_[slot] = &job;
    return true;
}

// Returns when to look again.
TimestampTz Launcher::start_due_jobs() {
    TimestampTz next = never;
    bool crowded = false;
    for (int i = 0; i < list_length(queue_) && !crowded;) {
        auto* job = static_cast<Job*>(list_nth(queue_, i));
        if (job->not_before > GetCurrentTimestamp()) {
            next = std::min(next, job->not_before);
            i++;
        } else if (job->not_before != 0 && !accepts_connections(job->database)) {
            queue_ = list_delete_nth_cell(queue_, i);
            pfree(job);
        } else if (start(*job)) {
            queue_ = list_delete_nth_cell(queue_, i);
        } else {
            crowded = true;
        }
    }
    worker_slots::set_crowded(crowded);
    return crowded ? std::min(next, after_ms(retry_ms)) : next;
}

void Launcher::run() {
    worker_slots::open_for_launcher();
    enqueue(list_databases());
    for (;;) {
        for (int slot = 0; slot < worker_slots::slot_count(); slot++)
            collect(slot);
        bool lost_some = false;
        enqueue(worker_slots::take_requests(&lost_some));
        if (lost_some)
            enqueue(list_databases());
        sleep_until(start_due_jobs());
    }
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

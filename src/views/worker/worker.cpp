// A worker runs the tasks of one database. It refreshes each view in a transaction of its own and
// as its owner; the commits that come meanwhile share the next refresh. It exits when it has been
// idle for a while, so an idle database holds no process.
#include "views/access/attempt.h"
#include "views/lifecycle/refresh.h"
#include "views/wakeup/worker_slots.h"
#include "views/worker/process.h"
#include "views/worker/readers.h"
#include "views/worker/timeout.h"

extern "C" {
#include "pgstat.h"
#include "storage/ipc.h"
#include "storage/proc.h"
#include "utils/timeout.h"
}

namespace rowmatch::views {
namespace {

using worker_slots::Assignment;

constexpr int linger_ms = 5000;

// After so long, it makes way for a database that has no worker.
constexpr int turn_ms = 200;

// A view that someone else has locked must not tie up a worker.
constexpr const char* lock_patience = "100ms";
constexpr int locked_retry_ms = 500;

template <class Function>
void in_transaction(Function function) {
    MemoryContext context = CurrentMemoryContext;
    SetCurrentStatementStartTimestamp();
    StartTransactionCommand();
    PushActiveSnapshot(GetTransactionSnapshot());
    function();
    PopActiveSnapshot();
    CommitTransactionCommand();
    MemoryContextSwitchTo(context);
}

// A cancel that came too late must not strike what follows.
void forget_cancel() {
    disable_timeout(STATEMENT_TIMEOUT, false);
    QueryCancelPending = false;
}

void name_view_in_error(void* name) {
    errcontext("background refresh of materialized view \"%s\"", static_cast<const char*>(name));
}

class Worker {
  public:
    Worker(const worker_slots::Ticket& ticket, int server_timeout)
        : ticket_(ticket), server_timeout_(server_timeout) {}
    void run();

  private:
    template <class Function>
    ErrorData* try_transaction(Function function);
    TimestampTz refresh_as_owner(int32 id) const;
    TaskOutcome refresh(int32 id);
    bool update_readers();
    TaskOutcome perform(const Task& task);

    worker_slots::Ticket ticket_;
    int server_timeout_;
    Readers readers_;
    uint64 readers_version_ = 0;  // the schema_version that they are as new as
};

// Returns null or the error, which it has logged unless the worker had merely to give way.
template <class Function>
ErrorData* Worker::try_transaction(Function function) {
    MemoryContext context = CurrentMemoryContext;
    if (succeeds([&] { in_transaction(function); }))
        return nullptr;
    HOLD_INTERRUPTS();
    forget_cancel();
    MemoryContextSwitchTo(context);
    ErrorData* error = CopyErrorData();
    const bool is_interrupted =
        error->sqlerrcode == ERRCODE_QUERY_CANCELED && worker_slots::is_interrupted(ticket_);
    if (!is_interrupted && error->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE)
        EmitErrorReport();
    AbortOutOfAnyTransaction();
    MemoryContextSwitchTo(context);
    FlushErrorState();
    if (is_interrupted) {
        ereport(LOG, errmsg("interrupted a background refresh for a conflicting command"),
                error->context ? errcontext("%s", error->context) : 0);
        error->sqlerrcode = ERRCODE_LOCK_NOT_AVAILABLE;
    }
    RESUME_INTERRUPTS();
    return error;
}

// Returns the view's next deadline.
TimestampTz Worker::refresh_as_owner(int32 id) const {
    const Matview* view = find_matview_by_id(id);
    const char* name = view ? view->name() : nullptr;
    if (name == nullptr || !is_in_background(*view))
        return never;
    pgstat_report_activity(STATE_RUNNING, psprintf("refresh %s", quote_identifier(name)));
    ErrorContextCallback callback{error_context_stack, name_view_in_error, const_cast<char*>(name)};
    error_context_stack = &callback;
    if (const int timeout = statement_timeout_of(view->owner, server_timeout_); timeout > 0)
        enable_timeout_after(STATEMENT_TIMEOUT, timeout);

    Oid user = InvalidOid;
    int security = 0;
    GetUserIdAndSecContext(&user, &security);
    SetUserIdAndSecContext(view->owner, security | SECURITY_LOCAL_USERID_CHANGE);
    const RefreshTotals totals = refresh_chain(view->table, Refresher::worker);
    SetUserIdAndSecContext(user, security);
    error_context_stack = callback.previous;
    return totals.next_deadline;
}

TaskOutcome Worker::refresh(int32 id) {
    TimestampTz deadline = never;
    const ErrorData* error = try_transaction([&] { deadline = refresh_as_owner(id); });
    if (error == nullptr)
        return {TaskOutcome::Kind::done, deadline};
    if (error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE)
        return {TaskOutcome::Kind::postponed, after_ms(locked_retry_ms)};
    try_transaction([&] { record_error(id, *error); });
    return {TaskOutcome::Kind::failed};
}

// If DDL has committed and the version does not show it yet, a find_all task is sure to follow.
bool Worker::update_readers() {
    const uint64 version = worker_slots::schema_version();
    if (version != readers_version_)
        readers_version_ = try_transaction([&] { readers_.load(); }) == nullptr ? version : 0;
    return readers_version_ != 0;
}

TaskOutcome Worker::perform(const Task& task) {
    if (!update_readers())
        return {TaskOutcome::Kind::failed};
    TaskOutcome outcome{TaskOutcome::Kind::done};
    const List* views = readers_.all();
    if (task.kind == Task::Kind::find_readers) {
        views = readers_.of(task.object);
    } else if (task.kind == Task::Kind::refresh) {
        // Its watermark may move though it writes no row.
        outcome = refresh(static_cast<int32>(task.object));
        views = readers_.waiting_for(static_cast<int32>(task.object));
    }
    for (int i = 0; i < list_length(views); i++)
        worker_slots::add_task(
            {task.database, Task::Kind::refresh, static_cast<uint32>(list_nth_int(views, i))},
            task.kind != Task::Kind::find_all);
    return outcome;
}

void Worker::run() {
    const TimestampTz end_of_turn = after_ms(turn_ms);
    TimestampTz end_of_stay = after_ms(linger_ms);
    bool has_worked = false;
    repeat_in_scratch([&] {
        take_signals();
        const TimestampTz now = GetCurrentTimestamp();
        const bool has_no_views = readers_version_ != 0 && readers_.all() == NIL;
        const Assignment next = worker_slots::next_assignment(
            ticket_, now < end_of_stay && !has_no_views, has_worked && now >= end_of_turn);
        if (next.kind == Assignment::Kind::run) {
            worker_slots::finish_task(ticket_, perform(next.task));
            forget_cancel();
            pgstat_report_stat(false);  // autovacuum goes by these counts
            has_worked = true;
            end_of_stay = after_ms(linger_ms);
        } else if (next.kind == Assignment::Kind::wait) {
            pgstat_report_activity(STATE_IDLE, nullptr);
            sleep_until(std::min(next.until, end_of_stay));
        }
        return next.kind != Assignment::Kind::leave;
    });
}

worker_slots::Ticket own_ticket() {
    worker_slots::Ticket ticket{};
    memcpy(&ticket, MyBgworkerEntry->bgw_extra, sizeof ticket);
    return ticket;
}

// Whatever the database's own settings say.
void fix_settings() {
    constexpr std::pair<const char*, const char*> settings[] = {
        {"search_path", "pg_catalog, pg_temp"},
        {"default_transaction_isolation", "read committed"},
        {"lock_timeout", lock_patience}};
    for (const auto& [name, value] : settings)
        SetConfigOption(name, value, PGC_SUSET, PGC_S_SESSION);
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_PROCESS(rowmatch_worker_main) {
    const worker_slots::Ticket ticket = own_ticket();
    on_shmem_exit([](int, Datum) { worker_slots::vacate(own_ticket()); }, 0);
    handle_signals();
    worker_slots::occupy(ticket);
    const int server_timeout = StatementTimeout;  // before the superuser's own is applied
    BackgroundWorkerInitializeConnectionByOid(ticket.database, InvalidOid, 0);
    MemoryContextSwitchTo(TopMemoryContext);
    fix_settings();
    Worker(ticket, server_timeout).run();
}

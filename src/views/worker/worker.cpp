// A worker refreshes the background views of one database each time that it is woken, each view in
// a transaction of its own and as its owner. Commits that come during a round share the next one.
// It also starts a round at the earliest of the views' deadlines. It exits when it has been idle
// for a while, so an idle database holds no process; the launcher then keeps that deadline.
#include "views/access/attempt.h"
#include "views/lifecycle/refresh.h"
#include "views/wakeup/wakeup.h"
#include "views/wakeup/worker_slots.h"
#include "views/worker/process.h"

extern "C" {
#include "pgstat.h"
#include "storage/ipc.h"
}

namespace rowmatch::views {
namespace {

constexpr int linger_ms = 5000;

// A view that someone else has locked must not hold up the others.
constexpr const char* lock_patience = "100ms";
constexpr int locked_retry_ms = 500;

struct Retry {
    int32 view;
    int failures;
    TimestampTz time;
};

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

void name_view_in_error(void* name) {
    errcontext("background refresh of materialized view \"%s\"", static_cast<const char*>(name));
}

// Returns the view's next deadline.
TimestampTz refresh_as_owner(int32 id) {
    const Matview* view = find_matview_by_id(id);
    const char* name = view ? view->name() : nullptr;
    if (name == nullptr)
        return never;
    pgstat_report_activity(STATE_RUNNING, psprintf("refresh %s", quote_identifier(name)));
    ErrorContextCallback callback{error_context_stack, name_view_in_error, const_cast<char*>(name)};
    error_context_stack = &callback;

    Oid user = InvalidOid;
    int security = 0;
    GetUserIdAndSecContext(&user, &security);
    SetUserIdAndSecContext(view->owner, security | SECURITY_LOCAL_USERID_CHANGE);
    const RefreshTotals totals = refresh_chain(view->table, Refresher::worker);
    SetUserIdAndSecContext(user, security);
    error_context_stack = callback.previous;
    return totals.next_deadline;
}

// Returns the SQLSTATE of the error, which it has logged unless that is a lock timeout, or 0.
int try_refresh(int32 id, TimestampTz* deadline) {
    MemoryContext context = CurrentMemoryContext;
    if (succeeds([&] { in_transaction([&] { *deadline = refresh_as_owner(id); }); }))
        return 0;
    HOLD_INTERRUPTS();
    const int sqlstate = geterrcode();
    if (sqlstate != ERRCODE_LOCK_NOT_AVAILABLE)
        EmitErrorReport();
    AbortOutOfAnyTransaction();
    MemoryContextSwitchTo(context);
    FlushErrorState();
    RESUME_INTERRUPTS();
    return sqlstate;
}

class Worker {
  public:
    explicit Worker(const worker_slots::Ticket& ticket) : ticket_(ticket) {}
    void run();

  private:
    bool refresh_all();
    Retry retry_of(int32 view) const;
    TimestampTz next_retry() const;
    bool wait_for_work();

    worker_slots::Ticket ticket_;
    List* retries_ = NIL;
    TimestampTz deadline_ = never;  // the earliest of the views that were refreshed
};

Retry Worker::retry_of(int32 view) const {
    for (const Retry* retry : each<Retry>(retries_)) {
        if (retry->view == view)
            return *retry;
    }
    return {view, 0, 0};
}

TimestampTz Worker::next_retry() const {
    TimestampTz time = never;
    for (const Retry* retry : each<Retry>(retries_))
        time = std::min(time, retry->time);
    return time;
}

// Returns whether the database has any background view.
bool Worker::refresh_all() {
    MemoryContext context = CurrentMemoryContext;
    List* views = NIL;
    in_transaction([&] {
        List* ids = background_views();
        in_context(context, [&] { views = list_copy(ids); });
    });

    List* retries = NIL;
    deadline_ = never;
    for (int i = 0; i < list_length(views); i++) {
        Retry retry = retry_of(list_nth_int(views, i));
        if (retry.time <= GetCurrentTimestamp()) {
            TimestampTz deadline = never;
            const int sqlstate = try_refresh(retry.view, &deadline);
            if (sqlstate == 0) {
                deadline_ = std::min(deadline_, deadline);
                continue;
            }
            retry.time = sqlstate == ERRCODE_LOCK_NOT_AVAILABLE ? after_ms(locked_retry_ms)
                                                                : after_failures(++retry.failures);
        }
        retries = lappend(retries, make<Retry>(retry));
    }
    list_free_deep(std::exchange(retries_, retries));
    pgstat_report_stat(false);  // autovacuum goes by these counts
    pgstat_report_activity(STATE_IDLE, nullptr);

    const bool any = views != NIL;
    list_free(views);
    return any;
}

// False if it is time to exit.
bool Worker::wait_for_work() {
    const TimestampTz next_round = std::min(next_retry(), deadline_);
    const TimestampTz end =
        retries_ != NIL ? next_round : std::min(next_round, after_ms(linger_ms));
    // The first sleep only takes in signals: a wait for a lock may have reset the latch.
    for (TimestampTz until = GetCurrentTimestamp();; until = end) {
        sleep_until(until);
        if (worker_slots::must_leave(ticket_))
            return false;
        if (worker_slots::take_wake_up(ticket_))
            return true;
        if (GetCurrentTimestamp() >= end)
            return end == next_round;
    }
}

void Worker::run() {
    worker_slots::take_wake_up(ticket_);
    while (refresh_all() && wait_for_work())
        continue;
    if (retries_ == NIL)
        worker_slots::report_finished(ticket_, deadline_);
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
    BackgroundWorkerInitializeConnectionByOid(ticket.database, InvalidOid, 0);
    MemoryContextSwitchTo(TopMemoryContext);
    fix_settings();
    Worker(ticket).run();
}

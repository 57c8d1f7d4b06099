// A commit names the sources whose capture triggers it fired, and a worker finds the views that
// read them. DDL can change any source without firing one, so it wakes every view, though behind
// those that are known to have work.
#include "views/wakeup/wakeup.h"

#include "views/access/relation_watch.h"
#include "views/wakeup/worker_slots.h"

extern "C" {
#include "access/xlog.h"
#include "catalog/pg_database.h"
#include "commands/dbcommands.h"
#include "commands/defrem.h"
#include "commands/extension.h"
#include "replication/logicalworker.h"
#include "replication/worker_internal.h"
#include "tcop/utility.h"
}

namespace rowmatch::views {
namespace {

ProcessUtility_hook_type next_utility_hook = nullptr;

// What this transaction will wake.
constexpr int most_tables = 32;
bool wants_wake_up = false;  // every view
Oid changed_tables[most_tables];
int changed_count = 0;

bool answer_is_cached = false;
bool cached_answer = false;
Oid beacon = InvalidOid;  // options_beacon(), unless the database lacks the extension

void forget_answer(Oid relation) {
    if (relation == beacon || !OidIsValid(relation) || !OidIsValid(beacon))
        answer_is_cached = false;
}

// Such a process truncates partitions with no statement and no trigger. Only this tells of it.
void notice_replicated_truncate(Oid) {
    wants_wake_up |= IsLogicalWorker();
}

bool has_extension() {
    return OidIsValid(get_extension_oid("rowmatch", true));
}

bool has_background_views() {
    if (answer_is_cached)
        return cached_answer;
    cached_answer = true;  // the safe one, should the lookup fail
    answer_is_cached = true;
    CommandCounterIncrement();
    beacon = InvalidOid;
    beacon = has_extension() ? options_beacon() : InvalidOid;
    cached_answer = background_views() != NIL;
    return cached_answer;
}

// Such a process commits them with no statement and no trigger to tell of it.
bool applies_prepared_transactions() {
    return IsLogicalWorker() && MySubscription != nullptr &&
           MySubscription->twophasestate == LOGICALREP_TWOPHASE_STATE_ENABLED;
}

void forget_wake_ups() {
    wants_wake_up = false;
    changed_count = 0;
}

void at_transaction_event(XactEvent event, void*) {
    if (event == XACT_EVENT_PRE_COMMIT) {
        wants_wake_up |= applies_prepared_transactions();
        if ((wants_wake_up || changed_count > 0) &&
            (RecoveryInProgress() || !has_background_views()))
            forget_wake_ups();
    } else if (event != XACT_EVENT_COMMIT) {
        forget_wake_ups();
    }
}

// XACT_EVENT_COMMIT comes before other processes are told of the changes to the catalogs. A worker
// that was woken then could go by what it has cached, and never look again.
void after_transaction(ResourceReleasePhase phase, bool is_commit, bool is_top_level, void*) {
    if (phase != RESOURCE_RELEASE_AFTER_LOCKS || !is_top_level)
        return;
    for (int i = 0; is_commit && i < changed_count; i++)
        worker_slots::add_task({MyDatabaseId, Task::Kind::find_readers, changed_tables[i]});
    if (is_commit && wants_wake_up)
        worker_slots::add_task({MyDatabaseId, Task::Kind::find_all, 0});
    forget_wake_ups();
}

// The database that the statement needs everyone else out of, or null.
const char* database_to_vacate(Node* statement) {
    if (IsA(statement, DropdbStmt))
        return castNode(DropdbStmt, statement)->dbname;
    if (IsA(statement, RenameStmt) &&
        castNode(RenameStmt, statement)->renameType == OBJECT_DATABASE)
        return castNode(RenameStmt, statement)->subname;
    if (IsA(statement, AlterDatabaseStmt)) {
        for (const DefElem* option :
             each<DefElem>(castNode(AlterDatabaseStmt, statement)->options)) {
            if (strcmp(option->defname, "tablespace") == 0)
                return castNode(AlterDatabaseStmt, statement)->dbname;
        }
    }
    if (IsA(statement, CreatedbStmt)) {
        for (DefElem* option : each<DefElem>(castNode(CreatedbStmt, statement)->options)) {
            if (strcmp(option->defname, "template") == 0 && option->arg != nullptr)
                return defGetString(option);
        }
    }
    return nullptr;
}

// A new worker cannot connect while the statement has the database locked.
void vacate(const char* name) {
    const Oid oid = get_database_oid(name, true);
    HeapTuple tuple = SearchSysCache1(DATABASEOID, ObjectIdGetDatum(oid));
    if (!HeapTupleIsValid(tuple))
        return;
    const Oid owner = reinterpret_cast<Form_pg_database>(GETSTRUCT(tuple))->datdba;
    ReleaseSysCache(tuple);
    if (has_privs_of_role(GetUserId(), owner))
        worker_slots::evict(oid);
}

bool may_change_sources(Node* statement) {
    if (IsA(statement, TransactionStmt))
        return castNode(TransactionStmt, statement)->kind == TRANS_STMT_COMMIT_PREPARED;
    // Rewriting a table makes its views stale.
    if (IsA(statement, VacuumStmt)) {
        for (DefElem* option : each<DefElem>(castNode(VacuumStmt, statement)->options)) {
            if (strcmp(option->defname, "full") == 0)
                return true;
        }
    }
    // The server looks into these two to classify them, and they are no DDL themselves.
    if (IsA(statement, ExecuteStmt) || IsA(statement, ExplainStmt))
        return false;
    return IsA(statement, TruncateStmt) || GetCommandLogLevel(statement) == LOGSTMT_DDL;
}

void process_utility(PlannedStmt* plan, const char* text, bool read_only,
                     ProcessUtilityContext context, ParamListInfo parameters,
                     QueryEnvironment* environment, DestReceiver* receiver,
                     QueryCompletion* completion) {
    if (const char* database = database_to_vacate(plan->utilityStmt))
        vacate(database);
    const bool changes_sources = may_change_sources(plan->utilityStmt);
    (next_utility_hook ? next_utility_hook : standard_ProcessUtility)(
        plan, text, read_only, context, parameters, environment, receiver, completion);
    wants_wake_up |= changes_sources;
}

}  // namespace

void install_wakeups() {
    worker_slots::install();
    RegisterXactCallback(at_transaction_event, nullptr);
    RegisterResourceReleaseCallback(after_transaction, nullptr);
    watch_relations(forget_answer);
    watch_relations(notice_replicated_truncate);
    next_utility_hook = std::exchange(ProcessUtility_hook, process_utility);
}

void require_background() {
    if (!worker_slots::exists())
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("background refresh needs rowmatch in \"shared_preload_libraries\""),
                errhint("Add rowmatch to shared_preload_libraries in postgresql.conf, and restart "
                        "the server."));
}

List* background_views() {
    List* views = NIL;
    for (Matview* view : each<Matview>(has_extension() ? all_matviews() : NIL)) {
        if (is_in_background(*view))
            views = lappend(views, view);
    }
    return views;
}

void wake_worker_at_commit() {
    wants_wake_up = true;
}

void wake_readers_at_commit(Oid table) {
    if (std::count(changed_tables, changed_tables + changed_count, table) > 0)
        return;
    if (changed_count < most_tables && OidIsValid(table))
        changed_tables[changed_count++] = table;
    else
        wants_wake_up = true;
}

void interrupt_background_refresh(const Matview& view) {
    if (worker_slots::exists())
        worker_slots::interrupt({MyDatabaseId, Task::Kind::refresh, static_cast<uint32>(view.id)});
}

}  // namespace rowmatch::views

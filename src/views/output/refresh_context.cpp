#include "views/output/refresh_context.h"

#include "views/capture/buffer.h"
#include "views/query/ties.h"

extern "C" {
#include "rewrite/rewriteHandler.h"
#include "tcop/utility.h"
}

namespace rowmatch::views {
namespace {

// The objsubid of a view's locks in pg_locks. They are not locks on its table, which would stall
// readers or autovacuum.
constexpr uint16 upkeep_lock = 0;
constexpr uint16 rebuild_lock = 1;

LOCKTAG rebuild_tag(int32 id) {
    LOCKTAG tag;
    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, catalog_oid(), id, rebuild_lock);
    return tag;
}

Matview& require_owned(Oid table) {
    const char* name = get_rel_name(table);
    if (name == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("relation with OID %u does not exist", table));
    Matview* view = find_matview(table);
    if (view == nullptr)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("\"%s\" is not a rowmatch materialized view", name));
    if (!has_privs_of_role(GetUserId(), view->owner()))
        aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_MATVIEW, name);
    return *view;
}

[[noreturn]] void raise_old_snapshot(const Matview& view, const char* detail) {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("could not serialize access to materialized view \"%s\"", view.name()),
            errdetail_internal("%s", detail), errhint("The transaction might succeed if retried."));
}

}  // namespace

Matview& owned_matview(Oid table, LOCKMODE mode) {
    require_owned(table);  // so that a stranger cannot queue for the lock
    LockRelationOid(table, mode);
    return require_owned(table);
}

Matview& matview_to_change(Oid table, const char* command) {
    PreventCommandIfReadOnly(command);
    // This also keeps a view's own functions and triggers from starting its upkeep again.
    if (InSecurityRestrictedOperation())
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("cannot execute %s within security-restricted operation", command));
    LockDatabaseObject(catalog_oid(), owned_matview(table, RowExclusiveLock).id, upkeep_lock,
                       ExclusiveLock);
    return require_owned(table);
}

void lock_rebuild(const Matview& view, bool for_session) {
    const LOCKTAG tag = rebuild_tag(view.id);
    if (LockAcquire(&tag, ExclusiveLock, for_session, true) == LOCKACQUIRE_NOT_AVAIL)
        ereport(ERROR, errcode(ERRCODE_OBJECT_IN_USE),
                errmsg("materialized view \"%s\" is being rebuilt by another session", view.name()),
                errhint("See rowmatch.rebuild_progress."));
}

void unlock_rebuild(int32 id) {
    const LOCKTAG tag = rebuild_tag(id);
    LockRelease(&tag, ExclusiveLock, true);
}

RefreshContext::RefreshContext(Matview& matview, bool will_write)
    : view(matview), writes(will_write) {
    check_contents_layout(view);
    Relation table = table_open(view.table, NoLock);
    row_descriptor = CreateTupleDescCopy(RelationGetDescr(table));
    table_close(table, NoLock);

    const Oid definition = part_oid(view, Part::definition);
    stored = stored_query(definition);
    AcquireRewriteLocks(copyObject(stored), true, false);
    view_query = analyze_view_query(stored, definition);
    if (view.incremental && view_query->obstacle != nullptr)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("the query of materialized view \"%s\" has been altered", view.name()),
                errdetail_internal("%s", view_query->obstacle));

    if (writes)
        flush_changes();
    take_snapshot();
    if (writes && IsolationUsesXactSnapshot() && !is_current_in_snapshot(view))
        raise_old_snapshot(view, "It was refreshed after this transaction took its snapshot.");
}

void RefreshContext::take_snapshot() {
    if (view.incremental) {
        // The active snapshot decides whether a partition that is being detached still counts.
        PushActiveSnapshot(GetTransactionSnapshot());
        sources = inspect_sources(view, *view_query, writes);
        PopActiveSnapshot();
        plans = make<Plans>(view.id, *view_query, sources.indexed);
    } else {
        // Takes the locks on what views and policies read.
        Query* query = copyObject(stored);
        AcquireRewriteLocks(query, true, false);
        QueryRewrite(query);
    }
    PushCopiedSnapshot(GetTransactionSnapshot());
    see_own_writes();
}

void RefreshContext::retake_snapshot() {
    PopActiveSnapshot();
    take_snapshot();
}

void RefreshContext::finish() {
    PopActiveSnapshot();
    for (Degradation kind : {Degradation::unbound, Degradation::first_row}) {
        if (totals.degradation_kinds >> static_cast<int>(kind) & 1)
            report_degradation(view_query->spec, kind);
    }
}

void RefreshContext::check_snapshot_covers_sources() const {
    if (IsolationUsesXactSnapshot() && sources.are_newer_than(GetActiveSnapshot()))
        raise_old_snapshot(view, "A source was altered after this transaction took its snapshot.");
}

Query* RefreshContext::whole_query() const {
    return view.incremental ? with_ties_broken(*view_query) : with_ties_broken(stored);
}

}  // namespace rowmatch::views

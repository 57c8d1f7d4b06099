// The fingerprint is a hash of each table's file, which TRUNCATE and rewrites replace; the version
// of its trigger's catalog row, which ATTACH, DISABLE and ENABLE replace; the primary key, which
// orders ties; and the owner with the row security that applies to it. A restore changes it too,
// and so costs one recomputation.
#include "views/capture/sources.h"

#include "views/access/table.h"
#include "views/access/trees.h"
#include "views/capture/trigger.h"
#include "views/query/indexes.h"
#include "views/query/stability.h"
#include "views/query/ties.h"

extern "C" {
#include "access/xlog.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_trigger.h"
#include "commands/trigger.h"
#include "common/pg_prng.h"
#include "optimizer/plancat.h"
#include "rewrite/rewriteHandler.h"
#include "utils/fmgroids.h"
#include "utils/rls.h"
}

namespace rowmatch::views {
namespace {

List* tables_of(const Branch& branch) {
    return branch.with_children ? find_all_inheritors(branch.table, AccessShareLock, nullptr)
                                : list_make1_oid(branch.table);
}

// Citus keeps such a table's rows in shards, and plans queries on it in its own way.
const char* distribution_obstacle(Oid table) {
    const Oid list = get_relname_relid("pg_dist_partition", PG_CATALOG_NAMESPACE);
    if (!OidIsValid(list))
        return nullptr;
    const Oid index =
        get_relname_relid("pg_dist_partition_logical_relid_index", PG_CATALOG_NAMESPACE);
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
    Relation catalog = table_open(list, AccessShareLock);
    SysScanDesc scan = systable_beginscan(catalog, index, OidIsValid(index), nullptr, 1, &key);
    const bool listed = systable_getnext(scan) != nullptr;
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
    return listed ? psprintf("Table \"%s\" is distributed.", get_rel_name(table)) : nullptr;
}

bool is_whole_capture(Relation catalog, HeapTuple tuple) {
    const auto* trigger = reinterpret_cast<Form_pg_trigger>(GETSTRUCT(tuple));
    return trigger->tgenabled == TRIGGER_FIRES_ALWAYS && trigger->tgattr.dim1 == 0 &&
           trigger->tgtype == (TRIGGER_TYPE_ROW | TRIGGER_TYPE_INSERT | TRIGGER_TYPE_UPDATE |
                               TRIGGER_TYPE_DELETE) &&
           heap_attisnull(tuple, Anum_pg_trigger_tgqual, RelationGetDescr(catalog));
}

class Inspection {
  public:
    Inspection(const Matview& view, bool for_upkeep) : view_(view), for_upkeep_(for_upkeep) {}

    void add_branch(const Branch& branch, int number);
    void add_query(const ViewQuery& view_query);
    Sources finish();

  private:
    void add_table(Relation table, const Branch& branch, int number);
    bool add_trigger(Oid table, int branch);
    void add_writer(HeapTuple catalog_row);
    void add_crash_token();
    void distrust(const char* why) { result_.why_unreliable = why; }

    const Matview& view_;
    bool for_upkeep_;
    bool row_security_ = false;
    bool unlogged_ = false;
    bool provisional_ = false;
    Digest digest_;
    Sources result_;
};

void Inspection::add_writer(HeapTuple catalog_row) {
    result_.catalog_writers =
        lappend_oid(result_.catalog_writers, HeapTupleHeaderGetXmin(catalog_row->t_data));
}

bool Inspection::add_trigger(Oid table, int branch) {
    ScanKeyData key;
    ScanKeyInit(&key, Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(table));
    const Oid function = capture_function();
    Relation catalog = table_open(TriggerRelationId, AccessShareLock);
    SysScanDesc scan = systable_beginscan(catalog, TriggerRelidNameIndexId, true, nullptr, 1, &key);
    bool found = false;
    while (HeapTuple tuple = systable_getnext(scan)) {
        const auto* trigger = reinterpret_cast<Form_pg_trigger>(GETSTRUCT(tuple));
        if (trigger->tgfoid != function || !captures_for(catalog, tuple, view_.id, branch) ||
            !is_whole_capture(catalog, tuple))
            continue;
        found = true;
        digest_.add(trigger->oid);
        digest_.add(HeapTupleHeaderGetRawXmin(tuple->t_data));
        digest_.add(ItemPointerGetBlockNumber(&tuple->t_self));
        digest_.add(ItemPointerGetOffsetNumber(&tuple->t_self));
        add_writer(tuple);
    }
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
    return found;
}

void Inspection::add_table(Relation table, const Branch& branch, int number) {
    const Oid oid = RelationGetRelid(table);
    if (table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE)
        return;
    if (table->rd_rel->relkind != RELKIND_RELATION ||
        (oid != branch.table && !table->rd_rel->relispartition) || !add_trigger(oid, number)) {
        distrust(psprintf("Changes to table \"%s\" are not being captured.",
                          RelationGetRelationName(table)));
        return;
    }
    digest_.add(table->rd_rel->relfilenode);
    HeapTuple class_row = SearchSysCache1(RELOID, ObjectIdGetDatum(oid));
    add_writer(class_row);
    ReleaseSysCache(class_row);
    unlogged_ |= !RelationIsPermanent(table);

    // TRUNCATE would reuse the file, and a partition has no trigger for that.
    provisional_ |= oid != branch.table && has_new_storage(table);

    BlockNumber pages = 0;
    double rows = 0;
    double all_visible = 0;
    estimate_rel_size(table, nullptr, &pages, &rows, &all_visible);
    result_.rows += rows;
    result_.pages += pages;
    if (OidIsValid(table->rd_rel->reltoastrelid))
        result_.toast_tables = lappend_oid(result_.toast_tables, table->rd_rel->reltoastrelid);
}

void Inspection::add_branch(const Branch& branch, int number) {
    LockRelationOid(branch.table, AccessShareLock);
    if (const char* why = distribution_obstacle(branch.table)) {
        result_.distributed = true;
        distrust(why);
        return;
    }
    List* tables = tables_of(branch);
    for (int i = 0; i < list_length(tables); i++) {
        Relation table = table_open(list_nth_oid(tables, i), NoLock);
        add_table(table, branch, number);
        table_close(table, NoLock);
    }
    digest_.add(nodeToString(primary_key_columns(branch.table)));
    row_security_ |= check_enable_rls(branch.table, InvalidOid, true) == RLS_ENABLED;
    result_.indexed &= for_upkeep_ && has_index(branch);
}

void Inspection::add_query(const ViewQuery& view_query) {
    digest_.add(GetUserNameFromId(GetUserId(), false));
    if (const char* why = instability(as_node(view_query.query)))
        distrust(why);
    if (!row_security_)
        return;

    Query* query = copyObject(view_query.query);
    AcquireRewriteLocks(query, true, false);
    find_node(as_node(QueryRewrite(query)), [&](Node* node, int) {
        if (!IsA(node, RangeTblEntry))
            return false;
        Node* policy = as_node(castNode(RangeTblEntry, node)->securityQuals);
        digest_.add(nodeToString(policy));
        if (instability(policy) || find_node(policy, [](Node* n, int) { return IsA(n, SubLink); }))
            distrust("A row security policy depends on more than the row and the role.");
        return false;
    });
}

// A crash empties an unlogged table and leaves its file's name. It empties this one too.
void Inspection::add_crash_token() {
    if (RecoveryInProgress()) {
        provisional_ = true;
        return;
    }
    PushActiveSnapshot(GetLatestSnapshot());
    Table tokens(get_relname_relid("_crash_token", schema_oid()));
    Value token;
    tokens.scan([&](TupleTableSlot* row) {
        token = column_of(row, 0);
        return false;
    });
    if (token.null && for_upkeep_) {
        token = value_of(UInt64GetDatum(pg_prng_uint64(&pg_global_prng_state)));
        TupleTableSlot* row = tokens.new_row();
        set_column(row, 0, token);
        tokens.insert(row);
        CommandCounterIncrement();
    }
    digest_.add(token.datum);
    tokens.close();
    PopActiveSnapshot();
}

Sources Inspection::finish() {
    if (unlogged_)
        add_crash_token();
    if (result_.why_unreliable == nullptr && !provisional_)
        result_.fingerprint = static_cast<int64>(digest_.hash() | 1);
    return result_;
}

}  // namespace

bool Sources::are_newer_than(Snapshot snapshot) const {
    for (int i = 0; i < list_length(catalog_writers); i++) {
        const TransactionId writer = list_nth_oid(catalog_writers, i);
        if (!TransactionIdIsCurrentTransactionId(writer) && XidInMVCCSnapshot(writer, snapshot))
            return true;
    }
    return false;
}

Sources inspect_sources(const Matview& view, const ViewQuery& view_query, bool for_upkeep) {
    Inspection inspection(view, for_upkeep);
    int number = 0;
    for (const Branch* branch : each<Branch>(view_query.branches))
        inspection.add_branch(*branch, number++);
    inspection.add_query(view_query);
    return inspection.finish();
}

const char* capture_obstacle(const Branch& branch) {
    if (branch.table < FirstNormalObjectId)
        return psprintf("It reads system table \"%s\".", get_rel_name(branch.table));
    if (const char* why = distribution_obstacle(branch.table))
        return why;
    List* tables = tables_of(branch);
    for (int i = 1; i < list_length(tables); i++) {
        const Oid child = list_nth_oid(tables, i);
        if (get_rel_relkind(child) == RELKIND_FOREIGN_TABLE)
            return psprintf("It reads foreign table \"%s\".", get_rel_name(child));
        if (!get_rel_relispartition(child))
            return psprintf("Table \"%s\" has inheritance children.", get_rel_name(branch.table));
    }
    return nullptr;
}

}  // namespace rowmatch::views

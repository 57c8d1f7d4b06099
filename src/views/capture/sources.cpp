// A source's version is a hash of its file, which TRUNCATE and rewrites replace, and of the version
// of its trigger's catalog row, which ATTACH, DISABLE and ENABLE replace. The view's own has the
// same for its table and side tables; the primary keys, which order ties; the owner, with the row
// security that applies to it; and the definitions that the query rests on (query/hidden_inputs.h).
#include "views/capture/sources.h"

#include "views/access/inheritance.h"
#include "views/access/role.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/capture/bounds.h"
#include "views/capture/hypertable.h"
#include "views/capture/sharing.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"
#include "views/query/executor.h"
#include "views/query/hidden_inputs.h"
#include "views/query/indexes.h"
#include "views/query/lookups.h"
#include "views/query/stability.h"

extern "C" {
#include "access/xlog.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "common/pg_prng.h"
#include "optimizer/plancat.h"
#include "storage/sinval.h"
#include "utils/inval.h"
#include "utils/rls.h"
}

namespace rowmatch::views {
namespace {

// Beyond this, a table's size is taken from its statistics, to save opening its file.
constexpr int most_tables_measured = 64;

// Citus keeps such a table's rows in shards, and plans queries on it in its own way.
const char* distribution_obstacle(Oid table) {
    const Oid list = get_relname_relid("pg_dist_partition", PG_CATALOG_NAMESPACE);
    if (!OidIsValid(list))
        return nullptr;
    const Oid index =
        get_relname_relid("pg_dist_partition_logical_relid_index", PG_CATALOG_NAMESPACE);
    bool listed = false;
    scan_catalog(list, index, {{1, table}}, [&](HeapTuple, Relation) { listed = true; });
    return listed ? psprintf("Table \"%s\" is distributed.", get_rel_name(table)) : nullptr;
}

bool has_inheritance_children(const Branch& branch) {
    return get_rel_relkind(branch.table) == RELKIND_RELATION && list_length(tables_of(branch)) > 1;
}

// A query that reads nothing but the tables that it matches is refused instead.
const char* privilege_obstacle(const ViewQuery& view_query) {
    bool is_plain = view_query.lookups == NIL && view_query.steps == NIL &&
                    !view_query.summarizes && !view_query.reads_plain_views;
    for (const Branch* branch : each<Branch>(view_query.branches))
        is_plain &= !has_inheritance_children(*branch);
    for (const Branch* source : each<Branch>(is_plain ? NIL : view_query.sources)) {
        for (const AclMode mode : {ACL_SELECT, ACL_TRIGGER}) {
            if (pg_class_aclcheck(source->table, GetUserId(), mode) != ACLCHECK_OK)
                return psprintf("Its owner lacks the SELECT or TRIGGER privilege on table \"%s\".",
                                get_rel_name(source->table));
        }
    }
    return nullptr;
}

// Why the triggers of a new view would not see every change to the table, or null.
const char* capture_obstacle(const Branch& branch) {
    if (branch.table < FirstNormalObjectId)
        return psprintf("It reads system table \"%s\".", get_rel_name(branch.table));
    if (const char* why = distribution_obstacle(branch.table))
        return why;
    if (const char* why = hypertable_obstacle(branch))
        return why;
    List* tables = tables_of(branch);
    for (int i = 1; i < list_length(tables); i++) {
        const Oid child = list_nth_oid(tables, i);
        if (get_rel_relkind(child) == RELKIND_FOREIGN_TABLE)
            return psprintf("It reads foreign table \"%s\".", get_rel_name(child));
    }
    return nullptr;
}

void add_writer(Sources& sources, const RowVersion& version) {
    if (!version.is_frozen)
        sources.catalog_writers = lappend_oid(sources.catalog_writers, version.writer);
}

void add_version(Digest& digest, const RowVersion& version) {
    digest.add(version.writer);
    digest.add(ItemPointerGetBlockNumberNoCheck(&version.location));
    digest.add(ItemPointerGetOffsetNumberNoCheck(&version.location));
}

// A child keeps its trigger when it leaves its parent, and so when it comes back.
void add_parentage(Digest& digest, Oid table) {
    for_each_parent(table, [&](Oid parent, HeapTuple row) {
        add_version(digest, RowVersion::of(row));
        add_parentage(digest, parent);
    });
}

class Inspection {
  public:
    Inspection(const Matview& view, const ViewQuery& view_query, bool for_refresh)
        : view_(view), view_query_(view_query), for_refresh_(for_refresh), result_{&view_query} {
        result_.catalog_changes = SharedInvalidMessageCounter;
    }

    void add_branch(const Branch& branch, int number);
    void add_query(const ViewQuery& view_query);
    Sources finish();

  private:
    void add_leaf(Relation table, const Branch& branch, int number);
    const StoredTrigger* find_chunk_trigger(Oid chunk, int number);
    void add_compressed_part(Oid chunk, int number);
    void add_shared_log(const Membership& membership);
    void add_size(Relation table, double rows_in_each = 1);
    bool add_own_tables();
    bool add_crash_token();
    void distrust(const char* why) { result_.why_unreliable = why; }

    bool is_lookup(int number) const { return number >= list_length(view_query_.branches); }

    const Matview& view_;
    const ViewQuery& view_query_;
    bool for_refresh_;
    const Membership* membership_ = nullptr;  // of the branch in hand
    bool has_chunks_ = false;                 // likewise
    bool has_many_tables_ = false;            // likewise
    bool row_security_ = false;
    bool unlogged_ = false;
    Digest own_;   // for the view's version
    Digest leaf_;  // for one source's
    Sources result_;
};

void Inspection::add_leaf(Relation table, const Branch& branch, int number) {
    const Oid oid = RelationGetRelid(table);
    if (table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE)
        return;
    const bool is_chunk = has_chunks_ && oid != branch.table;
    const StoredTrigger* trigger = is_chunk
                                       ? find_chunk_trigger(oid, number)
                                       : find_capture_trigger(oid, view_.id, number, membership_);
    if (table->rd_rel->relkind != RELKIND_RELATION || trigger == nullptr) {
        distrust(psprintf("Changes to table \"%s\" are not being captured.",
                          RelationGetRelationName(table)));
        return;
    }
    leaf_.reset();
    leaf_.add(table->rd_rel->relfilenode);
    leaf_.add(trigger->oid);
    add_version(leaf_, trigger->version);
    if (oid != branch.table && !table->rd_rel->relispartition)
        add_parentage(leaf_, oid);
    if (is_chunk)
        add_compressed_part(oid, number);
    // A partition that is given other bounds is given another trigger.
    const Span* bounds =
        table->rd_rel->relispartition ? nullptr : bounds_of(table, view_query_, number);
    if (const KeyType& type = *view_query_.position; bounds != nullptr) {
        for (const Value bound : {bounds->range.low, bounds->range.high})
            leaf_.add(bound, type.type, type.by_value, type.length);
    }
    add_writer(result_, trigger->version);
    add_writer(result_, version_of(oid));
    unlogged_ |= !RelationIsPermanent(table);

    // TRUNCATE would reuse a new file, and a partition has no trigger for that. An unsealed chunk
    // can be written unseen too.
    const bool is_provisional =
        (oid != branch.table && has_new_storage(table)) || trigger->firing != TRIGGER_FIRES_ALWAYS;
    // A standby cannot read an unlogged table.
    const bool is_readable = RelationIsPermanent(table) || !RecoveryInProgress();
    result_.leaves =
        lappend(result_.leaves, make<Leaf>(Leaf{number, oid, is_provisional ? 0 : leaf_.hash() | 1,
                                                !is_provisional && !is_chunk && is_readable}));
    if (for_refresh_ && !is_lookup(number))
        add_size(table);
}

// Seals it if need be, unless that would mean waiting, or the snapshot is taken already.
const StoredTrigger* Inspection::find_chunk_trigger(Oid chunk, int number) {
    const auto find = [&](char firing) {
        return find_capture_trigger(chunk, view_.id, number, membership_, firing);
    };
    if (const StoredTrigger* sealed = find(TRIGGER_FIRES_ALWAYS))
        return sealed;
    const StoredTrigger* trigger = find(TRIGGER_FIRES_ON_ORIGIN);
    if (trigger == nullptr)
        return nullptr;
    result_.why_incomplete = psprintf(
        "Rows may have reached chunk \"%s\" without firing its trigger.", get_rel_name(chunk));
    if (!for_refresh_ || IsolationUsesXactSnapshot() ||
        !ConditionalLockRelationOid(chunk, ShareRowExclusiveLock))
        return trigger;
    seal_chunk_late(chunk, trigger->oid);
    if (membership_ != nullptr)
        warn_other_readers(view_, membership_->trigger->table, membership_->log.key());
    return find(TRIGGER_FIRES_ALWAYS);
}

// An older snapshot would see none of its rows.
void Inspection::add_compressed_part(Oid chunk, int number) {
    const Oid oid = compressed_part_of(chunk);
    if (!OidIsValid(oid))
        return;
    Relation table = table_open(oid, NoLock);
    leaf_.add(table->rd_rel->relfilenode);
    add_writer(result_, version_of(oid));
    if (for_refresh_ && !is_lookup(number))
        add_size(table, most_rows_in_batch);
    table_close(table, NoLock);
}

// A log is trimmed without regard to a view while that view's trigger does not name it.
void Inspection::add_shared_log(const Membership& membership) {
    const Oid log = membership.log.relation();
    const StoredTrigger* guard = find_side_guard(log);
    own_.add(membership.trigger->oid);
    add_version(own_, membership.trigger->version);
    add_writer(result_, membership.trigger->version);
    add_version(own_, version_of(log));
    add_version(own_, guard != nullptr ? guard->version : RowVersion{});
}

void Inspection::add_size(Relation table, double rows_in_each) {
    BlockNumber pages = table->rd_rel->relpages;
    double rows = table->rd_rel->reltuples;
    if (double all_visible = 0; rows <= 0 || !has_many_tables_)
        estimate_rel_size(table, nullptr, &pages, &rows, &all_visible);
    result_.rows += rows * rows_in_each;
    result_.pages += pages;
    if (OidIsValid(table->rd_rel->reltoastrelid))
        result_.toast_tables = lappend_oid(result_.toast_tables, table->rd_rel->reltoastrelid);
}

void Inspection::add_branch(const Branch& branch, int number) {
    LockRelationOid(branch.table, AccessShareLock);
    if (const char* why = distribution_obstacle(branch.table)) {
        result_.needs_whole_query = true;
        distrust(why);
        return;
    }
    if (const char* why = hypertable_obstacle(branch))
        distrust(why);
    has_chunks_ = is_hypertable(branch.table);
    if (has_chunks_ && for_refresh_)
        prepare_to_read_hypertables();
    membership_ = find_membership(view_, view_query_, number);
    if (membership_ != nullptr)
        add_shared_log(*membership_);
    List* tables = tables_of(branch);
    list_sort(tables, list_oid_cmp);
    result_.table_count += list_length(tables);
    has_many_tables_ = list_length(tables) > most_tables_measured;
    for (int i = 0; i < list_length(tables); i++) {
        Relation table = table_open(list_nth_oid(tables, i), NoLock);
        add_leaf(table, branch, number);
        table_close(table, NoLock);
    }
    row_security_ |= check_enable_rls(branch.table, InvalidOid, true) == RLS_ENABLED;
    if (is_lookup(number))
        return;
    digest_primary_key(branch.table, own_);
    result_.may_have_bounds |= may_have_bounds(branch);
    const bool in_key_order = for_refresh_ && has_whole_index(branch);
    result_.in_key_order &= in_key_order;
    result_.indexed &= in_key_order || (for_refresh_ && has_index(branch));
}

void Inspection::add_query(const ViewQuery& view_query) {
    own_.add(GetUserNameFromId(GetUserId(), false));
    if (const char* why = uniqueness_obstacle(view_query)) {
        result_.needs_whole_query = true;
        distrust(why);
    }
    // These decide what the segments record.
    result_.can_freeze = view_.options().freeze_after != nullptr || has_horizon(view_);
    own_.add(static_cast<uint64>(result_.can_freeze) << 1 |
             static_cast<uint64>(result_.may_have_bounds));
    if (const char* why = instability(as_node(view_query.query)))
        distrust(why);
    result_.why_unrepeatable = digest_hidden_inputs(as_node(view_query.query), own_);
    if (!row_security_)
        return;

    for (const Branch* branch : each<Branch>(view_query.branches)) {
        if (check_enable_rls(branch->table, InvalidOid, true) == RLS_ENABLED &&
            !has_leakproof_keys(view_query, *branch))
            result_.indexed = result_.in_key_order = false;
    }
    find_node(as_node(rewrite(copyObject(view_query.query))), [&](Node* node, int) {
        if (!IsA(node, RangeTblEntry))
            return false;
        Node* policy = as_node(castNode(RangeTblEntry, node)->securityQuals);
        own_.add(nodeToString(policy));
        if (instability(policy) || digest_hidden_inputs(policy, own_) ||
            find_node(policy, [](Node* n, int) { return IsA(n, SubLink); }))
            distrust("A row security policy depends on more than the row and the role.");
        return false;
    });
}

// False if the view's table is open to writes.
bool Inspection::add_own_tables() {
    own_.add(GetSystemIdentifier());
    add_version(own_, version_of_query(find_side_relation(view_, "definition")));
    add_version(own_, version_of(find_side_relation(view_, "log")));
    for (const char* name : {"log", "place", "state", "sources", "segments", "failures", "staging",
                             "pending", "progress", "matches", "grouped", "horizon"}) {
        const StoredTrigger* guard = find_side_guard(find_side_relation(view_, name));
        add_version(own_, guard != nullptr ? guard->version : RowVersion{});
    }

    Relation table = table_open(view_.table, AccessShareLock);
    own_.add(table->rd_rel->relfilenode);
    table_close(table, NoLock);
    const StoredTrigger* guard = find_guard(view_);
    if (guard != nullptr)
        add_version(own_, guard->version);
    return guard != nullptr;
}

// A crash empties an unlogged table and leaves its file's name. It empties this one too. False if
// it cannot be read.
bool Inspection::add_crash_token() {
    if (RecoveryInProgress())
        return false;
    PushActiveSnapshot(GetLatestSnapshot());
    Table tokens(extension_relation("_crash_token"));
    Value token;
    tokens.scan([&](TupleTableSlot* row) {
        token = column_of(row, 0);
        return false;
    });
    if (token.null && for_refresh_) {
        token = value_of(UInt64GetDatum(pg_prng_uint64(&pg_global_prng_state)));
        TupleTableSlot* row = tokens.new_row();
        set_column(row, 0, token);
        tokens.insert(row);
        CommandCounterIncrement();
    }
    own_.add(token.datum);
    tokens.close();
    PopActiveSnapshot();
    return true;
}

Sources Inspection::finish() {
    const bool is_known = add_own_tables() && (!unlogged_ || add_crash_token()) &&
                          result_.why_unreliable == nullptr && result_.why_unrepeatable == nullptr;
    result_.leaves =
        lcons(make<Leaf>(Leaf{-1, view_.table, is_known ? own_.hash() | 1 : 0}), result_.leaves);
    return result_;
}

}  // namespace

List* tables_of(const Branch& branch) {
    return branch.with_children ? find_all_inheritors(branch.table, AccessShareLock, nullptr)
                                : list_make1_oid(branch.table);
}

bool has_horizon(const Matview& view) {
    return !view.is_format_1 &&
           get_rel_relkind(find_side_relation(view, "horizon")) == RELKIND_RELATION &&
           has_rows(view, SideTable{"horizon", NIL});
}

bool Leaf::is_empty() const {
    return is_empty_without_pages && !has_pages(table);
}

const Span* Leaf::bounds(const ViewQuery& view_query) const {
    if (branch < 0)
        return nullptr;
    Relation relation = table_open(table, NoLock);
    const Span* span = bounds_of(relation, view_query, branch);
    table_close(relation, NoLock);
    return span;
}

bool Sources::are_reliable() const {
    for (const Leaf* leaf : each<Leaf>(leaves)) {
        if (leaf->version == 0)
            return false;
    }
    return true;
}

// ATTACH PARTITION does not wait for our locks, and it commits a moment before it announces that.
bool Sources::are_out_of_date(const Matview& view) const {
    AcceptInvalidationMessages();
    int tables = 0;
    for (const Branch* source : each<Branch>(view_query->sources))
        tables += source->with_children
                      ? list_length(find_all_inheritors(source->table, NoLock, nullptr))
                      : 1;
    if (tables == table_count && SharedInvalidMessageCounter == catalog_changes)
        return false;

    const Sources other = inspect_sources(view, *view_query, false);
    bool same = list_length(leaves) == list_length(other.leaves);
    for (int i = 0; same && i < list_length(leaves); i++)
        same = static_cast<Leaf*>(list_nth(leaves, i))->version ==
               static_cast<Leaf*>(list_nth(other.leaves, i))->version;
    return !same;
}

bool Sources::are_newer_than(Snapshot snapshot) const {
    for (int i = 0; i < list_length(catalog_writers); i++) {
        const TransactionId writer = list_nth_oid(catalog_writers, i);
        if (!TransactionIdIsCurrentTransactionId(writer) && XidInMVCCSnapshot(writer, snapshot))
            return true;
    }
    return false;
}

Sources inspect_sources(const Matview& view, const ViewQuery& view_query, bool for_refresh) {
    Inspection inspection(view, view_query, for_refresh);
    int number = 0;
    for (const Branch* branch : each<Branch>(view_query.sources))
        inspection.add_branch(*branch, number++);
    inspection.add_query(view_query);
    return inspection.finish();
}

// The rewriter locks what views and policies read. The planner would lock partitions too late.
Sources lock_sources(const Query* query) {
    Sources sources;
    find_node(as_node(rewrite(copyObject(query))), [&](Node* node, int) {
        const auto* entry = IsA(node, RangeTblEntry) ? castNode(RangeTblEntry, node) : nullptr;
        if (entry == nullptr || entry->rtekind != RTE_RELATION || entry->relkind == RELKIND_VIEW)
            return false;
        const List* tables = tables_of({entry->relid, entry->inh, NIL, nullptr});
        for (int i = 0; i < list_length(tables); i++)
            add_writer(sources, version_of(list_nth_oid(tables, i)));
        return false;
    });
    return sources;
}

const char* incremental_obstacle(const ViewQuery& view_query) {
    if (view_query.obstacle != nullptr)
        return view_query.obstacle;
    for (const Branch* branch : each<Branch>(view_query.sources)) {
        if (const char* obstacle = capture_obstacle(*branch))
            return obstacle;
    }
    for (const auto test : {uniqueness_obstacle, privilege_obstacle}) {
        if (const char* obstacle = test(view_query))
            return obstacle;
    }
    return instability(as_node(view_query.query));
}

}  // namespace rowmatch::views

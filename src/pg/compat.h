// Every difference between server versions. Code is written to the newest interface, and older
// servers are adapted to it here. Included by pg/server.h.
#pragma once

#if PG_VERSION_NUM < 150000 || PG_VERSION_NUM >= 190000
#error "rowmatch supports PostgreSQL 15 to 18"
#endif

static_assert(sizeof(Datum) == 8, "rowmatch needs a 64-bit server");

extern "C" {
#include "nodes/nodeFuncs.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif
}

// 16 gave the tree walkers' callbacks a prototype, and macros that cast to it.
#if PG_VERSION_NUM < 160000
#define ROWMATCH_WALKER(f) reinterpret_cast<bool (*)()>(reinterpret_cast<void (*)()>(f))
#define ROWMATCH_MUTATOR(f) reinterpret_cast<Node* (*)()>(reinterpret_cast<void (*)()>(f))
#define expression_tree_walker(n, w, c) expression_tree_walker(n, ROWMATCH_WALKER(w), c)
#define expression_tree_mutator(n, m, c) expression_tree_mutator(n, ROWMATCH_MUTATOR(m), c)
#define query_tree_walker(q, w, c, f) query_tree_walker(q, ROWMATCH_WALKER(w), c, f)
#define query_tree_mutator(q, m, c, f) query_tree_mutator(q, ROWMATCH_MUTATOR(m), c, f)
#define raw_expression_tree_walker(n, w, c) raw_expression_tree_walker(n, ROWMATCH_WALKER(w), c)
#define planstate_tree_walker(p, w, c) planstate_tree_walker(p, ROWMATCH_WALKER(w), c)
#endif

// The server's copyObject relies on C's typeof.
#undef copyObject
template <class T>
T* copyObject(const T* node) {
    return static_cast<T*>(copyObjectImpl(node));
}

// For lowering.
extern "C" {
#include "catalog/pg_proc_d.h"
#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "parser/analyze.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
}

// 16 moved permissions out of the range table, and dropped the text from JumbleQuery.
inline void take_range_table(Query* query, const ParseState* pstate) {
    query->rtable = pstate->p_rtable;
#if PG_VERSION_NUM >= 160000
    query->rteperminfos = pstate->p_rteperminfos;
#endif
}

inline JumbleState* jumble_query(Query* query, [[maybe_unused]] const char* text) {
#if PG_VERSION_NUM >= 160000
    return JumbleQuery(query);
#else
    return JumbleQuery(query, text);
#endif
}

// 16 merged the privilege checks for most kinds of object.
inline bool may_execute(Oid function, Oid role = GetUserId()) {
#if PG_VERSION_NUM >= 160000
    return object_aclcheck(ProcedureRelationId, function, role, ACL_EXECUTE) == ACLCHECK_OK;
#else
    return pg_proc_aclcheck(function, role, ACL_EXECUTE) == ACLCHECK_OK;
#endif
}

// 18 dropped execute_once, and has get_ordering_op_properties give a CompareType.
#if PG_VERSION_NUM >= 180000
using OrderingKind = CompareType;
inline void run_executor_to_end(QueryDesc* query) {
    ExecutorRun(query, ForwardScanDirection, 0);
}
#else
using OrderingKind = int16;
inline void run_executor_to_end(QueryDesc* query) {
    ExecutorRun(query, ForwardScanDirection, 0, true);
}
#endif

// 16 added JSON_ARRAYAGG and JSON_OBJECTAGG, which wrap an Aggref or a WindowFunc. These give where
// that call is, and the cast of its result, or null if `node` is something else or has none.
#if PG_VERSION_NUM >= 160000
inline Expr** json_aggregate_call(Node* node) {
    auto* json = reinterpret_cast<JsonConstructorExpr*>(node);
    const bool wraps = IsA(node, JsonConstructorExpr) &&
                       (json->type == JSCTOR_JSON_ARRAYAGG || json->type == JSCTOR_JSON_OBJECTAGG);
    return wraps ? &json->func : nullptr;
}

inline Node* json_aggregate_coercion(Node* node) {
    if (json_aggregate_call(node) == nullptr)
        return nullptr;
    return reinterpret_cast<Node*>(castNode(JsonConstructorExpr, node)->coercion);
}
#else
inline Expr** json_aggregate_call(Node* /*node*/) {
    return nullptr;
}

inline Node* json_aggregate_coercion(Node* /*node*/) {
    return nullptr;
}

// An argument that 16 added.
#define flatten_join_alias_vars(root, query, node) flatten_join_alias_vars(query, node)
#endif

// For the scan.
extern "C" {
#include "commands/explain.h"
#include "nodes/pathnodes.h"
#include "storage/fd.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#endif
}

// 18 counts the disabled nodes in a path, where earlier versions add to its cost.
inline void inherit_disabled_nodes([[maybe_unused]] Path* path,
                                   [[maybe_unused]] const Path* input) {
#if PG_VERSION_NUM >= 180000
    path->disabled_nodes = input->disabled_nodes;
#endif
}

// As so many calls of pgstat_count_heap_getnext. 16 renamed the fields.
#if PG_VERSION_NUM >= 160000
#define ROWMATCH_TUPLES_RETURNED counts.tuples_returned
#else
#define ROWMATCH_TUPLES_RETURNED t_counts.t_tuples_returned
#endif
#define pgstat_count_heap_tuples(relation, count)                         \
    do {                                                                  \
        if (pgstat_should_count_relation(relation))                       \
            (relation)->pgstat_info->ROWMATCH_TUPLES_RETURNED += (count); \
    } while (0)

// 16 added an argument, which only affects the cost.
extern "C" {
#include "optimizer/pathnode.h"
}
#if PG_VERSION_NUM < 160000
#define create_subqueryscan_path(r, e, s, trivial, k, o) create_subqueryscan_path(r, e, s, k, o)
#endif

// 16 made these take void pointers and sizes.
#if PG_VERSION_NUM < 160000
inline int FileRead(File file, void* buffer, size_t amount, off_t offset, uint32 event) {
    return FileRead(file, static_cast<char*>(buffer), static_cast<int>(amount), offset, event);
}

inline int FileWrite(File file, const void* buffer, size_t amount, off_t offset, uint32 event) {
    return FileWrite(file, static_cast<char*>(const_cast<void*>(buffer)), static_cast<int>(amount),
                     offset, event);
}
#endif

// For views.
extern "C" {
#include "access/genam.h"
#include "utils/rel.h"
}

// Whether this transaction made the relation's file. 16 renamed the field.
inline bool has_new_storage(Relation relation) {
#if PG_VERSION_NUM >= 160000
    const SubTransactionId replaced = relation->rd_newRelfilelocatorSubid;
#else
    const SubTransactionId replaced = relation->rd_newRelfilenodeSubid;
#endif
    return relation->rd_createSubid != InvalidSubTransactionId ||
           replaced != InvalidSubTransactionId;
}

#if PG_VERSION_NUM < 160000
// Arguments that later versions added.
#define EvalPlanQualInit(s, e, p, m, n, results) EvalPlanQualInit(s, e, p, m, n)
#define ExecInsertIndexTuples(r, s, e, u, n, c, a, summarizing) \
    ExecInsertIndexTuples(r, s, e, u, n, c, a)
#endif
#if PG_VERSION_NUM < 180000
#define RelationGetPrimaryKeyIndex(r, deferrable) RelationGetPrimaryKeyIndex(r)
#define index_beginscan(t, i, s, instrument, k, o) index_beginscan(t, i, s, k, o)
#endif

// 16 takes a key out of a window's PARTITION BY if the query equates it to a constant.
inline constexpr bool planner_drops_partition_keys = PG_VERSION_NUM >= 160000;

// 18 records a key's direction beside its operator.
inline void set_ascending(SortGroupClause* key, Oid less_than) {
    key->sortop = less_than;
#if PG_VERSION_NUM >= 180000
    key->reverse_sort = false;
#endif
}

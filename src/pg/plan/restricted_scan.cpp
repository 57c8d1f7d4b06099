// The planner has one RelOptInfo for a table, whose conditions every path for it enforces. A copy
// with more conditions can be given paths by the same functions, and a plan is made from whichever
// RelOptInfo its path names.
//
// These scans are run over and over. If an estimate is wrong, an index probe for each run costs
// little, where a sequential scan for each would be quadratic. So there is no path without an
// index.
#include "pg/plan/restricted_scan.h"

#include <utility>

#include "pg/pointer_list.h"

extern "C" {
#include "catalog/pg_class.h"
#include "optimizer/appendinfo.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "optimizer/tlist.h"
#include "parser/parsetree.h"
}

namespace rowmatch {
namespace {

// What the planner assumes of a table that has never been vacuumed, as an empty partition is not.
constexpr BlockNumber small_table_pages = 10;

RelOptInfo* copy_with_conditions(PlannerInfo* root, const RelOptInfo* table, PathTarget* target,
                                 List* conditions) {
    RelOptInfo* copy = palloc_copy(*table);
    copy->reltarget = target;
    copy->pathlist = copy->partial_pathlist = copy->ppilist = copy->joininfo = NIL;
    copy->consider_parallel = copy->has_eclass_joins = false;
    copy->rows = clamp_row_est(table->rows *
                               clauselist_selectivity(root, conditions, 0, JOIN_INNER, nullptr));

    // They rank as the query's own conditions do, after row security.
    copy->baserestrictinfo = list_copy(table->baserestrictinfo);
    for (Expr* condition : PointerList<Expr>(conditions)) {
        RestrictInfo* restriction = make_simple_restrictinfo(root, condition);
        restriction->security_level = root->qual_security_level;
        restriction->leakproof = !contain_leaked_vars(reinterpret_cast<Node*>(condition));
        copy->baserestrictinfo = lappend(copy->baserestrictinfo, restriction);
    }
    cost_qual_eval(&copy->baserestrictcost, copy->baserestrictinfo, root);

    copy->indexlist = NIL;
    for (const IndexOptInfo* index : PointerList<IndexOptInfo>(table->indexlist)) {
        IndexOptInfo* own = palloc_copy(*index);
        own->rel = copy;
        copy->indexlist = lappend(copy->indexlist, own);
    }
    return copy;
}

// An index path may be there only for its order, or for the query's own conditions.
bool fetches_few_rows(Path* path, const RelOptInfo* table) {
    Cost cost = 0;
    Selectivity fetched = 1;
    cost_bitmap_tree_node(
        IsA(path, BitmapHeapPath) ? castNode(BitmapHeapPath, path)->bitmapqual : path, &cost,
        &fetched);
    return fetched * table->tuples <= table->rows / 2;
}

void add_table_paths(PlannerInfo* root, const RelOptInfo* table, RelOptInfo* copy) {
    check_index_predicates(root, copy);
    create_index_paths(root, copy);
    for (Path* path : PointerList<Path>(std::exchange(copy->pathlist, NIL))) {
        if (fetches_few_rows(path, table))
            copy->pathlist = lappend(copy->pathlist, path);
    }
    if (IS_OTHER_REL(table) && table->pages <= small_table_pages)
        add_path(copy, create_seqscan_path(root, copy, nullptr, 0));
}

void add_append_path(PlannerInfo* root, RelOptInfo* copy, List* conditions) {
    List* paths = NIL;
    for (AppendRelInfo* mapping : PointerList<AppendRelInfo>(root->append_rel_list)) {
        RelOptInfo* child = root->simple_rel_array[mapping->child_relid];
        if (mapping->parent_relid != copy->relid || child == nullptr || IS_DUMMY_REL(child))
            continue;
        auto translate = [&](List* list) {
            return castNode(
                List, adjust_appendrel_attrs(root, reinterpret_cast<Node*>(list), 1, &mapping));
        };
        PathTarget* target = copy_pathtarget(copy->reltarget);
        target->exprs = translate(target->exprs);
        const RelOptInfo* restricted = restrict_scan(root, child, target, translate(conditions));
        if (restricted == nullptr)
            return;
        // Pruning would not know a stand-in for a partition that has partitions of its own.
        Path* path = restricted->cheapest_total_path;
        paths = IsA(path, AppendPath) ? list_concat(paths, castNode(AppendPath, path)->subpaths)
                                      : lappend(paths, path);
    }
    if (paths != NIL)
        add_path(copy,
                 &create_append_path(root, copy, paths, NIL, NIL, nullptr, 0, false, -1)->path);
}

}  // namespace

RelOptInfo* restrict_scan(PlannerInfo* root, const RelOptInfo* table, PathTarget* target,
                          List* conditions) {
    if (!IS_SIMPLE_REL(table) || table->rtekind != RTE_RELATION ||
        IS_DUMMY_REL(const_cast<RelOptInfo*>(table)))
        return nullptr;
    const RangeTblEntry* entry = planner_rt_fetch(table->relid, root);
    if (entry->relkind == RELKIND_FOREIGN_TABLE || entry->tablesample != nullptr ||
        contain_volatile_functions(reinterpret_cast<Node*>(table->baserestrictinfo)) ||
        contain_volatile_functions(reinterpret_cast<Node*>(target->exprs)))
        return nullptr;

    // Another extension's scan may read rows that are not in the table, as Citus and TimescaleDB
    // do.
    for (const Path* path : PointerList<Path>(table->pathlist)) {
        if (IsA(path, ProjectionPath))
            path = reinterpret_cast<const ProjectionPath*>(path)->subpath;
        if (IsA(path, CustomPath))
            return nullptr;
    }

    RelOptInfo* copy = copy_with_conditions(root, table, target, conditions);
    if (entry->inh)
        add_append_path(root, copy, conditions);
    else
        add_table_paths(root, table, copy);
    if (copy->pathlist == NIL)
        return nullptr;
    set_cheapest(copy);
    return copy;
}

}  // namespace rowmatch

#include "pg/plan/paths.h"

#include <algorithm>

#include "pg/plan/cost.h"
#include "pg/plan/lowered_window.h"
#include "pg/plan/parameterized.h"
#include "pg/plan/partitionwise.h"
#include "pg/plan/prefilter.h"
#include "pg/plan/scan_plan.h"
#include "pg/plan/subquery_scan.h"
#include "pg/scan/node.h"
#include "pg/settings.h"

extern "C" {
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/planner.h"
}

namespace rowmatch {
namespace {

create_upper_paths_hook_type previous_hook = nullptr;
set_rel_pathlist_hook_type previous_rel_hook = nullptr;

const CustomPathMethods path_methods = {"RowMatch", make_scan_plan, nullptr};

enum class Input : uint8_t { ordered, hashed, parallel };

struct Planning {
    PlannerInfo* root;
    RelOptInfo* input_rel;
    RelOptInfo* output_rel;
    LoweredWindow clause;
};

Path* make_path(const Planning& planning, Path* child, Input input) {
    const LoweredWindow& clause = planning.clause;
    CustomPath* custom = makeNode(CustomPath);
    custom->methods = &path_methods;
    custom->custom_paths = lappend(NIL, child);
    custom->custom_private =
        make_path_private(input != Input::ordered, clause.window, clause.markers);

    Path* path = &custom->path;
    path->pathtype = T_CustomScan;
    path->parent = planning.output_rel;
    path->pathtarget = clause.target;
    path->parallel_workers = child->parallel_workers;
    path->parallel_aware = input == Input::parallel;
    // Copies of a scan that share no memory could not agree to raise a skip NOTICE only once.
    path->parallel_safe = planning.output_rel->consider_parallel && child->parallel_safe &&
                          (path->parallel_aware || !clause.may_degrade);
    path->pathkeys = input == Input::ordered ? clause.partition_order : NIL;
    cost_scan(planning.root, clause, input != Input::ordered, child, path);
    return path;
}

void add_ordered_paths(const Planning& planning) {
    PlannerInfo* root = planning.root;
    RelOptInfo* rel = planning.output_rel;
    List* order = root->window_pathkeys;
    auto add = [&](void* child) {
        add_path(rel, make_path(planning, static_cast<Path*>(child), Input::ordered));
    };
    for (Path* child : PointerList<Path>(planning.input_rel->pathlist)) {
        int presorted = 0;
        if (pathkeys_count_contained_in(order, child->pathkeys, &presorted)) {
            add(child);
            continue;
        }
        if (child == planning.input_rel->cheapest_total_path)
            add(create_sort_path(root, rel, child, order, -1));
        if (presorted > 0 && enable_incremental_sort)
            add(create_incremental_sort_path(root, rel, child, order, presorted, -1));
    }
}

// A partial path lets the query above run in the workers too. The server adds the Gather there.
// A partition of a table gets none: the server would always prefer it to giving each process whole
// partitions, which needs no exchange of rows. Nor does a clause with no key at all, whose rows are
// best left in the order of its input.
void add_hashed_paths(const Planning& planning) {
    const RelOptInfo* input = planning.input_rel;
    const WindowClause* window = planning.clause.window;
    add_path(planning.output_rel, make_path(planning, input->cheapest_total_path, Input::hashed));
    if (planning.output_rel->consider_parallel && input->partial_pathlist != NIL &&
        (window->partitionClause != NIL || window->orderClause != NIL) &&
        !IS_OTHER_REL(planning.output_rel)) {
        auto* partial = static_cast<Path*>(linitial(input->partial_pathlist));
        add_partial_path(planning.output_rel, make_path(planning, partial, Input::parallel));
    }
}

bool can_hash(const WindowClause* window) {
    for (const SortGroupClause* key : PointerList<SortGroupClause>(window->partitionClause)) {
        if (!key->hashable)
            return false;
    }
    return true;
}

void add_scan_paths(const Planning& planning);

// Gives each process whole partitions. The server builds this path too, but costs it as if the
// leader took none, so with few workers it would never be chosen.
void add_parallel_append(PlannerInfo* root, RelOptInfo* rel, List* partitions) {
    const int leader = parallel_leader_participation ? 1 : 0;
    const int workers = std::min(list_length(partitions) - leader, max_parallel_workers_per_gather);
    if (!rel->consider_parallel || !enable_parallel_append || workers <= 0)
        return;
    List* paths = NIL;
    for (const RelOptInfo* partition : PointerList<RelOptInfo>(partitions)) {
        Path* path = get_cheapest_parallel_safe_total_inner(partition->pathlist);
        if (path == nullptr)
            return;
        paths = lappend(paths, path);
    }
    AppendPath* append =
        create_append_path(root, rel, paths, NIL, NIL, nullptr, workers + leader, true, -1);
    append->path.parallel_workers = workers;
    add_partial_path(rel, &append->path);
}

// Matches each partition of a table by itself, and appends the results.
void add_partitionwise_paths(const Planning& planning) {
    PlannerInfo* root = planning.root;
    List* outputs = NIL;
    for (RelOptInfo* input : PointerList<RelOptInfo>(live_partitions(planning.input_rel))) {
        Planning part{root, input, fetch_upper_rel(root, UPPERREL_WINDOW, input->relids),
                      translate_to_partition(root, planning.clause, input)};
        part.output_rel->reloptkind = RELOPT_OTHER_UPPER_REL;
        add_scan_paths(part);
        set_cheapest(part.output_rel);
        outputs = lappend(outputs, part.output_rel);
    }
    add_paths_to_append_rel(root, planning.output_rel, outputs);
    add_parallel_append(root, planning.output_rel, outputs);
}

void add_single_scan_paths(const Planning& planning) {
    RelOptInfo* rel = planning.output_rel;
    rel->reltarget = planning.clause.target;
    rel->consider_parallel = planning.input_rel->consider_parallel && planning.clause.parallel_safe;

    const InputStrategy strategy = input_strategy_setting();
    if (strategy != InputStrategy::ordered && can_hash(planning.clause.window))
        add_hashed_paths(planning);
    if (strategy != InputStrategy::hash || rel->pathlist == NIL)
        add_ordered_paths(planning);
}

void add_scan_paths(const Planning& planning) {
    add_single_scan_paths(planning);
    if (partitionwise_is_enabled() &&
        can_match_partitionwise(planning.clause.window, planning.input_rel))
        add_partitionwise_paths(planning);
}

// It finds the same matches in fewer rows. A view plans with partitionwise matching off, and must
// see every partition.
void add_prefiltered_path(const Planning& planning) {
    if (!prefilter_is_enabled() || !partitionwise_is_enabled() ||
        input_strategy_setting() == InputStrategy::ordered || !can_hash(planning.clause.window))
        return;
    if (Path* input = prefiltered_input(planning.root, planning.clause, planning.input_rel)) {
        Path* path = make_path(planning, input, Input::hashed);
        path->rows = static_cast<Path*>(linitial(planning.output_rel->pathlist))->rows;
        add_path(planning.output_rel, path);
    }
}

Path* make_restricted_path(PlannerInfo* root, const LoweredWindow& clause, RelOptInfo* input) {
    RelOptInfo* rel = makeNode(RelOptInfo);
    rel->reloptkind = RELOPT_UPPER_REL;
    add_single_scan_paths({root, input, rel, clause});
    set_cheapest(rel);
    return rel->cheapest_total_path;
}

void create_rel_paths(PlannerInfo* root, RelOptInfo* rel, Index index, RangeTblEntry* entry) {
    add_parameterized_paths(root, rel, make_restricted_path);
    if (previous_rel_hook != nullptr)
        previous_rel_hook(root, rel, index, entry);
}

void create_paths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input_rel,
                  RelOptInfo* output_rel, void* extra) {
    Planning planning{root, input_rel, output_rel, {}};
    if (stage == UPPERREL_WINDOW && recognize_lowered_window(root, &planning.clause)) {
        // A WindowAgg cannot run the markers, and nor can a foreign server.
        output_rel->pathlist = NIL;
        output_rel->partial_pathlist = NIL;
        output_rel->fdwroutine = nullptr;
        output_rel->serverid = InvalidOid;
        add_scan_paths(planning);
        add_prefiltered_path(planning);
    }
    if (previous_hook != nullptr)
        previous_hook(root, stage, input_rel, output_rel, extra);
}

}  // namespace

void install_planner_hook() {
    RegisterCustomScanMethods(scan_methods());
    previous_hook = create_upper_paths_hook;
    create_upper_paths_hook = create_paths;
    previous_rel_hook = set_rel_pathlist_hook;
    set_rel_pathlist_hook = create_rel_paths;
    install_subquery_scan_hook();
}

}  // namespace rowmatch

// The server pushes "key = 5" into a subquery, but never "key = other.x". So for each set of other
// relations that the key is joined to, this plans the clause again over "key = $1", and offers that
// as a path of the subquery which needs a row of those relations. The nested loop above then
// supplies $1, just as it supplies a LATERAL subquery's parameters.
//
// The join's conditions are still checked on the output. A partition is read whole or not at all,
// since they compare the key by the equality that PARTITION BY uses.
#include "pg/plan/parameterized.h"

#include "pg/plan/restricted_scan.h"
#include "pg/pointer_list.h"

extern "C" {
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/paramassign.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {
namespace {

// Starting a scan binds and compiles the clause, which takes as long as reading this many rows.
constexpr double rows_per_start = 500;

struct Subquery {
    PlannerInfo* root;  // of the query around it
    RelOptInfo* rel;
    LoweredWindow clause;
    RelOptInfo* table;
    List* parameters;  // of PlannerParamItem, for the path being made
};

// The partition key that an expression of the outer query is, if any.
const SortGroupClause* key_of(const Subquery& subquery, const void* expression) {
    const auto* var = static_cast<const Var*>(expression);
    if (IsA(var, RelabelType))
        return key_of(subquery, static_cast<const RelabelType*>(expression)->arg);
    if (!IsA(var, Var) || var->varno != static_cast<int>(subquery.rel->relid))
        return nullptr;
    const TargetEntry* target =
        get_tle_by_resno(subquery.rel->subroot->processed_tlist, var->varattno);
    for (const SortGroupClause* key :
         PointerList<SortGroupClause>(subquery.clause.window->partitionClause)) {
        if (target != nullptr && target->ressortgroupref == key->tleSortGroupRef)
            return key;
    }
    return nullptr;
}

bool is_key_member(PlannerInfo* /*root*/, RelOptInfo* /*rel*/, EquivalenceClass* /*equals*/,
                   EquivalenceMember* member, void* subquery) {
    return key_of(*static_cast<Subquery*>(subquery), member->em_expr) != nullptr;
}

bool has_placeholder(Node* node, void* context) {
    return node != nullptr &&
           (IsA(node, PlaceHolderVar) || expression_tree_walker(node, has_placeholder, context));
}

// Whether it is "key = something of other relations".
bool equates_key(const Subquery& subquery, const RestrictInfo* condition) {
    auto* node = reinterpret_cast<Node*>(condition->clause);
    if (!condition->can_join || contain_volatile_functions(node) || contain_subplans(node) ||
        has_placeholder(node, nullptr))
        return false;
    const OpExpr* test = castNode(OpExpr, node);
    for (const int side : {0, 1}) {
        const SortGroupClause* key = key_of(subquery, list_nth(test->args, side));
        if (key != nullptr && condition->mergeopfamilies != NIL &&
            equality_ops_are_compatible(test->opno, key->eqop) &&
            test->inputcollid == exprCollation(reinterpret_cast<Node*>(
                                     key_expression(subquery.table->reltarget, key))))
            return true;
    }
    return false;
}

// Gives a condition of the outer query in terms of the table's columns and of parameters.
Node* push_down(Node* node, Subquery* subquery) {
    if (node == nullptr || !IsA(node, Var))
        return expression_tree_mutator(node, push_down, subquery);
    if (const SortGroupClause* key = key_of(*subquery, node))
        return reinterpret_cast<Node*>(copyObject(key_expression(subquery->table->reltarget, key)));

    Param* parameter = generate_new_exec_param(subquery->root, exprType(node), exprTypmod(node),
                                               exprCollation(node));
    PlannerParamItem* item = makeNode(PlannerParamItem);
    item->item = copyObject(node);
    item->paramId = parameter->paramid;
    subquery->parameters = lappend(subquery->parameters, item);
    PlannerInfo* inside = subquery->rel->subroot;
    inside->outer_params = bms_add_member(inside->outer_params, parameter->paramid);
    return reinterpret_cast<Node*>(parameter);
}

void add_path_for(Subquery subquery, Relids outer, PathMaker make_path) {
    RelOptInfo* rel = subquery.rel;
    const ParamPathInfo* join = get_baserel_parampathinfo(subquery.root, rel, outer);
    List* conditions = NIL;
    for (const RestrictInfo* condition : PointerList<RestrictInfo>(join->ppi_clauses)) {
        if (equates_key(subquery, condition))
            conditions = lappend(conditions,
                                 push_down(reinterpret_cast<Node*>(condition->clause), &subquery));
    }
    RelOptInfo* input = conditions == NIL ? nullptr
                                          : restrict_scan(rel->subroot, subquery.table,
                                                          subquery.table->reltarget, conditions);
    if (input == nullptr)
        return;

    Path* matches = make_path(rel->subroot, subquery.clause, input);
    matches->parent->subplan_params = subquery.parameters;
    Path* path = &create_subqueryscan_path(subquery.root, rel, matches, false, NIL, outer)->path;
    path->rows = join->ppi_rows;
    path->startup_cost += rows_per_start * cpu_tuple_cost;
    path->total_cost += rows_per_start * cpu_tuple_cost;
    add_path(rel, path);
}

}  // namespace

// The server looks for them in the subquery's relation, after it has made the subquery's plan.
void request_parameters(PlannerInfo* root, const RelOptInfo* matches) {
    if (matches->subplan_params == NIL)
        return;
    const PlannerInfo* outside = root->parent_root;
    for (int i = 1; i < outside->simple_rel_array_size; i++) {
        if (RelOptInfo* rel = outside->simple_rel_array[i]; rel != nullptr && rel->subroot == root)
            rel->subplan_params = matches->subplan_params;
    }
}

void add_parameterized_paths(PlannerInfo* root, RelOptInfo* rel, PathMaker make_path) {
    if (rel->reloptkind != RELOPT_BASEREL || rel->subroot == nullptr ||
        rel->lateral_relids != nullptr || (rel->joininfo == NIL && !rel->has_eclass_joins) ||
        planner_rt_fetch(rel->relid, root)->security_barrier || IS_DUMMY_REL(rel))
        return;
    PlannerInfo* inside = rel->subroot;
    const Query* query = inside->parse;
    Subquery subquery{root, rel, {}, nullptr, NIL};
    int table = 0;
    if (!query->hasWindowFuncs || query->limitCount != nullptr || query->limitOffset != nullptr ||
        !bms_get_singleton_member(inside->all_baserels, &table) ||
        !recognize_lowered_window(inside, &subquery.clause) ||
        contain_volatile_functions(reinterpret_cast<Node*>(subquery.clause.target->exprs)))
        return;
    subquery.table = find_base_rel(inside, table);
    if (subquery.table->rtekind != RTE_RELATION || IS_DUMMY_REL(subquery.table))
        return;

    List* conditions = NIL;
    if (rel->has_eclass_joins) {
        conditions = generate_implied_equalities_for_column(root, rel, is_key_member, &subquery,
                                                            rel->lateral_referencers);
    }
    for (RestrictInfo* condition : PointerList<RestrictInfo>(rel->joininfo)) {
        if (join_clause_is_movable_to(condition, rel))
            conditions = lappend(conditions, condition);
    }
    for (const RestrictInfo* condition : PointerList<RestrictInfo>(conditions)) {
        Relids outer = bms_difference(condition->clause_relids, rel->relids);
        if (equates_key(subquery, condition) && !bms_is_empty(outer) &&
            find_param_path_info(rel, outer) == nullptr)
            add_path_for(subquery, outer, make_path);
    }
}

}  // namespace rowmatch

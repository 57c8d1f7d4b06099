// Every match of "refund other*? buy" has a refund. If those are rare and indexed, the input is
//
//   Append
//     Nested Loop
//       HashAggregate of user_id, over an index scan of kind = 'refund'
//       Index scan of user_id = $1
//     Index scan of user_id IS NULL
//
// A partition is read whole or not at all, so its matches are what they would have been. With
// several keys, one of them chooses the partitions. The path competes with the others on its cost.
#include "pg/plan/prefilter.h"

#include <string_view>

#include "core/match/requirements.h"
#include "core/syntax/spec_text.h"
#include "pg/boundary.h"
#include "pg/lower/nodes.h"
#include "pg/markers.h"
#include "pg/plan/remote.h"
#include "pg/plan/restricted_scan.h"
#include "pg/pointer_list.h"

extern "C" {
#include "access/transam.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/paramassign.h"
#include "optimizer/pathnode.h"
#include "optimizer/tlist.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"
}

namespace rowmatch {
namespace {

// A List for each set of variables that every match needs, of their names.
List* required_variables(const FuncExpr* matched) {
    const char* text = read_spec_argument(matched).spec;
    return call_engine([&] {
        const PatternSpec spec = parse_spec(text);
        List* sets = NIL;
        if (spec.rows_per_match == RowsPerMatch::all_with_unmatched)
            return sets;
        for (const VariableSet& set : required_sets(spec.pattern)) {
            call_server([&] {
                List* names = NIL;
                for (size_t i = 0; i < spec.variables.size(); i++) {
                    if (set[i])
                        names = lappend(names, pstrdup(spec.variables[i].c_str()));
                }
                sets = lappend(sets, names);
            });
        }
        return sets;
    });
}

struct RowCondition {
    std::string_view variable;
    bool reads_more = false;  // than the tested row
};

bool is_zero(const Node* offset) {
    const auto* constant = reinterpret_cast<const Const*>(offset);
    return IsA(offset, Const) && !constant->constisnull && DatumGetInt64(constant->constvalue) == 0;
}

Node* without_navigations(Node* node, RowCondition* condition) {
    if (marker_of(node) == Marker::none)
        return expression_tree_mutator(node, without_navigations, condition);
    if (marker_of(node) == Marker::navigate) {
        const PointerList<Node> arguments(castNode(FuncExpr, node)->args);
        const std::string_view variable = marker_text(arguments[1]);
        if (std::string_view(marker_text(arguments[0])) == "last" &&
            (variable.empty() || variable == condition->variable) && is_zero(arguments[2]) &&
            is_zero(arguments[3]))
            return without_navigations(arguments[4], condition);
    }
    condition->reads_more = true;
    return node;
}

// An expression that an index holds for every row has been computed for every row.
bool is_safe_operand(Node* node, const RelOptInfo* table) {
    if (IsA(node, RelabelType))
        node = reinterpret_cast<Node*>(castNode(RelabelType, node)->arg);
    for (const IndexOptInfo* index : PointerList<IndexOptInfo>(table->indexlist)) {
        if (index->indpred == NIL && list_member(index->indexprs, node))
            return true;
    }
    return IsA(node, Var) || IsA(node, Const) || IsA(node, Param);
}

bool is_safe_operator(Oid op) {
    switch (op < FirstGenbkiObjectId ? get_oprrest(op) : InvalidOid) {
        case F_EQSEL:
        case F_SCALARLTSEL:
        case F_SCALARLESEL:
        case F_SCALARGTSEL:
        case F_SCALARGESEL:
            return true;
        default:
            return get_opcode(op) == F_JSONB_CONTAINS;
    }
}

// The condition will meet rows that the pattern never tests, so it must not raise an error.
bool cannot_fail(Node* node, const RelOptInfo* table) {
    if (!contain_leaked_vars(node))
        return !contain_volatile_functions(node) && !contain_subplans(node);
    if (!IsA(node, OpExpr) || list_length(castNode(OpExpr, node)->args) != 2)
        return false;
    const OpExpr* test = castNode(OpExpr, node);
    return is_safe_operator(test->opno) &&
           is_safe_operand(static_cast<Node*>(linitial(test->args)), table) &&
           is_safe_operand(static_cast<Node*>(lsecond(test->args)), table);
}

// The conjuncts of a variable's DEFINE that can be tested on the table.
List* row_conditions(const FuncExpr* matched, const char* variable, const RelOptInfo* table) {
    Node* definition = condition_in(static_cast<Node*>(lsecond(matched->args)), variable);
    List* conditions = NIL;
    for (Node* part : PointerList<Node>(make_ands_implicit(as_expr(definition)))) {
        RowCondition condition{variable};
        part = without_navigations(part, &condition);
        if (!condition.reads_more && contain_var_clause(part) && cannot_fail(part, table))
            conditions = lappend(conditions, part);
    }
    return conditions;
}

// What a row must pass to be any of the variables. Empty if nothing is known.
List* conditions_of_any(const FuncExpr* matched, List* variables, const RelOptInfo* table) {
    List* branches = NIL;
    for (const char* variable : PointerList<char>(variables)) {
        List* conditions = row_conditions(matched, variable, table);
        if (conditions == NIL || list_length(variables) == 1)
            return conditions;
        branches = lappend(branches, make_ands_explicit(conditions));
    }
    // Paths expect nested ORs to be flat.
    return make_ands_implicit(reinterpret_cast<Expr*>(
        eval_const_expressions(nullptr, reinterpret_cast<Node*>(make_orclause(branches)))));
}

class Prefilter {
  public:
    Prefilter(PlannerInfo* root, const RelOptInfo* input, SortGroupClause* key)
        : root_(root),
          input_(input),
          above_(fetch_upper_rel(root, UPPERREL_WINDOW, nullptr)),
          key_(key),
          expression_(key_expression(input->reltarget, key)) {}

    Path* make_path(List* conditions) const {
        Path* keys = distinct_keys(conditions);
        Path* loop = keys != nullptr ? rows_of_each(keys) : nullptr;
        Path* nulls = loop != nullptr ? rows_of_null() : nullptr;
        if (nulls == nullptr)
            return nullptr;
        AppendPath* append = create_append_path(root_, above_, lappend(lappend(NIL, loop), nulls),
                                                NIL, NIL, nullptr, 0, false, -1);
        append->path.pathtarget = input_->reltarget;
        return &append->path;
    }

  private:
    Path* scan(PathTarget* target, List* conditions) const {
        const RelOptInfo* rel = restrict_scan(root_, input_, target, conditions);
        return rel != nullptr ? rel->cheapest_total_path : nullptr;
    }

    PathTarget* make_target(void* expression, Index reference) const {
        PathTarget* target = create_empty_pathtarget();
        add_column_to_pathtarget(target, static_cast<Expr*>(expression), reference);
        return set_pathtarget_cost_width(root_, target);
    }

    Path* distinct_keys(List* conditions) const {
        Path* rows = scan(make_target(expression_, key_->tleSortGroupRef), conditions);
        if (rows == nullptr)
            return nullptr;
        const double count =
            estimate_num_groups(root_, lappend(NIL, expression_), rows->rows, nullptr, nullptr);
        return &create_agg_path(root_, above_, rows, make_target(expression_, 0), AGG_HASHED,
                                AGGSPLIT_SIMPLE, lappend(NIL, key_), NIL, nullptr, count)
                    ->path;
    }

    // The planner cannot join a table to itself, so it is not told of the parameter, and
    // finish_prefilter connects it. COALESCE($1, key) stands for the key until then. It also keeps
    // the loop from taking its output's key from this side, where 1.0 may stand for 1.00.
    Path* rows_of_each(Path* keys) const {
        auto* key = reinterpret_cast<Node*>(expression_);
        Param* parameter =
            generate_new_exec_param(root_, exprType(key), exprTypmod(key), exprCollation(key));
        Expr* equal = make_opclause(key_->eqop, BOOLOID, false, expression_, &parameter->xpr,
                                    InvalidOid, exprCollation(key));
        set_opfuncid(castNode(OpExpr, equal));
        Path* rows = scan(input_->reltarget, lappend(NIL, equal));
        if (rows == nullptr)
            return nullptr;

        CoalesceExpr* marked = makeNode(CoalesceExpr);
        marked->coalescetype = exprType(key);
        marked->coalescecollid = exprCollation(key);
        marked->args = lappend(lappend(NIL, parameter), key);
        marked->location = -1;
        keys->pathtarget = make_target(marked, 0);

        JoinPath* loop = &makeNode(NestPath)->jpath;
        loop->path.pathtype = T_NestLoop;
        loop->path.parent = above_;
        loop->path.pathtarget = input_->reltarget;
        loop->path.rows = clamp_row_est(keys->rows * rows->rows);
        loop->path.startup_cost = keys->startup_cost + rows->startup_cost;
        loop->path.total_cost =
            keys->total_cost + keys->rows * rows->total_cost + loop->path.rows * cpu_tuple_cost;
        inherit_disabled_nodes(&loop->path, rows);
        loop->jointype = JOIN_INNER;
        loop->outerjoinpath = keys;
        loop->innerjoinpath = rows;
        return &loop->path;
    }

    Path* rows_of_null() const {
        return scan(input_->reltarget, lappend(NIL, make_null_test(as_node(expression_))));
    }

    PlannerInfo* root_;
    const RelOptInfo* input_;
    RelOptInfo* above_;  // has no relids, so the server takes no Var for one of the outer side's
    SortGroupClause* key_;
    Expr* expression_;
};

}  // namespace

Path* prefiltered_input(PlannerInfo* root, const LoweredWindow& clause, const RelOptInfo* input) {
    if (input->reloptkind != RELOPT_BASEREL || input->rtekind != RTE_RELATION ||
        (input->indexlist == NIL && !root->simple_rte_array[input->relid]->inh))
        return nullptr;
    const FuncExpr* matched = linitial_node(FuncExpr, clause.markers);
    Path* best = nullptr;
    for (List* variables : PointerList<List>(required_variables(matched))) {
        List* conditions = conditions_of_any(matched, variables, input);
        if (conditions == NIL)
            continue;
        const double rows =
            input->rows * clauselist_selectivity(root, conditions, 0, JOIN_INNER, nullptr);
        for (SortGroupClause* key : PointerList<SortGroupClause>(clause.window->partitionClause)) {
            List* expressions = lappend(NIL, key_expression(input->reltarget, key));
            if (rows >= estimate_num_groups(root, expressions, input->rows, nullptr, nullptr))
                continue;
            Path* path = Prefilter(root, input, key).make_path(conditions);
            if (path != nullptr && (best == nullptr || path->total_cost < best->total_cost))
                best = path;
        }
    }
    return best;
}

void finish_prefilter(const Path* path, Plan* plan) {
    if (!IsA(path, AppendPath) || !IS_UPPER_REL(path->parent))
        return;
    List* branches = reinterpret_cast<const AppendPath*>(path)->subpaths;
    if (branches == NIL || !IsA(linitial(branches), NestPath) ||
        linitial_node(NestPath, branches)->jpath.path.parent != path->parent)
        return;
    NestLoop* loop = linitial_node(NestLoop, castNode(Append, plan)->appendplans);
    CoalesceExpr* marked =
        castNode(CoalesceExpr, linitial_node(TargetEntry, outerPlan(loop)->targetlist)->expr);
    NestLoopParam* parameter = makeNode(NestLoopParam);
    parameter->paramno = linitial_node(Param, marked->args)->paramid;
    marked->args = list_delete_first(marked->args);
    parameter->paramval = reinterpret_cast<Var*>(copyObject(marked));  // setrefs makes it one
    loop->nestParams = lappend(NIL, parameter);
}

}  // namespace rowmatch

#include "pg/plan/scan_plan.h"

#include "pg/plan/lowered_window.h"
#include "pg/plan/parameterized.h"
#include "pg/plan/prefilter.h"
#include "pg/plan/remote.h"
#include "pg/scan/node.h"

extern "C" {
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
}

namespace rowmatch {
namespace {

enum PathField : uint8_t { path_hashed, path_window, path_markers };
enum PlanField : uint8_t { spec, strict, hashed, child_columns, partition_keys, order_keys };
enum ExpressionField : uint8_t { matched_arguments, measures };

List* resolve_keys(List* clauses, const PathTarget* input) {
    List* keys = NIL;
    for (const SortGroupClause* clause : PointerList<SortGroupClause>(clauses)) {
        SortGroupClause* key = copyObject(clause);
        key->tleSortGroupRef = key_place(input, clause) + 1;
        keys = lappend(keys, key);
    }
    return keys;
}

List* append_target(List* targets, void* expression) {
    const auto number = static_cast<AttrNumber>(list_length(targets) + 1);
    return lappend(targets,
                   makeTargetEntry(static_cast<Expr*>(expression), number, nullptr, false));
}

// The server replaces any expression that it finds in this list by a column reference. One that
// reads no column, such as a key that is just $1, is left out: it may recur where there is no row.
List* input_targets(const PathTarget* input) {
    List* targets = NIL;
    for (Node* column : PointerList<Node>(input->exprs)) {
        if (contain_var_clause(column) || contain_volatile_functions(column)) {
            targets = append_target(targets, copyObject(column));
        } else {
            targets = append_target(targets, makeNullConst(exprType(column), exprTypmod(column),
                                                           exprCollation(column)));
        }
    }
    return targets;
}

// Where each input column is in the child's output. A sequential scan is faster if it returns whole
// rows, so it is made to where it can.
List* locate_columns(PlannerInfo* root, const Path* path, Plan* child) {
    List* positions = NIL;
    List* attributes = NIL;
    bool plain = IsA(child, SeqScan);
    for (const TargetEntry* target : PointerList<TargetEntry>(child->targetlist)) {
        positions = lappend_int(positions, target->resno);
        const auto* var = reinterpret_cast<const Var*>(target->expr);
        plain = plain && IsA(var, Var) && var->varattno > 0 &&
                var->varno == static_cast<int>(reinterpret_cast<Scan*>(child)->scanrelid);
        if (plain)
            attributes = lappend_int(attributes, var->varattno);
    }
    if (!plain || path->param_info != nullptr)
        return positions;

    RelOptInfo* table = root->simple_rel_array[reinterpret_cast<Scan*>(child)->scanrelid];
    List* whole_row = build_physical_tlist(root, table);
    if (whole_row == NIL)
        return positions;
    child->targetlist = whole_row;
    return attributes;
}

}  // namespace

List* make_path_private(bool hashed, const WindowClause* window, List* markers) {
    return lappend(lappend(lappend(NIL, makeBoolean(hashed)), copyObject(window)), markers);
}

Plan* make_scan_plan(PlannerInfo* root, RelOptInfo* rel, CustomPath* path, List* targets,
                     List* /*clauses*/, List* children) {
    const auto* window = list_nth_node(WindowClause, path->custom_private, path_window);
    const PointerList<FuncExpr> markers(list_nth_node(List, path->custom_private, path_markers));
    const auto* input = static_cast<const Path*>(linitial(path->custom_paths));
    request_parameters(root, rel);
    finish_prefilter(input, static_cast<Plan*>(linitial(children)));

    CustomScan* scan = makeNode(CustomScan);
    scan->methods = scan_methods();
    scan->scan.plan.targetlist = targets;
    scan->custom_plans = children;
    scan->custom_scan_tlist = input_targets(input->pathtarget);

    List* values = NIL;
    for (FuncExpr* marker : markers) {
        scan->custom_scan_tlist = append_target(scan->custom_scan_tlist, copyObject(marker));
        if (marker != markers[0])
            values = lappend(values, linitial(marker->args));
    }
    scan->custom_exprs =
        copyObject(lappend(lappend(NIL, list_copy_tail(markers[0]->args, 1)), values));

    const SpecArgument argument = read_spec_argument(markers[0]);
    List* fields = lappend(lappend(NIL, makeString(argument.spec)), makeBoolean(argument.strict));
    fields = lappend(fields, list_nth(path->custom_private, path_hashed));
    fields = lappend(fields, locate_columns(root, input, static_cast<Plan*>(linitial(children))));
    fields = lappend(fields, resolve_keys(window->partitionClause, input->pathtarget));
    scan->custom_private = lappend(fields, resolve_keys(window->orderClause, input->pathtarget));
    return &scan->scan.plan;
}

ScanPlan read_scan_plan(const CustomScan* scan) {
    auto list_at = [](List* list, int index) { return static_cast<List*>(list_nth(list, index)); };
    List* fields = scan->custom_private;
    const PointerList<Node> arguments(list_at(scan->custom_exprs, matched_arguments));
    return {strVal(list_nth(fields, spec)),
            boolVal(list_nth(fields, strict)),
            boolVal(list_nth(fields, hashed)),
            list_at(fields, child_columns),
            PointerList<SortGroupClause>(list_at(fields, partition_keys)),
            PointerList<SortGroupClause>(list_at(fields, order_keys)),
            arguments[0],
            arguments[1],
            arguments.size() > 2 ? arguments[2] : nullptr,
            PointerList<Node>(list_at(scan->custom_exprs, measures))};
}

}  // namespace rowmatch

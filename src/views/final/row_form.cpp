#include "views/final/row_form.h"

#include "views/access/trees.h"

extern "C" {
#include "optimizer/tlist.h"
#include "rewrite/rewriteManip.h"
}

namespace rowmatch::views {
namespace {

Node* output_for(Var* column, replace_rte_variables_context* context) {
    const auto* query = static_cast<Query*>(context->callback_arg);
    Node* value = as_node(copyObject(get_tle_by_resno(query->targetList, column->varattno)->expr));
    IncrementVarSublevelsUp(value, static_cast<int>(column->varlevelsup), 0);
    return value;
}

// From the outputs of `query`, read as relation 1, to its input.
List* through_outputs(List* expressions, Query* query) {
    bool has_sublinks = false;
    return castNode(
        List, replace_rte_variables(as_node(expressions), 1, 0, output_for, query, &has_sublinks));
}

// Adds a form for each table under `query`, whose outputs `form` reads.
List* add_branches(List* branches, Query* query, BranchForm form) {
    check_stack_depth();
    if (query->setOperations != nullptr) {
        for (Query* operand : each<Query>(set_operands(query)))
            branches = add_branches(branches, operand, form);
        return branches;
    }
    // The inner conditions come first, since they may guard the outer ones.
    List* filter = make_ands_implicit(reinterpret_cast<Expr*>(copyObject(query->jointree->quals)));
    form = {through_outputs(form.values, query),
            list_concat(filter, through_outputs(form.conditions, query))};
    const int index = only_input(query);
    ChangeVarNodes(as_node(list_make2(form.values, form.conditions)), index, 1, 0);
    const RangeTblEntry* input = rt_fetch(index, query->rtable);
    return input->rtekind == RTE_SUBQUERY ? add_branches(branches, input->subquery, form)
                                          : lappend(branches, make<BranchForm>(form));
}

}  // namespace

RowForm RowForm::of_events(const EventLayout& layout) {
    Query* events = layout.events_of_sources();
    List* outputs = NIL;
    for (TargetEntry* output : each<TargetEntry>(events->targetList))
        outputs = lappend(outputs, makeVarFromTargetEntry(1, output));
    return {layout.event_columns(false), add_branches(NIL, events, {outputs, NIL})};
}

RowForm RowForm::of_log(const EventLayout& layout) {
    RowForm form{layout.log_columns(false), NIL};
    const int count = list_length(layout.view_query.branches);
    for (int branch = 0; branch < count; branch++) {
        List* values = list_make1(int4_const(branch));
        for (int other = 0; other < count; other++) {
            for (const Var* column : each<Var>(layout.source_columns(other))) {
                Var* own = copyObject(column);
                own->varno = 1;
                values = lappend(values, other == branch
                                             ? as_node(own)
                                             : as_node(makeNullConst(own->vartype, own->vartypmod,
                                                                     own->varcollid)));
            }
        }
        form.branches = lappend(form.branches, make<BranchForm>(BranchForm{values, NIL}));
    }
    return form;
}

bool RowForm::has_same_column(const RowForm& other, int column) const {
    bool same = column < width() && column < other.width();
    for (int i = 0; same && i < list_length(branches); i++)
        same = equal(list_nth(branch(i).values, column), list_nth(other.branch(i).values, column));
    return same;
}

bool RowForm::is_same(const RowForm& other) const {
    bool same = true;
    for (int i = 0; same && i < list_length(branches); i++)
        same = equal(branch(i).values, other.branch(i).values) &&
               equal(branch(i).conditions, other.branch(i).conditions);
    return same;
}

}  // namespace rowmatch::views

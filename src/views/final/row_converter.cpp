#include "views/final/row_converter.h"

#include "views/access/table.h"
#include "views/access/trees.h"
#include "views/query/executor.h"

extern "C" {
#include "parser/analyze.h"
#include "rewrite/rewriteManip.h"
#include "tcop/tcopprot.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

// -1 if it is not there.
int index_in(const List* values, const void* value) {
    for (int i = 0; i < list_length(values); i++) {
        if (equal(list_nth(values, i), value))
            return i;
    }
    return -1;
}

int index_of_column(const List* values, int number) {
    for (int i = 0; i < list_length(values); i++) {
        const auto* value = static_cast<Node*>(list_nth(values, i));
        if (IsA(value, Var) && reinterpret_cast<const Var*>(value)->varattno == number)
            return i;
    }
    return -1;
}

Var* column_like(int column, const Node* value) {
    return makeVar(1, static_cast<AttrNumber>(column + 1), exprType(value), exprTypmod(value),
                   exprCollation(value), 0);
}

}  // namespace

// Its buffer has the old rows, each followed by the columns that were fetched for it.
class RowConverter::OfBranch final : RowReceiver {
  public:
    OfBranch(const Branch& branch, const BranchForm& from, const BranchForm& to, List* columns)
        : branch_(branch), known_(from.values), width_(list_length(columns)) {
        List* values = castNode(List, from_buffer(as_node(to.values), this));
        Node* conditions =
            from_buffer(as_node(list_difference(to.conditions, from.conditions)), this);
        for (const Var* column : each<Var>(fetched_))
            columns = lappend(columns, makeColumnDef(name_of(column), column->vartype,
                                                     column->vartypmod, column->varcollid));
        rows_ = make<RowBuffer>(descriptor_of(columns));
        for (int i = list_length(known_); i < width_; i++) {
            const FormData_pg_attribute* carried = TupleDescAttr(rows_->descriptor(), i);
            values = lappend(values, makeVar(1, carried->attnum, carried->atttypid,
                                             carried->atttypmod, carried->attcollation, 0));
        }
        query_ = select_from_buffer(values, castNode(List, conditions));
        if (fetched_ != NIL)
            prepare_fetch();
    }

    const char* add(TupleTableSlot* old_row) {
        row_ = rows_->new_row();
        copy_columns(old_row, row_, width_);
        if (fetched_ != NIL && !fetch()) {
            return psprintf(fetch_plan_ == nullptr
                                ? "It holds rows of table \"%s\" without column \"%s\", and has no "
                                  "primary key by which to fetch that."
                                : "It holds a row that is no longer in table \"%s\", and so cannot "
                                  "fetch its column \"%s\".",
                            get_rel_name(branch_.table), name_of(linitial_node(Var, fetched_)));
        }
        rows_->receive(row_);
        return nullptr;
    }

    void finish(RowReceiver& receiver) {
        if (rows_->count() > 0)
            execute(plan_query(query_), receiver, {.buffer = rows_});
        rows_->close();
    }

  private:
    char* name_of(const Var* column) const {
        return get_attname(branch_.table, column->varattno, false);
    }

    static Node* from_buffer(Node* node, void* context);
    static Node* column_from_buffer(Var* column, replace_rte_variables_context* context);
    Query* select_from_buffer(List* values, List* conditions) const;
    void prepare_fetch();
    bool fetch();
    void receive(TupleTableSlot* source_row) override;

    const Branch& branch_;
    List* known_;          // the old form's values
    int width_;            // of an old row
    List* fetched_ = NIL;  // Vars of the table
    RowBuffer* rows_;
    Query* query_;

    List* key_ = NIL;  // where an old row has the columns of the primary key
    ParamListInfo key_values_ = nullptr;
    PlannedStmt* fetch_plan_ = nullptr;
    TupleTableSlot* row_ = nullptr;
    MemoryContext row_context_ = nullptr;
    int found_ = 0;
};

Node* RowConverter::OfBranch::from_buffer(Node* node, void* context) {
    if (node == nullptr)
        return nullptr;
    if (const int column = index_in(static_cast<OfBranch*>(context)->known_, node);
        column >= 0 && !IsA(node, Const))
        return as_node(column_like(column, node));
    if (!IsA(node, Var) && !IsA(node, SubLink))
        return expression_tree_mutator(node, from_buffer, context);
    bool has_sublinks = false;
    return replace_rte_variables(node, 1, 0, column_from_buffer, context, &has_sublinks);
}

Node* RowConverter::OfBranch::column_from_buffer(Var* column,
                                                 replace_rte_variables_context* context) {
    auto* self = static_cast<OfBranch*>(context->callback_arg);
    int index = index_of_column(self->known_, column->varattno);
    if (index < 0) {
        if (index_of_column(self->fetched_, column->varattno) < 0)
            self->fetched_ = lappend(self->fetched_, column);
        index = self->width_ + index_of_column(self->fetched_, column->varattno);
    }
    Var* result = column_like(index, as_node(column));
    result->varlevelsup = column->varlevelsup;
    return as_node(result);
}

Query* RowConverter::OfBranch::select_from_buffer(List* values, List* conditions) const {
    Query* query = select_from(buffer_entry(rows_->descriptor()));
    query->jointree->quals = as_node(make_ands_explicit(conditions));
    for (Node* value : each<Node>(values))
        append_output(query, value);
    query->hasSubLinks = checkExprHasSubLink(as_node(list_make2(values, conditions)));
    return query;
}

// Leaves no plan unless the old rows have the whole of the primary key.
void RowConverter::OfBranch::prepare_fetch() {
    const List* key = primary_key_columns(branch_.table);
    if (key == NIL)
        return;
    StringInfo sql = makeStringInfo();
    for (const Var* column : each<Var>(fetched_))
        appendStringInfo(sql, "%s %s", sql->len == 0 ? "SELECT" : ",",
                         quote_identifier(name_of(column)));
    appendStringInfo(sql, " FROM %s %s WHERE", branch_.with_children ? "" : "ONLY",
                     qualified_name(branch_.table));

    key_values_ = makeParamList(list_length(key));
    auto* types = make_array<Oid>(list_length(key));
    for (int i = 0; i < list_length(key); i++) {
        const int index = index_of_column(known_, list_nth_int(key, i));
        if (index < 0)
            return;
        key_ = lappend_int(key_, index);
        const auto* column = list_nth_node(Var, known_, index);
        types[i] = column->vartype;
        key_values_->params[i] = {0, true, PARAM_FLAG_CONST, types[i]};
        appendStringInfoString(sql, i == 0 ? " " : " AND ");
        generate_operator_clause(sql, quote_identifier(name_of(column)), types[i],
                                 lookup_type_cache(types[i], TYPECACHE_EQ_OPR)->eq_opr,
                                 psprintf("$%d", i + 1), types[i]);
    }
    fetch_plan_ =
        plan_query(parse_analyze_fixedparams(linitial_node(RawStmt, pg_parse_query(sql->data)),
                                             sql->data, types, list_length(key), nullptr));
}

bool RowConverter::OfBranch::fetch() {
    if (fetch_plan_ == nullptr)
        return false;
    for (int i = 0; i < list_length(key_); i++) {
        const Value value = column_of(row_, list_nth_int(key_, i));
        key_values_->params[i].value = value.datum;
        key_values_->params[i].isnull = value.null;
    }
    found_ = 0;
    row_context_ = CurrentMemoryContext;
    execute(fetch_plan_, *this, {.parameters = key_values_});
    return found_ == 1;  // a primary key does not span a table's inheritance children
}

void RowConverter::OfBranch::receive(TupleTableSlot* source_row) {
    found_++;
    in_context(row_context_, [&] {
        for (int i = 0; i < list_length(fetched_); i++) {
            const FormData_pg_attribute* form = TupleDescAttr(rows_->descriptor(), width_ + i);
            set_column(row_, width_ + i,
                       copy_value(column_of(source_row, i), form->attbyval, form->attlen));
        }
    });
}

RowConverter::RowConverter(const ViewQuery& view_query, const RowForm& from, const RowForm& to,
                           List* carried)
    : scratch_(new_context()) {
    for (int i = 0; i < list_length(to.branches); i++)
        branches_ =
            lappend(branches_, make<OfBranch>(view_query.branch(i), from.branch(i), to.branch(i),
                                              list_concat_copy(from.columns, carried)));
}

const char* RowConverter::add(TupleTableSlot* row, int branch) {
    MemoryContextReset(scratch_);
    const char* problem = nullptr;
    in_context(scratch_,
               [&] { problem = static_cast<OfBranch*>(list_nth(branches_, branch))->add(row); });
    return problem;
}

void RowConverter::finish(RowReceiver& receiver) {
    for (OfBranch* branch : each<OfBranch>(branches_))
        branch->finish(receiver);
}

}  // namespace rowmatch::views

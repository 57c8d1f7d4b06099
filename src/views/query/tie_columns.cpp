// Follows the column up from its table. Each query on the way may do nothing with it but pass it
// on, and the clause may only sort by it.
#include "views/query/tie_columns.h"

#include "views/access/trees.h"

extern "C" {
#include "parser/parse_oper.h"
}

namespace rowmatch::views {
namespace {

class Retyping {
  public:
    Retyping(Oid table, AttrNumber column, Oid type)
        : table_(table), column_(column), type_(type) {}

    bool apply(Query* definition) {
        const bool is_output = outputs_of(definition) != nullptr;
        find_node(as_node(definition), [&](Node* node, int) {
            is_possible_ &= !IsA(node, RangeTblEntry) || !is_table(castNode(RangeTblEntry, node)) ||
                            list_member_ptr(followed_, node);
            return false;
        });
        return is_possible_ && is_key_ && !is_output;
    }

  private:
    bool is_table(const RangeTblEntry* entry) const {
        return entry->rtekind == RTE_RELATION && entry->relid == table_;
    }

    // These return the numbers of the columns that have changed.
    Bitmapset* columns_of(RangeTblEntry* entry) {
        if (!is_table(entry))
            return entry->rtekind == RTE_SUBQUERY ? outputs_of(entry->subquery) : nullptr;
        followed_ = lappend(followed_, entry);
        return bms_make_singleton(column_);
    }
    Bitmapset* outputs_of(Query* query);
    Bitmapset* outputs_of_union(Query* query);

    void retype_key(Query* clause, const TargetEntry* value);

    Oid table_;
    AttrNumber column_;
    Oid type_;
    List* followed_ = NIL;  // the table's range table entries
    bool is_key_ = false;
    bool is_possible_ = true;
};

Bitmapset* Retyping::outputs_of(Query* query) {
    check_stack_depth();
    if (query->setOperations != nullptr)
        return outputs_of_union(query);
    const int input = only_input(query);
    const Bitmapset* changed = input != 0 ? columns_of(rt_fetch(input, query->rtable)) : nullptr;

    List* references = NIL;
    find_node(as_node(query), [&](Node* node, int depth) {
        auto* value = IsA(node, Var) ? castNode(Var, node) : nullptr;
        if (value != nullptr && static_cast<int>(value->varlevelsup) == depth &&
            value->varattno > 0 && bms_is_member(value->varattno, changed)) {
            value->vartype = type_;
            references = lappend(references, value);
        }
        return false;
    });

    Bitmapset* outputs = nullptr;
    for (const TargetEntry* output : each<TargetEntry>(query->targetList)) {
        if (!list_member_ptr(references, output->expr))
            continue;
        references = list_delete_ptr(references, output->expr);
        if (output->ressortgroupref != 0)
            retype_key(query, output);
        if (!output->resjunk)
            outputs = bms_add_member(outputs, output->resno);
    }
    is_possible_ &= references == NIL;
    return outputs;
}

// In the other branches the column is NULL.
Bitmapset* Retyping::outputs_of_union(Query* query) {
    Bitmapset* outputs = nullptr;
    for (Query* operand : each<Query>(set_operands(query)))
        outputs = bms_union(outputs, outputs_of(operand));
    for (int column = -1; (column = bms_next_member(outputs, column)) >= 0;) {
        const auto number = static_cast<AttrNumber>(column);
        for (const Query* operand : each<Query>(set_operands(query))) {
            Expr** value = &get_tle_by_resno(operand->targetList, number)->expr;
            if (IsA(*value, Const) && castNode(Const, *value)->constisnull)
                *value = reinterpret_cast<Expr*>(makeNullConst(type_, -1, InvalidOid));
            is_possible_ &= exprType(as_node(*value)) == type_;
        }
        castNode(Var, get_tle_by_resno(query->targetList, number)->expr)->vartype = type_;
        find_node(query->setOperations, [&](Node* node, int) {
            if (IsA(node, SetOperationStmt))
                lfirst_oid(list_nth_cell(castNode(SetOperationStmt, node)->colTypes, column - 1)) =
                    type_;
            return false;
        });
    }
    return outputs;
}

void Retyping::retype_key(Query* clause, const TargetEntry* value) {
    const List* order = clause_marker(clause) != nullptr ? window_of(clause)->orderClause : NIL;
    for (int i = 1; i < list_length(order); i++) {
        auto* key = list_nth_node(SortGroupClause, order, i);
        if (key->tleSortGroupRef != value->ressortgroupref)
            continue;
        bool is_descending = false;
        get_equality_op_for_ordering_op(key->sortop, &is_descending);
        get_sort_group_operators(type_, true, true, true, is_descending ? nullptr : &key->sortop,
                                 &key->eqop, is_descending ? &key->sortop : nullptr,
                                 &key->hashable);
        is_key_ = true;
        return;
    }
    is_possible_ = false;
}

}  // namespace

bool retype_tie_column(Query* definition, Oid table, AttrNumber column, Oid type) {
    return Retyping(table, column, type).apply(definition);
}

}  // namespace rowmatch::views

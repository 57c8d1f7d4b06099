#include "views/query/event_layout.h"

#include "views/access/trees.h"
#include "views/query/named_rows.h"

extern "C" {
#include "catalog/pg_operator.h"
#include "parser/parse_clause.h"
#include "parser/parse_oper.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

// Each reference that the query makes to its input.
template <class Visit>
void for_each_column(Query* query, bool with_filter, Visit visit) {
    List* expressions =
        list_make2(query->targetList, with_filter ? query->jointree->quals : nullptr);
    find_node(as_node(expressions), [&](Node* node, int depth) {
        if (IsA(node, Var) && static_cast<int>(castNode(Var, node)->varlevelsup) == depth)
            visit(castNode(Var, node));
        return false;
    });
}

int index_of(const List* values, const Var* column) {
    for (int i = 0; i < list_length(values); i++) {
        const auto* value = static_cast<Node*>(list_nth(values, i));
        if (IsA(value, Var) && reinterpret_cast<const Var*>(value)->varattno == column->varattno)
            return i;
    }
    return -1;
}

// In the input's order, which a dump keeps.
List* columns_read(Query* query, bool with_filter) {
    List* columns = NIL;
    for_each_column(query, with_filter, [&](Var* column) {
        if (column->varattno <= 0)
            ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("a view that emits final matches cannot read a system column or a "
                           "whole row"));
        if (index_of(columns, column) < 0) {
            columns = lappend(columns, copyObject(column));
            llast_node(Var, columns)->varlevelsup = 0;
        }
    });
    list_sort(columns, [](const ListCell* a, const ListCell* b) {
        return lfirst_node(Var, a)->varattno - lfirst_node(Var, b)->varattno;
    });
    return columns;
}

void prune_input(Query* query);

void prune_outputs(Query* query, const List* needed) {
    check_stack_depth();
    if (query->setOperations != nullptr) {
        for (Query* operand : each<Query>(set_operands(query)))
            prune_outputs(operand, needed);
        return;
    }
    for (TargetEntry* output : each<TargetEntry>(query->targetList)) {
        const Node* value = as_node(output->expr);
        if (index_of(needed, makeVarFromTargetEntry(1, output)) < 0)
            output->expr = reinterpret_cast<Expr*>(
                makeNullConst(exprType(value), exprTypmod(value), exprCollation(value)));
    }
    prune_input(query);
}

// Makes NULL whatever `query` does not use of the subqueries under it.
void prune_input(Query* query) {
    const RangeTblEntry* input = rt_fetch(only_input(query), query->rtable);
    if (input->rtekind != RTE_RELATION)
        prune_outputs(input->subquery, columns_read(query, true));
}

void check_stored(Oid table, const List* columns) {
    for (const Var* column : each<Var>(columns)) {
        const char generated = get_attgenerated(table, column->varattno);
        if (generated != '\0' && generated != ATTRIBUTE_GENERATED_STORED)
            ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("a view that emits final matches cannot read a virtual generated "
                           "column"));
    }
}

List* add_value_column(List* columns, const char* name, const Node* value, bool stored) {
    const Oid type = stored ? getBaseType(exprType(value)) : exprType(value);
    const Oid collation = type_is_collatable(type) ? exprCollation(value) : InvalidOid;
    return lappend(columns, makeColumnDef(name, type, stored ? -1 : exprTypmod(value), collation));
}

// Has `query` read NamedRows, in which `values` stand from `first_column` on.
void redirect(Query* query, TupleDesc descriptor, const List* values, int first_column) {
    for_each_column(query, true, [&](Var* column) {
        column->varattno = column->varattnosyn =
            static_cast<AttrNumber>(first_column + index_of(values, column) + 1);
    });
    lfirst(list_nth_cell(query->rtable, only_input(query) - 1)) = NamedRows::entry(descriptor);
}

Var* input_column(const Query* query, TupleDesc descriptor, int column) {
    const FormData_pg_attribute* form = TupleDescAttr(descriptor, column);
    return makeVar(only_input(query), form->attnum, form->atttypid, form->atttypmod,
                   form->attcollation, 0);
}

SortGroupClause* add_key(Query* clause, Var* value) {
    TargetEntry* entry = makeTargetEntry(
        reinterpret_cast<Expr*>(value),
        static_cast<AttrNumber>(list_length(clause->targetList) + 1), nullptr, true);
    clause->targetList = lappend(clause->targetList, entry);
    SortGroupClause* key = makeNode(SortGroupClause);
    key->tleSortGroupRef = assignSortGroupRef(entry, clause->targetList);
    get_sort_group_operators(value->vartype, true, true, false, &key->sortop, &key->eqop, nullptr,
                             &key->hashable);
    return key;
}

}  // namespace

EventLayout::EventLayout(const ViewQuery& analyzed) : view_query(analyzed), query_(analyzed.query) {
    Query* clause = find_clause(query_);
    const WindowClause* window = window_of(clause);
    List* keys = list_concat_copy(window->partitionClause, window->orderClause);
    order_.types = make_array<KeyType*>(list_length(keys));
    for (SortGroupClause* key : each<SortGroupClause>(keys)) {
        Node* value = key_expression(clause, key);
        const Oid less = lookup_type_cache(getBaseType(exprType(value)), TYPECACHE_LT_OPR)->lt_opr;
        order_.types[order_.count++] = make<KeyType>(exprType(value), exprCollation(value),
                                                     key->sortop != less, key->nulls_first);
        values_ = lappend(values_, value);
    }
    for (Var* column : each<Var>(columns_read(clause, false))) {
        if (index_of(values_, column) < 0)
            values_ = lappend(values_, column);
    }

    Query* events = events_of_sources();
    prune_input(events);
    for (Query* reader : each<Query>(branch_readers(events))) {
        List* columns = columns_read(reader, true);
        check_stored(rt_fetch(only_input(reader), reader->rtable)->relid, columns);
        sources_ = lappend(sources_, columns);
    }
}

BranchLayout EventLayout::branch(int number) const {
    BranchLayout layout{number, 1, static_cast<List*>(list_nth(sources_, number))};
    for (int i = 0; i < number; i++)
        layout.first_column += list_length(static_cast<List*>(list_nth(sources_, i)));
    return layout;
}

List* EventLayout::log_columns(bool stored) const {
    List* columns = add_column(NIL, "branch", INT4OID);
    for (const List* source : each<List>(sources_)) {
        for (const Node* column : each<Node>(source))
            columns = add_value_column(columns, psprintf("value_%d", list_length(columns)), column,
                                       stored);
    }
    return columns;
}

List* EventLayout::event_columns(bool stored) const {
    List* columns = NIL;
    for (const Node* value : each<Node>(values_))
        columns = add_value_column(columns, psprintf("value_%d", list_length(columns) + 1), value,
                                   stored);
    return columns;
}

TupleDesc EventLayout::numbered_descriptor() const {
    List* columns = event_columns(false);
    for (const char* name : {"partition_number", "row_number", "location"})
        columns = add_column(columns, name, INT8OID);
    return descriptor_of(columns);
}

Query* EventLayout::events_of_sources() const {
    Query* query = copyObject(find_clause(query_));
    query->targetList = NIL;
    for (Expr* value : each<Expr>(values_)) {
        const auto number = static_cast<AttrNumber>(list_length(query->targetList) + 1);
        query->targetList = lappend(
            query->targetList, makeTargetEntry(copyObject(value), number, pstrdup("value"), false));
    }
    query->windowClause = NIL;
    query->hasWindowFuncs = false;
    query->canSetTag = true;
    return query;
}

Query* EventLayout::events_of_log() const {
    Query* query = events_of_sources();
    TupleDesc descriptor = descriptor_of(log_columns(false));
    int number = 0;
    prune_input(query);
    for (Query* reader : each<Query>(branch_readers(query))) {
        const BranchLayout layout = branch(number++);
        redirect(reader, descriptor, layout.sources, layout.first_column);
        Const* wanted = int4_const(layout.branch);
        Expr* test = make_opclause(Int4EqualOperator, BOOLOID, false,
                                   reinterpret_cast<Expr*>(input_column(reader, descriptor, 0)),
                                   reinterpret_cast<Expr*>(wanted), InvalidOid, InvalidOid);
        reader->jointree->quals = make_and_qual(as_node(test), reader->jointree->quals);
    }
    return query;
}

Query* EventLayout::matches_of_events() const {
    Query* query = copyObject(query_);
    Query* clause = find_clause(query);
    TupleDesc descriptor = numbered_descriptor();
    clause->jointree->quals = nullptr;
    redirect(clause, descriptor, values_, 0);

    const auto key = [&](int column) {
        return add_key(clause, input_column(clause, descriptor, column));
    };
    SortGroupClause* partition = key(event_width() + partition_number);
    SortGroupClause* position = key(position_column());
    SortGroupClause* row = key(event_width() + row_number);
    window_of(clause)->partitionClause = list_make1(partition);
    window_of(clause)->orderClause = list_make2(position, row);
    return query;
}

}  // namespace rowmatch::views

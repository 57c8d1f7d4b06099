#include "views/query/event_layout.h"

#include "views/access/table.h"
#include "views/access/trees.h"
#include "views/query/executor.h"

extern "C" {
#include "catalog/pg_operator.h"
#include "optimizer/tlist.h"
#include "parser/parse_clause.h"
#include "parser/parse_oper.h"
#include "parser/parse_relation.h"
}

namespace rowmatch::views {
namespace {

// Each reference that the query makes to its input.
template <class Visit>
void for_each_column(Query* query, bool with_filter, Visit visit) {
    List* expressions =
        list_make2(query->targetList, with_filter ? query->jointree->quals : nullptr);
    for_each_var(as_node(expressions), visit);
}

int index_of(const List* values, const Var* column) {
    for (int i = 0; i < list_length(values); i++) {
        const auto* value = static_cast<Node*>(list_nth(values, i));
        if (IsA(value, Var) && reinterpret_cast<const Var*>(value)->varattno == column->varattno)
            return i;
    }
    return -1;
}

// In the input's order.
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
    const RangeTblEntry* input = input_of(query);
    if (input->rtekind != RTE_RELATION)
        prune_outputs(input->subquery, columns_read(query, true));
}

void check_stored(Oid table, const List* columns) {
    for (const Var* column : each<Var>(columns)) {
        if (is_virtual_column(table, column->varattno))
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

// Puts a subquery that gives `values` between `query` and its input. It takes the filter along if
// `with_filter`.
void insert_subquery(Query* query, const char* alias, List* values, List* names, bool with_filter) {
    Query* inner = copyObject(query);
    inner->targetList = inner->windowClause = NIL;
    inner->hasWindowFuncs = false;
    for (Expr* value : each<Expr>(values)) {
        const int index = list_length(inner->targetList);
        inner->targetList =
            lappend(inner->targetList,
                    makeTargetEntry(copyObject(value), static_cast<AttrNumber>(index + 1),
                                    static_cast<char*>(list_nth(names, index)), false));
    }
    (with_filter ? query : inner)->jointree->quals = nullptr;

    values = copyObject(values);  // they may be among the Vars that change
    for_each_column(query, true, [&](Var* column) {
        column->varattno = column->varattnosyn =
            static_cast<AttrNumber>(index_of(values, column) + 1);
    });
    lfirst(list_nth_cell(query->rtable, only_input(query) - 1)) = subquery_entry(inner, alias);
}

Query* subquery_of(const Query* query) {
    return input_of(query)->subquery;
}

List* window_keys(const Query* clause) {
    return list_concat_copy(window_of(clause)->partitionClause, window_of(clause)->orderClause);
}

// Returns its reference, for a SortGroupClause.
Index add_key_entry(Query* clause, Var* value) {
    TargetEntry* entry = makeTargetEntry(
        reinterpret_cast<Expr*>(value),
        static_cast<AttrNumber>(list_length(clause->targetList) + 1), nullptr, true);
    clause->targetList = lappend(clause->targetList, entry);
    return assignSortGroupRef(entry, clause->targetList);
}

void insert_events(Query* clause) {
    List* keys = window_keys(clause);
    List* values = get_sortgrouplist_exprs(keys, clause->targetList);
    for (Var* column : each<Var>(columns_read(clause, false))) {
        if (index_of(values, column) < 0)
            values = lappend(values, column);
    }
    List* names = NIL;
    while (list_length(names) < list_length(values))
        names = lappend(names, psprintf("value_%d", list_length(names) + 1));
    insert_subquery(clause, "events", values, names, true);

    while (llast_node(TargetEntry, clause->targetList)->resjunk)
        clause->targetList = list_delete_last(clause->targetList);
    for (TargetEntry* output : each<TargetEntry>(clause->targetList))
        output->ressortgroupref = 0;
    for (int i = 0; i < list_length(keys); i++) {
        auto* value = list_nth_node(TargetEntry, subquery_of(clause)->targetList, i);
        list_nth_node(SortGroupClause, keys, i)->tleSortGroupRef =
            add_key_entry(clause, makeVarFromTargetEntry(only_input(clause), value));
    }
}

void insert_source_columns(Query* reader) {
    const RangeTblEntry* table = input_of(reader);
    List* columns = columns_read(reader, true);
    check_stored(table->relid, columns);
    List* names = NIL;
    for (const Var* column : each<Var>(columns))
        names = lappend(names, get_attname(table->relid, column->varattno, false));
    insert_subquery(reader, table->eref->aliasname, columns, names, false);
}

bool is_column(Node* value) {
    return IsA(value, Var) && castNode(Var, value)->varattno > 0;
}

void read_buffer(Query* query, TupleDesc descriptor) {
    lfirst(list_nth_cell(query->rtable, only_input(query) - 1)) = buffer_entry(descriptor);
}

Var* input_column(const Query* query, TupleDesc descriptor, int column) {
    const FormData_pg_attribute* form = TupleDescAttr(descriptor, column);
    return makeVar(only_input(query), form->attnum, form->atttypid, form->atttypmod,
                   form->attcollation, 0);
}

SortGroupClause* add_key(Query* clause, Var* value) {
    add_key_entry(clause, value);
    return default_key(clause, llast_node(TargetEntry, clause->targetList));
}

}  // namespace

Query* with_event_layout(const ViewQuery& view_query) {
    Query* query = copyObject(view_query.query);
    Query* clause = find_clause(query);
    insert_events(clause);
    prune_input(subquery_of(clause));
    for (Query* reader : each<Query>(branch_readers(clause)))
        insert_source_columns(reader);

    // What was a WITH query needs an alias in order to be dumped.
    find_node(as_node(query), [](Node* node, int) {
        auto* entry = IsA(node, RangeTblEntry) ? castNode(RangeTblEntry, node) : nullptr;
        if (entry != nullptr && entry->rtekind == RTE_SUBQUERY && entry->alias == nullptr)
            entry->alias = copyObject(entry->eref);
        return false;
    });
    return query;
}

bool has_event_layout(const ViewQuery& view_query) {
    Query* clause = find_clause(view_query.query);
    const Query* events = subquery_of(clause);
    bool fits = view_query.ordered && events != nullptr && events->setOperations == nullptr &&
                clause->jointree->quals == nullptr;
    for_each_column(clause, false, [&](Var* column) { fits &= column->varattno > 0; });
    AttrNumber number = 0;
    for (SortGroupClause* key : each<SortGroupClause>(window_keys(clause))) {
        Node* value = key_expression(clause, key);
        fits &= IsA(value, Var) && castNode(Var, value)->varattno == ++number;
    }
    for (const Query* reader : each<Query>(branch_readers(clause))) {
        fits &= reader->jointree->quals == nullptr;
        for (const TargetEntry* output : each<TargetEntry>(reader->targetList))
            fits &= is_column(as_node(output->expr));
    }
    return fits;
}

EventLayout::EventLayout(const ViewQuery& analyzed) : view_query(analyzed) {
    Query* clause = find_clause(view_query.query);
    events_ = subquery_of(clause);
    readers_ = branch_readers(events_);
    for (SortGroupClause* key : each<SortGroupClause>(window_keys(clause)))
        order_ = order_.followed_by(make<KeyType>(key_expression(clause, key), *key));
}

List* EventLayout::source_columns(int branch) const {
    return get_tlist_exprs(list_nth_node(Query, readers_, branch)->targetList, true);
}

int EventLayout::first_log_column(int branch) const {
    int column = 1;
    for (int i = 0; i < branch; i++)
        column += list_length(list_nth_node(Query, readers_, i)->targetList);
    return column;
}

List* EventLayout::log_columns(bool stored) const {
    List* columns = add_column(NIL, "branch", INT4OID);
    for (int branch = 0; branch < list_length(readers_); branch++) {
        for (const Node* column : each<Node>(source_columns(branch)))
            columns = add_value_column(columns, psprintf("value_%d", list_length(columns)), column,
                                       stored);
    }
    return columns;
}

List* EventLayout::event_columns(bool stored) const {
    List* columns = NIL;
    for (const TargetEntry* value : each<TargetEntry>(events_->targetList))
        columns = add_value_column(columns, psprintf("value_%d", value->resno),
                                   as_node(value->expr), stored);
    return columns;
}

TupleDesc EventLayout::numbered_descriptor() const {
    List* columns = event_columns(false);
    for (const char* name : {"partition_number", "row_number", "location"})
        columns = add_column(columns, name, INT8OID);
    return descriptor_of(columns);
}

Query* EventLayout::events_of_sources() const {
    return copyObject(events_);
}

Query* EventLayout::events_of_log() const {
    Query* query = events_of_sources();
    TupleDesc descriptor = descriptor_of(log_columns(false));
    int branch = 0;
    for (Query* reader : each<Query>(branch_readers(query))) {
        read_buffer(reader, descriptor);
        int column = first_log_column(branch);
        for (TargetEntry* output : each<TargetEntry>(reader->targetList))
            output->expr = reinterpret_cast<Expr*>(input_column(reader, descriptor, column++));
        reader->jointree->quals = as_node(
            make_opclause(Int4EqualOperator, BOOLOID, false,
                          reinterpret_cast<Expr*>(input_column(reader, descriptor, 0)),
                          reinterpret_cast<Expr*>(int4_const(branch++)), InvalidOid, InvalidOid));
    }
    return query;
}

Query* EventLayout::matches_of_events() const {
    Query* query = copyObject(view_query.query);
    Query* clause = find_clause(query);
    TupleDesc descriptor = numbered_descriptor();
    read_buffer(clause, descriptor);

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

#include "views/query/lookups.h"

#include "views/query/joins.h"
#include "views/query/steps.h"

extern "C" {
#include "catalog/pg_inherits.h"
#include "optimizer/clauses.h"
}

namespace rowmatch::views {
namespace {

// Whether they can be computed from the stored columns of one row.
bool are_of_one_row(List* values) {
    return bms_membership(items_read(as_node(values))) != BMS_MULTIPLE &&
           !find_node(as_node(values), [](Node* node, int) {
               return IsA(node, SubLink) || IsA(node, Aggref) || IsA(node, GroupingFunc) ||
                      IsA(node, WindowFunc) ||
                      (IsA(node, Var) && castNode(Var, node)->varattno <= 0);
           });
}

// With plain Vars, which no outer join has marked.
Node* as_relation_1(Node* node, void* context) {
    if (node == nullptr || !IsA(node, Var))
        return expression_tree_mutator(node, as_relation_1, context);
    const auto* var = castNode(Var, node);
    return as_node(makeVar(1, var->varattno, var->vartype, var->vartypmod, var->varcollid, 0));
}

bool is_filter_and_projection(const Query* query) {
    return query->setOperations == nullptr && only_input(query) != 0 && !has_joins(query) &&
           !is_grouped(query) && !query->hasWindowFuncs && !query->hasTargetSRFs &&
           query->distinctClause == NIL && query->limitCount == nullptr &&
           query->limitOffset == nullptr && query->cteList == NIL;
}

// An expression over a joined item, in terms of the table under it. Null if it cannot be logged.
Node* in_terms_of_table(const RangeTblEntry* item, Node* value) {
    List* values = list_make1(value);
    for (; item->rtekind == RTE_SUBQUERY && are_of_one_row(values); item = input_of(item->subquery))
        values = substitute_outputs(values, item->subquery);
    bool is_stored = are_of_one_row(values);
    for_each_var(is_stored ? as_node(values) : nullptr, [&](const Var* column) {
        is_stored &= !is_virtual_column(item->relid, column->varattno);
    });
    return is_stored ? as_relation_1(static_cast<Node*>(linitial(values)), nullptr) : nullptr;
}

// 0 unless equal values of the key are equal values of a column.
AttrNumber column_fixed_by(Node* key, const OpExpr& equality) {
    while (IsA(key, RelabelType))
        key = as_node(castNode(RelabelType, key)->arg);
    if (!IsA(key, Var))
        return 0;
    const Oid collation = equality.inputcollid;
    const bool is_as_strict = !OidIsValid(collation) || collation == exprCollation(key) ||
                              get_collation_isdeterministic(collation);
    return is_as_strict ? castNode(Var, key)->varattno : AttrNumber{0};
}

bool has_unique_key(Oid oid, const Bitmapset* columns) {
    bool found = false;
    Relation table = table_open(oid, AccessShareLock);
    const List* indexes = RelationGetIndexList(table);
    for (int i = 0; !found && i < list_length(indexes); i++) {
        Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
        const FormData_pg_index& form = *index->rd_index;
        found = form.indisunique && form.indisvalid && RelationGetIndexPredicate(index) == NIL;
        for (int key = 0; key < form.indnkeyatts; key++)
            found &= bms_is_member(form.indkey.values[key], columns);
        index_close(index, AccessShareLock);
    }
    table_close(table, NoLock);
    return found;
}

}  // namespace

const char* table_obstacle(const RangeTblEntry* entry) {
    if (entry->relkind != RELKIND_RELATION && entry->relkind != RELKIND_PARTITIONED_TABLE)
        return psprintf("It reads \"%s\", which is not an ordinary table.",
                        get_rel_name(entry->relid));
    return entry->tablesample != nullptr ? "It has TABLESAMPLE." : nullptr;
}

const char* uniqueness_obstacle(const ViewQuery& view_query) {
    for (const Lookup* lookup : each<Lookup>(view_query.lookups)) {
        const Branch& source = view_query.branch(lookup->source);
        if (!lookup->is_joined)
            continue;
        // An index does not span inheritance children.
        const bool has_children = source.with_children &&
                                  get_rel_relkind(source.table) == RELKIND_RELATION &&
                                  find_inheritance_children(source.table, NoLock) != NIL;
        if (has_children || !has_unique_key(source.table, lookup->fixed_columns))
            return psprintf("It has a join that is not to a unique key of table \"%s\".",
                            get_rel_name(source.table));
    }
    return nullptr;
}

const char* LookupFinder::find_all() {
    view_query_.sources = list_copy(view_query_.branches);
    Query* clause = find_clause(view_query_.first_step);
    for (const Query* reader : each<Query>(branch_readers(clause)))
        entries_ = lappend(entries_, input_of(reader));

    const char* obstacle = find_in(clause, 0);
    for (const Step* step : each<Step>(view_query_.steps))
        obstacle = obstacle != nullptr ? obstacle : find_in(step->query, step_ + 1);
    return obstacle;
}

const char* LookupFinder::find_in(Query* top, int step) {
    step_ = step;
    const char* obstacle = read_level(top);
    return obstacle != nullptr ? obstacle : read_subqueries(top);
}

// From the bottom up, so that a lookup comes after whatever it joins.
const char* LookupFinder::read_level(Query* query) {
    check_stack_depth();
    List* inputs = NIL;
    if (query->setOperations != nullptr)
        inputs = set_operands(query);
    else if (only_input(query) != 0 && input_of(query)->rtekind == RTE_SUBQUERY)
        inputs = list_make1(input_of(query)->subquery);
    for (Query* input : each<Query>(inputs)) {
        if (const char* obstacle = read_level(input))
            return obstacle;
    }

    List* items = NIL;
    if (has_joins(query) && !list_joined_items(query, &items))
        return "It has an outer join that is not a left join to one table.";
    for (const JoinedItem* item : each<JoinedItem>(items)) {
        if (const char* obstacle = read_join(query, *item))
            return obstacle;
    }
    return nullptr;
}

const char* LookupFinder::read_join(Query* query, const JoinedItem& item) {
    const RangeTblEntry* joined = rt_fetch(item.index, query->rtable);
    if (joined->lateral && joined->rtekind == RTE_SUBQUERY)
        return "It has a LATERAL join.";
    const RangeTblEntry* table = joined;
    while (table->rtekind == RTE_SUBQUERY && is_filter_and_projection(table->subquery))
        table = input_of(table->subquery);
    if (table->rtekind != RTE_RELATION)
        return "It has a join to something other than a table.";
    if (const char* obstacle = table_obstacle(table))
        return obstacle;

    // Any of the equalities will do to find the joined rows; those that can be traced are used.
    Lookup lookup{list_length(entries_), step_};
    lookup.is_joined = true;
    List* keys = NIL;
    List* values = NIL;
    for (OpExpr* equality : each<OpExpr>(item.equalities)) {
        Node* key = in_terms_of_table(joined, get_leftop(equality));
        if (key == nullptr)
            continue;
        if (const AttrNumber column = column_fixed_by(key, *equality))
            lookup.fixed_columns = bms_add_member(lookup.fixed_columns, column);
        List* with_this = lappend(list_copy(values), get_rightop(equality));
        List* links = NIL;
        if (!contain_var_clause(get_rightop(equality)) || !trace(query, with_this, &links))
            continue;
        values = with_this;
        keys = lappend(keys, key);
        lookup.equalities = lappend(lookup.equalities, equality);
        lookup.links = links;
    }
    add(table, keys) = lookup;
    return nullptr;
}

const char* LookupFinder::read_subqueries(Query* top) {
    const char* obstacle = nullptr;
    find_node(as_node(top), [&](Node* node, int) {
        if (IsA(node, Query) && node != as_node(top) && clause_marker(castNode(Query, node)) &&
            relations_in(castNode(Query, node)) != NIL)
            obstacle = "It has more than one MATCH_RECOGNIZE clause.";
        const auto* entry = IsA(node, RangeTblEntry) ? castNode(RangeTblEntry, node) : nullptr;
        if (entry == nullptr || entry->rtekind != RTE_RELATION || list_member_ptr(entries_, entry))
            return obstacle != nullptr;
        obstacle = table_obstacle(entry);
        for (const Branch* branch : each<Branch>(view_query_.branches)) {
            if (branch->table == entry->relid)
                obstacle = "It has a subquery that reads the table whose rows are matched.";
        }
        add(entry, NIL);
        return obstacle != nullptr;
    });
    return obstacle;
}

// Adds a Link for each table that `values`, which read the query's FROM, can come from.
bool LookupFinder::trace(Query* query, List* values, List** links) const {
    check_stack_depth();
    if (has_joins(query))
        values = castNode(List, flatten_join_alias_vars(nullptr, query, as_node(values)));
    if (!are_of_one_row(values))
        return false;
    int index = only_input(query);
    bms_get_singleton_member(items_read(as_node(values)), &index);
    // Such a value can join where a left join has found no row to trace it to.
    if (index != only_input(query) && contain_nonstrict_functions(as_node(values)))
        return false;

    const RangeTblEntry* entry = rt_fetch(index, query->rtable);
    if (entry->rtekind == RTE_SUBQUERY && !is_step_input(entry->subquery))
        return trace_outputs(entry->subquery, values, links);

    int source = list_length(entries_) - 1;
    while (source != Link::step_input && list_nth(entries_, source) != entry)
        source--;
    *links = lappend(
        *links, make<Link>(Link{source, castNode(List, as_relation_1(as_node(values), nullptr))}));
    return true;
}

bool LookupFinder::trace_outputs(Query* subquery, List* values, List** links) const {
    check_stack_depth();
    if (subquery->setOperations == nullptr)
        return trace(subquery, substitute_outputs(values, subquery), links);
    for (Query* operand : each<Query>(set_operands(subquery))) {
        if (!trace_outputs(operand, values, links))
            return false;
    }
    return true;
}

Lookup& LookupFinder::add(const RangeTblEntry* table, List* keys) {
    auto* lookup = make<Lookup>(Lookup{list_length(entries_), step_});
    Node* position = as_node(makeNullConst(INT4OID, -1, InvalidOid));
    entries_ = lappend(entries_, const_cast<RangeTblEntry*>(table));
    view_query_.sources = lappend(view_query_.sources,
                                  make<Branch>(Branch{table->relid, table->inh, keys, position}));
    view_query_.lookups = lappend(view_query_.lookups, lookup);
    return *lookup;
}

}  // namespace rowmatch::views

#include "views/query/view_query.h"

#include "views/access/compat.h"
#include "views/access/trees.h"
#include "views/query/conversion.h"
#include "views/query/event_layout.h"
#include "views/query/frames.h"
#include "views/query/joins.h"
#include "views/query/lookups.h"
#include "views/query/steps.h"
#include "views/query/time_buckets.h"

extern "C" {
#include "optimizer/clauses.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "rewrite/rewriteManip.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

// What no level of the query may have.
const char* level_obstacle(const Query* query) {
    if (query->cteList != NIL)
        return "It has a recursive WITH query.";
    if (query->groupingSets != NIL)
        return "It has GROUPING SETS, ROLLUP or CUBE.";
    if (query->limitCount || query->limitOffset)
        return "It has LIMIT or OFFSET.";
    if (query->hasTargetSRFs)
        return "It has a set-returning function.";
    if (query->rowMarks != NIL)
        return "It has a locking clause.";
    if (query->setOperations == nullptr && only_input(query) == 0)
        return "It has a SELECT without FROM.";
    return nullptr;
}

// A table has no order, and nothing may hold rows back between the scan and the view.
void drop_order(Query* query) {
    if (query->sortClause == NIL || query->hasDistinctOn)
        return;
    query->sortClause = NIL;
    while (!is_grouped(query) && !query->hasWindowFuncs && query->targetList != NIL &&
           llast_node(TargetEntry, query->targetList)->resjunk)
        query->targetList = list_delete_last(query->targetList);
}

// Nor may a join stand there, as the planner would make of IN or EXISTS, though not under IS TRUE.
void keep_sublinks(Query* query) {
    if (!query->hasSubLinks || query->jointree->quals == nullptr)
        return;
    List* conditions = make_ands_implicit(reinterpret_cast<Expr*>(query->jointree->quals));
    ListCell* cell = nullptr;
    foreach (cell, conditions) {
        if (!checkExprHasSubLink(static_cast<Node*>(lfirst(cell))))
            continue;
        BooleanTest* test = makeNode(BooleanTest);
        test->arg = static_cast<Expr*>(lfirst(cell));
        test->booltesttype = IS_TRUE;
        test->location = -1;
        lfirst(cell) = test;
    }
    query->jointree->quals = as_node(make_ands_explicit(conditions));
}

bool reads_only_columns(List* keys) {
    return !find_node(as_node(keys), [](Node* node, int) {
        return IsA(node, SubLink) || (IsA(node, Var) && castNode(Var, node)->varattno <= 0);
    });
}

bool differs_within(Node* node, void* keys) {
    if (node == nullptr || list_member(static_cast<List*>(keys), node))
        return false;
    return IsA(node, Var) || IsA(node, Aggref) || IsA(node, GroupingFunc) ||
           IsA(node, WindowFunc) || expression_tree_walker(node, differs_within, keys);
}

// Whether the value is the same on all rows that agree in `keys`.
bool is_function_of(Node* value, List* keys) {
    return !differs_within(value, keys);
}

// The column, if the position is date_bin or date_trunc of one.
Node* bucketed_column(Node* position) {
    List* arguments = IsA(position, FuncExpr) ? castNode(FuncExpr, position)->args : NIL;
    auto* column = static_cast<Node*>(list_length(arguments) >= 2 ? lsecond(arguments) : nullptr);
    return column != nullptr && IsA(column, Var) && is_time_bucket(position, column) &&
                   list_length(pull_var_clause(position, 0)) == 1
               ? column
               : nullptr;
}

bool is_union_all(Node* operation) {
    return !find_node(operation, [](Node* node, int) {
        return IsA(node, SetOperationStmt) &&
               (castNode(SetOperationStmt, node)->op != SETOP_UNION ||
                !castNode(SetOperationStmt, node)->all);
    });
}

// The parser records the result types of a UNION but leaves the casts to the planner. This adds
// them to the operands, so that a key has one type in every branch.
bool cast_operands(Query* query) {
    const auto* operation = castNode(SetOperationStmt, query->setOperations);
    for (Query* operand : each<Query>(set_operands(query))) {
        for (TargetEntry* output : each<TargetEntry>(operand->targetList)) {
            if (output->resjunk)
                continue;
            const Oid type = list_nth_oid(operation->colTypes, output->resno - 1);
            if (exprType(as_node(output->expr)) == type)
                continue;
            if (operand->setOperations != nullptr)
                return false;
            Node* cast = coerce_to_common_type(nullptr, as_node(output->expr), type, "UNION");
            assign_expr_collations(nullptr, cast);
            output->expr = reinterpret_cast<Expr*>(cast);
        }
    }
    find_node(query->setOperations, [&](Node* node, int) {
        if (IsA(node, SetOperationStmt)) {
            auto* inner = castNode(SetOperationStmt, node);
            inner->colTypes = list_copy(operation->colTypes);
            inner->colTypmods = list_copy(operation->colTypmods);
            inner->colCollations = list_copy(operation->colCollations);
        }
        return false;
    });
    return true;
}

class QueryAnalyzer {
  public:
    explicit QueryAnalyzer(ViewQuery& view_query) : view_query_(view_query), lookups_(view_query) {}

    // Each returns the obstacle, or null.
    const char* read();

  private:
    const char* read_top(Query* query, bool is_under_grouping);
    const char* read_clause(Query* clause);
    const char* read_key(Query* clause, SortGroupClause* key, bool as_written, KeyType** type);
    const char* read_input(Query* query, List* keys);
    const char* read_subquery(Query* query, List* keys);
    const char* read_summary(Query* query, List* keys);
    const char* read_table(const RangeTblEntry* entry, List* keys);

    ViewQuery& view_query_;
    LookupFinder lookups_;
    bool is_under_union_ = false;
};

bool has_clause(Query* query) {
    return find_node(as_node(query), [](Node* node, int) {
        return IsA(node, Query) && clause_marker(castNode(Query, node)) != nullptr;
    });
}

const char* QueryAnalyzer::read() {
    if (const char* obstacle = read_top(view_query_.query, false))
        return obstacle;
    if (const char* obstacle = split_into_steps(view_query_))
        return obstacle;
    return lookups_.find_all();
}

const char* QueryAnalyzer::read_top(Query* query, bool is_under_grouping) {
    check_stack_depth();
    if (const char* obstacle = level_obstacle(query))
        return obstacle;
    if (query->setOperations != nullptr)
        return "It has a set operation that is not the input of MATCH_RECOGNIZE.";
    if (clause_marker(query) != nullptr)
        return read_clause(query);
    if (query->hasWindowFuncs)
        return "It has a window function.";
    const int groupings = is_under_grouping + is_grouped(query) + (query->distinctClause != NIL);
    if (groupings > 1)
        return "It has more than one GROUP BY, aggregate or DISTINCT above MATCH_RECOGNIZE.";

    inline_group_keys(query);
    drop_order(query);
    for (int index = 1; index <= list_length(query->rtable); index++) {
        const RangeTblEntry* input = rt_fetch(index, query->rtable);
        if (input->rtekind != RTE_SUBQUERY || !has_clause(input->subquery))
            continue;
        if (input->lateral && has_joins(query))
            return "It has a LATERAL join.";
        put_first(query, index);
        keep_sublinks(query);
        return read_top(input->subquery, groupings > 0);
    }
    return "It has no MATCH_RECOGNIZE clause of its own.";
}

const char* QueryAnalyzer::read_key(Query* clause, SortGroupClause* key, bool as_written,
                                    KeyType** type) {
    const Node* expression = key_expression(clause, key);
    const Oid base = getBaseType(exprType(expression));
    const TypeCacheEntry* entry = lookup_type_cache(base, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
    if (get_typtype(base) == TYPTYPE_PSEUDO || !OidIsValid(key->sortop) ||
        (key->sortop != entry->lt_opr && key->sortop != entry->gt_opr))
        return psprintf("It has a key of type %s that an index cannot hold in that order.",
                        format_type_be(base));

    if (!as_written) {
        set_ascending(key, entry->lt_opr);
        key->nulls_first = false;
    }
    *type = make<KeyType>(base, exprCollation(expression), key->sortop != entry->lt_opr,
                          key->nulls_first);
    return nullptr;
}

const char* QueryAnalyzer::read_clause(Query* clause) {
    const WindowClause* window = window_of(clause);
    const auto* spec = static_cast<Node*>(linitial(clause_marker(clause)->args));
    if (!IsA(spec, Const) || reinterpret_cast<const Const*>(spec)->constisnull)
        return "It calls a marker function directly.";
    view_query_.keyed_by_partition = converts_upserts(clause);
    view_query_.spec = TextDatumGetCString(reinterpret_cast<const Const*>(spec)->constvalue);

    const int count = list_length(window->partitionClause);
    if (count > INDEX_MAX_KEYS - 2)
        return "It has more PARTITION BY keys than an index can hold.";
    view_query_.partition = {count, make_array<KeyType*>(count)};

    List* keys = NIL;
    for (SortGroupClause* key : each<SortGroupClause>(window->partitionClause)) {
        if (const char* obstacle =
                read_key(clause, key, false, &view_query_.partition.types[list_length(keys)]))
            return obstacle;
        keys = lappend(keys, key_expression(clause, key));
    }

    view_query_.ordered = window->orderClause != NIL;
    if (view_query_.ordered) {
        auto* key = linitial_node(SortGroupClause, window->orderClause);
        if (const char* obstacle = read_key(clause, key, true, &view_query_.position))
            return obstacle;
        keys = lappend(keys, key_expression(clause, key));
    } else {
        view_query_.position = make<KeyType>(INT4OID, InvalidOid, false, true);
        keys = lappend(keys, makeNullConst(INT4OID, -1, InvalidOid));
    }
    return read_input(clause, keys);
}

// `keys` are the partition keys and the position, in terms of the query's input.
const char* QueryAnalyzer::read_input(Query* query, List* keys) {
    if (!reads_only_columns(keys))
        return "It has a key with a subquery, a system column or a whole row.";
    if (has_joins(query) && (keys = choose_input(query, keys)) == NIL)
        return "It has a join, and its PARTITION BY and ORDER BY read more than one side of it.";
    const RangeTblEntry* input = input_of(query);
    if (input->lateral && has_joins(query))
        return "It has a LATERAL join.";
    if (input->rtekind == RTE_SUBQUERY)
        return read_subquery(input->subquery, keys);
    if (input->rtekind == RTE_RELATION)
        return read_table(input, keys);
    return "Its input is not a table.";
}

const char* QueryAnalyzer::read_subquery(Query* query, List* keys) {
    check_stack_depth();
    if (const char* obstacle = level_obstacle(query))
        return obstacle;
    if (clause_marker(query) != nullptr)
        return "It has more than one MATCH_RECOGNIZE clause.";
    if (query->distinctClause != NIL)
        return "It has DISTINCT.";
    inline_group_keys(query);
    drop_order(query);
    if (is_grouped(query) || query->hasWindowFuncs)
        return read_summary(query, substitute_outputs(keys, query));
    if (query->setOperations == nullptr)
        return read_input(query, substitute_outputs(keys, query));

    if (!is_union_all(query->setOperations))
        return "It has a set operation other than UNION ALL.";
    if (!cast_operands(query))
        return "It has nested UNIONs whose column types differ.";
    is_under_union_ = true;
    for (Query* operand : each<Query>(set_operands(query))) {
        if (const char* obstacle = read_subquery(operand, keys))
            return obstacle;
    }
    return nullptr;
}

// A group or a window that lies within one partition can be computed from that partition's rows.
const char* QueryAnalyzer::read_summary(Query* query, List* keys) {
    auto* position = static_cast<Node*>(llast(keys));
    List* partition = list_delete_last(list_copy(keys));
    List* groups = get_sortgrouplist_exprs(query->groupClause, query->targetList);
    if (is_grouped(query) && (groups == NIL || !is_function_of(as_node(partition), groups)))
        return "It has an aggregate below MATCH_RECOGNIZE that is not grouped by the PARTITION BY "
               "keys.";
    for (const WindowClause* window : each<WindowClause>(query->windowClause)) {
        if (!is_function_of(as_node(partition),
                            get_sortgrouplist_exprs(window->partitionClause, query->targetList)))
            return "It has a window function below MATCH_RECOGNIZE that is not partitioned by the "
                   "PARTITION BY keys.";
    }

    // Rows are counted in the input of one level, so that must be the only summary of the only
    // input.
    const bool is_first = !std::exchange(view_query_.summarizes, true);
    view_query_.whole_partitions |= std::exchange(view_query_.frames, nullptr) != nullptr;
    if (is_first && !is_under_union_ && !is_grouped(query) && !contain_window_function(position))
        view_query_.frames = frames_of(query, partition, position, *view_query_.position);
    if (view_query_.frames == nullptr &&
        (query->hasWindowFuncs || !is_function_of(position, groups))) {
        view_query_.whole_partitions = true;
        position = as_node(makeNullConst(view_query_.position->type, -1, InvalidOid));
    }
    const int earlier = list_length(view_query_.branches);
    const char* obstacle = read_input(query, lappend(partition, position));
    for (int i = earlier; i < list_length(view_query_.branches); i++) {
        auto* branch = static_cast<Branch*>(list_nth(view_query_.branches, i));
        Node* column = bucketed_column(branch->position);
        if (column != nullptr && is_grouped(query) && !view_query_.position->descending)
            branch->bucket = std::exchange(branch->position, column);
    }
    return obstacle;
}

const char* QueryAnalyzer::read_table(const RangeTblEntry* entry, List* keys) {
    if (const char* obstacle = table_obstacle(entry))
        return obstacle;

    keys = copyObject(keys);
    const bool is_computed = find_node(as_node(keys), [&](Node* node, int) {
        if (!IsA(node, Var))
            return false;
        auto* column = castNode(Var, node);
        column->varno = column->varnosyn = 1;
        return is_virtual_column(entry->relid, column->varattno);
    });
    if (is_computed)
        return "It has a virtual generated column as a key.";

    auto* position = static_cast<Node*>(llast(keys));
    view_query_.branches =
        lappend(view_query_.branches,
                make<Branch>(Branch{entry->relid, entry->inh, list_delete_last(keys), position}));
    return nullptr;
}

// A final view reads its lookups as they are at the time, and need not hear of their changes.
ViewQuery& in_one_step(ViewQuery& view_query) {
    view_query.sources = view_query.branches;
    view_query.lookups = view_query.steps = NIL;
    view_query.first_step = view_query.query;
    return view_query;
}

}  // namespace

ViewQuery* analyze_view_query(const Query* query) {
    ViewQuery* view_query = make<ViewQuery>();
    view_query->stored = query;
    view_query->query = copyObject(query);
    inline_with_queries(view_query->query);
    view_query->obstacle = QueryAnalyzer(*view_query).read();
    return view_query;
}

ViewQuery& query_of(const Matview& view) {
    ViewQuery* result = analyze_view_query(stored_definition(view));
    const Kind kind = view.options().kind;
    if (kind != Kind::recomputed && result->obstacle != nullptr)
        raise_damaged(view, Damage::to_definition,
                      psprintf("Its query has been altered. %s", result->obstacle));
    if (kind != Kind::final)
        return *result;
    if (view.is_format_1)
        result = analyze_view_query(with_event_layout(*result));
    if (!has_event_layout(*result))
        raise_damaged(view, Damage::to_definition, "Its query has been altered.");
    return in_one_step(*result);
}

ViewQuery& for_final_view(ViewQuery& view_query) {
    const auto refused = [&](const char* obstacle) -> ViewQuery& {
        view_query.obstacle = obstacle;
        return view_query;
    };
    if (view_query.obstacle != nullptr)
        return view_query;
    if (view_query.summarizes)
        return refused("It has GROUP BY or a window function below MATCH_RECOGNIZE.");
    if (view_query.steps != NIL &&
        static_cast<Step*>(llast(view_query.steps))->kind == Step::Kind::group)
        return refused("It has an aggregate, GROUP BY or DISTINCT above MATCH_RECOGNIZE.");
    if (const char* obstacle = uniqueness_obstacle(view_query))
        return refused(obstacle);
    if (view_query.lookups == NIL)
        return view_query;

    turn_joins_into_subqueries(view_query.query);
    ViewQuery& result = *analyze_view_query(view_query.query);
    return result.obstacle != nullptr ? refused(result.obstacle) : in_one_step(result);
}

bool ViewQuery::has_same_sources(const ViewQuery& other) const {
    bool same = list_length(sources) == list_length(other.sources);
    for (int i = 0; same && i < list_length(sources); i++)
        same = branch(i).table == other.branch(i).table &&
               branch(i).with_children == other.branch(i).with_children;
    return same;
}

List* Branch::key_columns() const {
    List* columns = NIL;
    find_node(as_node(lappend(list_copy(partition_keys), position)), [&](Node* node, int) {
        if (IsA(node, Var))
            columns = list_append_unique(columns, node);
        return false;
    });
    return columns;
}

Query* find_clause(Query* query) {
    while (clause_marker(query) == nullptr)
        query = input_of(query)->subquery;
    return query;
}

List* branch_readers(Query* clause) {
    check_stack_depth();
    if (clause->setOperations == nullptr) {
        const RangeTblEntry* input = input_of(clause);
        return input->rtekind == RTE_RELATION ? list_make1(clause)
                                              : branch_readers(input->subquery);
    }
    List* readers = NIL;
    for (Query* operand : each<Query>(set_operands(clause)))
        readers = list_concat(readers, branch_readers(operand));
    return readers;
}

}  // namespace rowmatch::views

#include "views/query/steps.h"

#include "views/access/table.h"
#include "views/query/executor.h"
#include "views/query/joins.h"

extern "C" {
#include "mb/pg_wchar.h"
#include "parser/parse_clause.h"
#include "parser/parse_oper.h"
#include "parser/parse_relation.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

// The levels above the clause, from the top down.
List* levels_of(Query* query) {
    List* levels = NIL;
    for (; clause_marker(query) == nullptr; query = input_of(query)->subquery)
        levels = lappend(levels, query);
    return levels;
}

Query* step_input_of(Query* query) {
    while (!is_step_input(query))
        query = input_of(query)->subquery;
    return query;
}

Node* null_like(const Node* value) {
    return as_node(makeNullConst(exprType(value), exprTypmod(value), exprCollation(value)));
}

// By name, so that a new query finds its columns among frozen matches. The number counts namesakes.
char* stored_name(const Query* input, const char* name) {
    constexpr int longest = NAMEDATALEN - 8;
    name = pnstrdup(name, pg_mbcliplen(name, static_cast<int>(strlen(name)), longest));
    int number = 1;
    for (const TargetEntry* earlier : each<TargetEntry>(input->targetList))
        number += strcmp(strchr(earlier->resname, '_') + 1, name) == 0;
    return psprintf("c%d_%s", number, name);
}

// Stands for the rows of `lower`, with their RowKey.
Query* step_input_for(const Query* lower) {
    Query* input = select_from(nullptr);
    for (const TargetEntry* output : each<TargetEntry>(lower->targetList)) {
        if (output->resjunk)
            continue;
        char* name = stored_name(input, output->resname != nullptr ? output->resname : "");
        append_output(input, null_like(as_node(output->expr)))->resname = name;
    }
    for (const Oid type : {INT8OID, UUIDOID})
        append_output(input, as_node(makeNullConst(type, -1, InvalidOid)));
    return input;
}

// Adds `value`, which reads the FROM of the last of `levels`, to the outputs of each of them.
void carry_up(const List* levels, Node* value) {
    for (int i = list_length(levels) - 1; i >= 0; i--) {
        TargetEntry* output = append_output(list_nth_node(Query, levels, i), value);
        if (i == 0)
            break;
        const auto* above = list_nth_node(Query, levels, i - 1);
        List*& names = input_of(above)->eref->colnames;
        names = lappend(names, makeString(output->resname));
        value = as_node(makeVarFromTargetEntry(only_input(above), output));
    }
}

Node* input_column(const Query* level, int column) {
    return as_node(makeVarFromTargetEntry(
        only_input(level),
        list_nth_node(TargetEntry, input_of(level)->subquery->targetList, column)));
}

// Equal keys have one hash, whatever their stored form. Null if some key has no hash function.
Node* group_hash(const Query* level) {
    Node* seed = as_node(int8_const(0));
    RowExpr* row = makeNode(RowExpr);
    row->row_typeid = RECORDOID;
    row->location = -1;
    for (SortGroupClause* key :
         each<SortGroupClause>(is_grouped(level) ? level->groupClause : level->distinctClause)) {
        Node* value = copyObject(key_expression(level, key));
        const TypeCacheEntry* type =
            lookup_type_cache(exprType(value), TYPECACHE_HASH_EXTENDED_PROC);
        if (!key->hashable || !OidIsValid(type->hash_extended_proc))
            return nullptr;
        row->args = lappend(row->args, value);
        row->colnames = lappend(row->colnames, makeString(psprintf("f%d", list_length(row->args))));
    }
    return row->args == NIL
               ? seed
               : as_node(makeFuncExpr(F_HASH_RECORD_EXTENDED, INT8OID, list_make2(row, seed),
                                      InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
}

// Moves the level's FROM and WHERE to a new query, which gives the columns that the rest of the
// level reads and then the hash. Returns that.
Query* take_input(Query* level, Node* hash) {
    Query* lower = copyObject(level);
    lower->targetList = lower->groupClause = lower->distinctClause = lower->sortClause = NIL;
    lower->havingQual = nullptr;
    lower->hasAggs = lower->hasDistinctOn = false;

    List* columns = NIL;
    for_each_var(as_node(list_make2(level->targetList, level->havingQual)), [&](Var* var) {
        Var* column = copyObject(var);
        column->varlevelsup = 0;
        int number = 0;
        while (number < list_length(columns) && !equal(list_nth(columns, number), column))
            number++;
        if (number == list_length(columns))
            columns = lappend(columns, column);
        *var = *makeVar(1, static_cast<AttrNumber>(number + 1), var->vartype, var->vartypmod,
                        var->varcollid, var->varlevelsup);
    });
    for (Node* column : each<Node>(lappend(columns, hash)))
        append_output(lower, column);
    llast_node(TargetEntry, lower->targetList)->resname = pstrdup("group_hash");

    const Query* reader = select_from(subquery_entry(step_input_for(lower), "step"));
    level->rtable = reader->rtable;
    level->jointree = reader->jointree;
    level->constraintDeps = NIL;
    return lower;
}

// Makes the group step give each group's hash.
void add_hash_output(const List* levels, int column) {
    Query* level = llast_node(Query, levels);
    List*& keys = is_grouped(level) ? level->groupClause : level->distinctClause;
    if (keys == NIL) {
        carry_up(levels, group_hash(level));
        return;
    }
    carry_up(levels, input_column(level, column));
    if (level->hasDistinctOn)
        return;
    auto* output = list_nth_node(TargetEntry, level->targetList,
                                 ExecCleanTargetListLength(level->targetList) - 1);
    keys = lappend(keys, default_key(level, output));
}

bool has_lookups(Query* level) {
    return has_joins(level) ||
           find_node(as_node(list_make2(level->targetList, level->jointree)), [](Node* node, int) {
               return IsA(node, RangeTblEntry) &&
                      castNode(RangeTblEntry, node)->rtekind == RTE_RELATION;
           });
}

// The levels down to the lowest that passes the test.
template <class Test>
List* levels_down_to(Query* top, Test test) {
    List* levels = levels_of(top);
    while (levels != NIL && !test(llast_node(Query, levels)))
        levels = list_delete_last(levels);
    return levels;
}

// Makes a step of what is above `lower`, which becomes the first step.
void add_step(ViewQuery& view_query, Step::Kind kind, Query* lower) {
    const int width = ExecCleanTargetListLength(lower->targetList);
    view_query.steps =
        lcons(make<Step>(Step{kind, view_query.first_step, width}), view_query.steps);
    view_query.first_step = lower;
}

// More columns would change the value of such a row.
bool reads_whole_row(Query* top) {
    bool found = false;
    for (Query* level : each<Query>(levels_of(top))) {
        for_each_var(
            as_node(list_make3(level->targetList, level->jointree, level->havingQual)),
            [&](const Var* var) { found |= var->varattno == 0 && var->vartype == RECORDOID; });
    }
    return found;
}

const char* storage_obstacle(const Step& step) {
    for (const ColumnDef* column : each<ColumnDef>(step.input_columns())) {
        if (get_typtype(column->typeName->typeOid) == TYPTYPE_PSEUDO)
            return psprintf("It joins or groups a value of type %s, which a table cannot hold.",
                            format_type_be(column->typeName->typeOid));
    }
    return nullptr;
}

}  // namespace

bool is_grouped(const Query* query) {
    return query->hasAggs || query->groupClause != NIL || query->groupingSets != NIL ||
           query->havingQual != nullptr;
}

bool is_step_input(const Query* query) {
    return query->setOperations == nullptr && only_input(query) == 0;
}

// Of base types, since a left join can make a NULL of any domain.
List* Step::input_columns() const {
    List* columns = NIL;
    for (int i = 0; i < input_width; i++) {
        const auto* output = list_nth_node(TargetEntry, step_input_of(query)->targetList, i);
        const Node* value = as_node(output->expr);
        const Oid type = getBaseType(exprType(value));
        const Oid collation = type_is_collatable(type) ? exprCollation(value) : InvalidOid;
        columns = lappend(columns, makeColumnDef(output->resname, type, -1, collation));
    }
    return add_row_key_columns(columns);
}

Query* Step::over_buffer(double rows) const {
    TupleDesc descriptor = descriptor_of(input_columns());
    const Query* reader = select_from(buffer_entry(descriptor));
    input_of(reader)->enrtuples = rows;

    Query* copy = copyObject(query);
    Query* input = step_input_of(copy);
    input->rtable = reader->rtable;
    input->jointree = reader->jointree;
    for (TargetEntry* output : each<TargetEntry>(input->targetList)) {
        const Node* wanted = as_node(output->expr);
        const FormData_pg_attribute* column = TupleDescAttr(descriptor, output->resno - 1);
        Var* value = makeVar(1, output->resno, column->atttypid, -1, column->attcollation, 0);
        output->expr = reinterpret_cast<Expr*>(
            applyRelabelType(as_node(value), exprType(wanted), exprTypmod(wanted),
                             exprCollation(wanted), COERCE_IMPLICIT_CAST, -1, false));
    }
    return copy;
}

const char* split_into_steps(ViewQuery& view_query) {
    const auto groups = [](Query* level) { return is_grouped(level) || level->distinctClause; };
    view_query.first_step = view_query.query;
    if (!levels_down_to(view_query.query, groups) && !levels_down_to(view_query.query, has_lookups))
        return nullptr;
    if (reads_whole_row(view_query.query))
        return "It reads a whole row above MATCH_RECOGNIZE.";
    view_query.first_step = copyObject(view_query.query);

    if (List* levels = levels_down_to(view_query.first_step, groups)) {
        Query* level = llast_node(Query, levels);
        Node* hash = group_hash(level);
        if (hash == nullptr)
            return "It has GROUP BY or DISTINCT on a type that cannot be hashed.";
        Query* lower = take_input(level, hash);
        add_hash_output(levels, list_length(lower->targetList) - 1);
        add_step(view_query, Step::Kind::group, lower);
    }
    const auto needs_step = [&](Query* level) {
        return has_lookups(level) || (level == view_query.first_step && view_query.steps != NIL);
    };
    if (List* levels = levels_down_to(view_query.first_step, needs_step)) {
        const Query* level = llast_node(Query, levels);
        RangeTblEntry* input = input_of(level);
        Query* lower = input->subquery;
        *input = *subquery_entry(step_input_for(lower), "step");
        for (int i = 0; i < row_key_columns; i++)
            carry_up(levels, input_column(level, ExecCleanTargetListLength(lower->targetList) + i));
        add_step(view_query, Step::Kind::join, lower);
    }
    for (const Step* step : each<Step>(view_query.steps)) {
        if (const char* obstacle = storage_obstacle(*step))
            return obstacle;
    }
    return nullptr;
}

}  // namespace rowmatch::views

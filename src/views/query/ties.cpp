#include "views/query/ties.h"

#include "views/access/table.h"
#include "views/access/trees.h"

extern "C" {
#include "catalog/pg_collation.h"
#include "parser/parse_clause.h"
#include "parser/parse_oper.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

// A column to carry up from the tables to the clause.
struct Carried {
    int branch;  // in any other it is NULL
    Var* value;  // null for the number of the branch
};

Node* as_text(Node* value) {
    CoerceViaIO* cast = makeNode(CoerceViaIO);
    cast->arg = reinterpret_cast<Expr*>(value);
    cast->resulttype = TEXTOID;
    cast->resultcollid = C_COLLATION_OID;
    cast->coerceformat = COERCE_EXPLICIT_CAST;
    cast->location = -1;

    // Spelt out, so that a stored query keeps it through a dump.
    CollateExpr* collated = makeNode(CollateExpr);
    collated->arg = reinterpret_cast<Expr*>(cast);
    collated->collOid = C_COLLATION_OID;
    collated->location = -1;
    return as_node(collated);
}

bool tells_values_apart(Node* value) {
    const Oid type = exprType(value);
    const Oid collation = exprCollation(value);
    if (type == RECORDOID || !OidIsValid(lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr))
        return false;
    return !type_is_collatable(type) ||
           (OidIsValid(collation) && get_collation_isdeterministic(collation));
}

void add_order_key(Query* clause, Node* value) {
    if (!tells_values_apart(value))
        value = as_text(value);
    WindowClause* window = window_of(clause);
    for (SortGroupClause* key :
         each<SortGroupClause>(list_concat_copy(window->partitionClause, window->orderClause))) {
        if (equal(key_expression(clause, key), value))
            return;
    }

    TargetEntry* entry = makeTargetEntry(reinterpret_cast<Expr*>(value),
                                         list_length(clause->targetList) + 1, nullptr, true);
    clause->targetList = lappend(clause->targetList, entry);
    window->orderClause = lappend(window->orderClause, default_key(clause, entry));
}

int by_column(const ListCell* a, const ListCell* b) {
    const auto* left = lfirst_node(Var, a);
    const auto* right = lfirst_node(Var, b);
    return left->varno != right->varno ? left->varno - right->varno
                                       : left->varattno - right->varattno;
}

List* values_read(Query* clause) {
    List* columns = NIL;
    for_each_var(as_node(clause->targetList), [&](const Var* read) {
        Var* column = copyObject(read);
        column->varlevelsup = 0;
        columns = list_append_unique(columns, column);
    });
    list_sort(columns, by_column);
    return columns;
}

void add_order_keys(Query* clause, List* values) {
    for (Node* value : each<Node>(values))
        add_order_key(clause, value);
}

// Adds output columns to each subquery between the tables and the clause.
class Carrier {
  public:
    explicit Carrier(List* carried) : carried_(carried) {}

    // The carried columns, as `query` reads them from its input.
    List* from_input(Query* query) {
        const int index = only_input(query);
        RangeTblEntry* input = rt_fetch(index, query->rtable);
        return input->rtekind == RTE_RELATION ? from_table(index) : from_subquery(input, index);
    }

  private:
    List* from_table(int index) {
        const int branch = branches_++;
        List* values = NIL;
        for (const Carried* column : each<Carried>(carried_)) {
            Var* value = copyObject(column->value);
            if (value == nullptr) {
                values = lappend(values, int4_const(branch));
            } else if (column->branch == branch) {
                value->varno = value->varnosyn = index;
                values = lappend(values, value);
            } else {
                values = lappend(values,
                                 makeNullConst(value->vartype, value->vartypmod, value->varcollid));
            }
        }
        return values;
    }

    List* from_subquery(RangeTblEntry* entry, int index) {
        check_stack_depth();
        Query* query = entry->subquery;
        List* values = NIL;
        for (Expr* value :
             each<Expr>(query->setOperations ? from_union(query) : from_input(query))) {
            char* name = psprintf("_tie_%d", list_length(values) + 1);
            TargetEntry* output =
                makeTargetEntry(value, list_length(query->targetList) + 1, name, false);
            query->targetList = lappend(query->targetList, output);
            entry->eref->colnames = lappend(entry->eref->colnames, makeString(name));
            values = lappend(values, makeVarFromTargetEntry(index, output));
        }
        return values;
    }

    // The output of a set operation is written in terms of its leftmost operand.
    List* from_union(Query* query) {
        List* leftmost = NIL;
        find_node(query->setOperations, [&](Node* node, int) {
            if (IsA(node, RangeTblRef)) {
                const int index = castNode(RangeTblRef, node)->rtindex;
                List* values = from_subquery(rt_fetch(index, query->rtable), index);
                leftmost = leftmost ? leftmost : values;
            }
            return false;
        });
        find_node(query->setOperations, [&](Node* node, int) {
            if (!IsA(node, SetOperationStmt))
                return false;
            auto* operation = castNode(SetOperationStmt, node);
            for (const Var* value : each<Var>(leftmost)) {
                operation->colTypes = lappend_oid(operation->colTypes, value->vartype);
                operation->colTypmods = lappend_int(operation->colTypmods, value->vartypmod);
                operation->colCollations = lappend_oid(operation->colCollations, value->varcollid);
            }
            return false;
        });
        return leftmost;
    }

    List* carried_;
    int branches_ = 0;
};

Var* table_column(Oid table, AttrNumber number) {
    Oid type = InvalidOid;
    int32 modifier = -1;
    Oid collation = InvalidOid;
    get_atttypetypmodcoll(table, number, &type, &modifier, &collation);
    return makeVar(1, number, type, modifier, collation, 0);
}

// More columns would change the value of such a row.
bool reads_whole_subquery_row(Query* clause) {
    return find_node(as_node(clause), [](Node* node, int) {
        return IsA(node, Var) && castNode(Var, node)->varattno == InvalidAttrNumber &&
               castNode(Var, node)->vartype == RECORDOID;
    });
}

}  // namespace

Query* with_ties_broken(const ViewQuery& view_query, const Query* part) {
    Query* query = copyObject(part);
    Query* clause = find_clause(query);
    List* values = values_read(clause);

    List* carried = NIL;
    if (list_length(view_query.branches) > 1)
        carried = lappend(carried, make<Carried>(Carried{-1, nullptr}));
    bool all_keyed = true;
    int number = 0;
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        List* key = primary_key_columns(branch->table);
        all_keyed &= key != NIL;
        for (int i = 0; i < list_length(key); i++) {
            Var* value = table_column(branch->table, list_nth_int(key, i));
            carried = lappend(carried, make<Carried>(Carried{number, value}));
        }
        number++;
    }

    const bool can_carry =
        carried != NIL && !view_query.summarizes && !reads_whole_subquery_row(clause);
    if (can_carry)
        add_order_keys(clause, Carrier(carried).from_input(clause));
    if (!can_carry || !all_keyed)
        add_order_keys(clause, values);
    return query;
}

Query* with_ties_broken(const Query* query) {
    Query* copy = copyObject(query);
    find_node(as_node(copy), [](Node* node, int) {
        if (IsA(node, Query) && clause_marker(castNode(Query, node)) != nullptr)
            add_order_keys(castNode(Query, node), values_read(castNode(Query, node)));
        return false;
    });
    return copy;
}

}  // namespace rowmatch::views

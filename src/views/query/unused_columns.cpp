// The NULL is of type text, whatever the column's was: it must print and parse again, which a NULL
// of a NOT NULL domain, or with a collation of its own, may not. Blanking one output can leave
// another unused, so this goes on until nothing changes.
#include "views/query/unused_columns.h"

#include "views/access/trees.h"

extern "C" {
#include "catalog/pg_collation.h"
}

namespace rowmatch::views {
namespace {

// Of the columns of the query's nth range table entry. Member 0 means all.
Bitmapset* columns_mentioned(Query* query, int index) {
    Bitmapset* columns = nullptr;
    find_node(as_node(query), [&](Node* node, int depth) {
        const auto* column = IsA(node, Var) ? castNode(Var, node) : nullptr;
        if (column != nullptr && column->varno == index && column->varattno >= 0 &&
            static_cast<int>(column->varlevelsup) == depth)
            columns = bms_add_member(columns, column->varattno);
        return false;
    });
    return columns;
}

// A join lists every column of its inputs, which matters only if something reads the join itself.
Bitmapset* columns_used(Query* query, int index) {
    Query bare = *query;
    bare.rtable = NIL;
    List* joins = NIL;
    for (RangeTblEntry* entry : each<RangeTblEntry>(query->rtable)) {
        if (entry->rtekind == RTE_JOIN) {
            entry = make<RangeTblEntry>(*entry);
            entry->joinaliasvars = NIL;
            joins = lappend_int(joins, list_length(bare.rtable) + 1);
        }
        bare.rtable = lappend(bare.rtable, entry);
    }
    for (int i = 0; i < list_length(joins); i++) {
        if (columns_mentioned(&bare, list_nth_int(joins, i)) != nullptr)
            return columns_mentioned(query, index);
    }
    return columns_mentioned(&bare, index);
}

bool can_blank(Query* query, AttrNumber column) {
    check_stack_depth();
    const TargetEntry* output = get_tle_by_resno(query->targetList, column);
    if (output->resjunk || output->ressortgroupref != 0 || !IsA(output->expr, Var) ||
        castNode(Var, output->expr)->varlevelsup != 0)
        return false;
    if (query->setOperations == nullptr)
        return true;
    bool can = !find_node(query->setOperations, [](Node* node, int) {
        return IsA(node, SetOperationStmt) && castNode(SetOperationStmt, node)->groupClauses != NIL;
    });
    for (Query* operand : each<Query>(set_operands(query)))
        can = can && can_blank(operand, column);
    return can;
}

void set_to_text(List* types, List* modifiers, List* collations, AttrNumber column) {
    lfirst_oid(list_nth_cell(types, column - 1)) = TEXTOID;
    lfirst_int(list_nth_cell(modifiers, column - 1)) = -1;
    lfirst_oid(list_nth_cell(collations, column - 1)) = DEFAULT_COLLATION_OID;
}

void blank_output(Query* query, AttrNumber column) {
    TargetEntry* output = get_tle_by_resno(query->targetList, column);
    output->resorigtbl = InvalidOid;
    output->resorigcol = InvalidAttrNumber;
    if (query->setOperations == nullptr) {
        output->expr = reinterpret_cast<Expr*>(makeNullConst(TEXTOID, -1, DEFAULT_COLLATION_OID));
        return;
    }
    output->expr = reinterpret_cast<Expr*>(
        makeVar(castNode(Var, output->expr)->varno, column, TEXTOID, -1, DEFAULT_COLLATION_OID, 0));
    find_node(query->setOperations, [&](Node* node, int) {
        if (IsA(node, SetOperationStmt)) {
            const auto* operation = castNode(SetOperationStmt, node);
            set_to_text(operation->colTypes, operation->colTypmods, operation->colCollations,
                        column);
        }
        return false;
    });
    for (Query* operand : each<Query>(set_operands(query)))
        blank_output(operand, column);
}

// Returns the numbers of those that it has blanked.
List* blank_all_but(Query* query, const Bitmapset* used) {
    List* blanked = NIL;
    for (const TargetEntry* output : each<TargetEntry>(query->targetList)) {
        if (!bms_is_member(0, used) && !bms_is_member(output->resno, used) &&
            can_blank(query, output->resno)) {
            blank_output(query, output->resno);
            blanked = lappend_int(blanked, output->resno);
        }
    }
    return blanked;
}

bool blank_in_with_query(Query* owner, const CommonTableExpr& with) {
    List* references = NIL;
    Bitmapset* used = nullptr;
    find_node(as_node(owner), [&](Node* node, int depth) {
        if (!IsA(node, Query))
            return false;
        auto* reader = castNode(Query, node);
        const int level = reader == owner ? 0 : depth + 1;
        int index = 0;
        for (RangeTblEntry* entry : each<RangeTblEntry>(reader->rtable)) {
            index++;
            if (entry->rtekind == RTE_CTE && static_cast<int>(entry->ctelevelsup) == level &&
                strcmp(entry->ctename, with.ctename) == 0) {
                references = lappend(references, entry);
                used = bms_union(used, columns_used(reader, index));
            }
        }
        return false;
    });

    const List* blanked = blank_all_but(castNode(Query, with.ctequery), used);
    for (int i = 0; i < list_length(blanked); i++) {
        const auto column = static_cast<AttrNumber>(list_nth_int(blanked, i));
        set_to_text(with.ctecoltypes, with.ctecoltypmods, with.ctecolcollations, column);
        for (const RangeTblEntry* entry : each<RangeTblEntry>(references))
            set_to_text(entry->coltypes, entry->coltypmods, entry->colcollations, column);
    }
    return blanked != NIL;
}

// The operands of a set operation are blanked along with it.
bool blank_in_inputs(Query* query) {
    bool changed = false;
    int index = 0;
    for (const RangeTblEntry* entry : each<RangeTblEntry>(query->rtable)) {
        index++;
        if (entry->rtekind == RTE_SUBQUERY && query->setOperations == nullptr)
            changed |= blank_all_but(entry->subquery, columns_used(query, index)) != NIL;
    }
    for (const CommonTableExpr* with : each<CommonTableExpr>(query->cteList)) {
        if (!with->cterecursive)
            changed |= blank_in_with_query(query, *with);
    }
    return changed;
}

}  // namespace

void blank_unused_columns(Query* query) {
    for (bool changed = true; std::exchange(changed, false);) {
        CHECK_FOR_INTERRUPTS();
        find_node(as_node(query), [&](Node* node, int) {
            if (IsA(node, Query))
                changed |= blank_in_inputs(castNode(Query, node));
            else if (IsA(node, SubLink) && castNode(SubLink, node)->subLinkType == EXISTS_SUBLINK)
                changed |= blank_all_but(castNode(Query, castNode(SubLink, node)->subselect),
                                         nullptr) != NIL;
            return false;
        });
    }
}

}  // namespace rowmatch::views

#include "pg/lower/anchors.h"

#include "pg/lower/nodes.h"
#include "pg/markers.h"

extern "C" {
#include "catalog/pg_collation.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
}

namespace rowmatch {
namespace {

Var* from_below(const Var* anchor, int levels) {
    Var* copy = copyObject(anchor);
    copy->varlevelsup += levels;
    return copy;
}

// When a view's definition is parsed again, a function's result takes its argument's collation.
void* as_argument(Var* anchor) {
    if (!OidIsValid(anchor->varcollid) || anchor->varcollid == DEFAULT_COLLATION_OID)
        return anchor;
    return make_null_test(as_node(anchor));
}

bool anchor_walker(Node* node, Var* anchor);

void anchor_aggregate(const FuncExpr* marker, const Var* anchor) {
    const Query* query = castNode(Query, lthird_node(SubLink, marker->args)->subselect);
    auto* call = reinterpret_cast<Node*>(query->targetList);
    anchor_walker(call, from_below(anchor, 1));
    if (contain_vars_of_level(call, 1))
        return;
    RangeTblEntry* match = linitial_node(RangeTblEntry, query->rtable);
    auto* key = reinterpret_cast<Expr*>(from_below(anchor, 2));
    match->subquery->targetList =
        lappend(match->subquery->targetList, makeTargetEntry(key, 2, pstrdup("_key"), false));
    match->eref->colnames = lappend(match->eref->colnames, makeString(pstrdup("_key")));
}

// It does not enter the user's own subqueries, whose markers belong to other clauses.
bool anchor_walker(Node* node, Var* anchor) {
    const Marker marker = marker_of(node);
    if (marker == Marker::classifier || marker == Marker::match_number ||
        marker == Marker::row_number) {
        castNode(FuncExpr, node)->funcid = anchored_marker_oid(marker);
        castNode(FuncExpr, node)->args = lappend(NIL, as_argument(from_below(anchor, 0)));
    } else if (marker == Marker::aggregate) {
        anchor_aggregate(castNode(FuncExpr, node), anchor);
    } else {
        expression_tree_walker(node, anchor_walker, anchor);
    }
    return false;
}

}  // namespace

void anchor_markers(List* targets, List* keys) {
    List* columns = pull_vars_of_level(reinterpret_cast<Node*>(keys), 0);
    if (columns == NIL)
        return;
    Var* anchor = copyObject(linitial_node(Var, columns));
    anchor->varlevelsup = 0;
    anchor->location = -1;
    anchor_walker(reinterpret_cast<Node*>(targets), anchor);
}

}  // namespace rowmatch

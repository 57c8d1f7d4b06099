#include "views/query/plain_views.h"

#include "views/access/objects.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"

extern "C" {
#include "utils/rls.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* written_name = "_as_written";

bool reads_whole_row(Query* query, Oid view) {
    return find_node(as_node(query), [&](Node* node, int) {
        return IsA(node, Var) && castNode(Var, node)->varattno == InvalidAttrNumber &&
               castNode(Var, node)->vartype == get_rel_type_id(view);
    });
}

// A view's tables are read under its owner's policies.
bool has_other_policies(Oid view, const Query* query) {
    Relation relation = table_open(view, NoLock);
    const Oid reader = RelationHasSecurityInvoker(relation) ? GetUserId() : owner_of(view);
    table_close(relation, NoLock);
    const List* tables = reader != GetUserId() ? relations_in(query) : NIL;
    for (int i = 0; i < list_length(tables); i++) {
        for (const Oid role : {reader, GetUserId()}) {
            if (check_enable_rls(list_nth_oid(tables, i), role, true) == RLS_ENABLED)
                return true;
        }
    }
    return false;
}

// A view may have gained columns since the entry was made.
void make_subquery(RangeTblEntry* entry, Query* query) {
    RangeTblEntry* subquery = makeNode(RangeTblEntry);
    subquery->rtekind = RTE_SUBQUERY;
    subquery->subquery = query;
    subquery->inFromCl = true;
    subquery->eref = entry->eref;
    for (const TargetEntry* output : each<TargetEntry>(query->targetList)) {
        if (!output->resjunk && output->resno > list_length(subquery->eref->colnames))
            subquery->eref->colnames =
                lappend(subquery->eref->colnames, makeString(output->resname));
    }
    subquery->alias = copyObject(subquery->eref);
    *entry = *subquery;
}

}  // namespace

// The walk goes on into each subquery that it has made.
Query* expand_plain_views(const Query* query, List** views) {
    Query* copy = copyObject(query);
    *views = NIL;
    find_node(as_node(copy), [&](Node* node, int) {
        auto* entry = IsA(node, RangeTblEntry) ? castNode(RangeTblEntry, node) : nullptr;
        if (entry == nullptr || entry->rtekind != RTE_RELATION || entry->relkind != RELKIND_VIEW ||
            entry->relid < FirstNormalObjectId)
            return false;
        const Oid view = entry->relid;
        LockRelationOid(view, AccessShareLock);
        Query* text = stored_query(view);
        if (text != nullptr && pg_class_aclcheck(view, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
            !reads_whole_row(copy, view) && !has_other_policies(view, text)) {
            make_subquery(entry, text);
            *views = lappend_oid(*views, view);
        }
        return false;
    });
    return *views != NIL ? copy : nullptr;
}

Query* keeping_as_written(const Query* definition, const Query* written) {
    CommonTableExpr* with = makeNode(CommonTableExpr);
    with->ctename = pstrdup(written_name);
    with->ctequery = as_node(copyObject(written));
    with->location = -1;
    Query* copy = copyObject(definition);
    copy->cteList = lcons(with, copy->cteList);
    return copy;
}

Query* as_written(const Query* definition) {
    if (definition->cteList == NIL)
        return nullptr;
    const auto* with = linitial_node(CommonTableExpr, definition->cteList);
    return strcmp(with->ctename, written_name) == 0 && with->cterefcount == 0
               ? castNode(Query, with->ctequery)
               : nullptr;
}

}  // namespace rowmatch::views

// The differences between server versions that only a few files of src/views meet. As in
// pg/compat.h, older servers are adapted to the newest interface.
#pragma once

#include <tuple>

#include "views/access/server.h"

extern "C" {
#include "commands/trigger.h"
#include "parser/parse_node.h"
}

namespace rowmatch::views {

// JSON_OBJECT and its kin came with 16, JSON_VALUE and its kin with 17.
inline bool is_sql_json_constructor([[maybe_unused]] const Node* node) {
#if PG_VERSION_NUM >= 160000
    return IsA(node, JsonConstructorExpr);
#else
    return false;
#endif
}

inline bool is_sql_json_query([[maybe_unused]] const Node* node) {
#if PG_VERSION_NUM >= 170000
    return IsA(node, JsonExpr);
#else
    return false;
#endif
}

// Makes `item` relation 1 of `state`, and returns where its UPDATE's target columns are kept. 16
// moved them out of the range table.
inline Bitmapset** set_target_relation(EState* state, ParseNamespaceItem* item) {
    state->es_range_table = list_make1(item->p_rte);
#if PG_VERSION_NUM >= 160000
    state->es_rteperminfos = list_make1(item->p_perminfo);
    return &item->p_perminfo->updatedCols;
#else
    return &item->p_rte->updatedCols;
#endif
}

// For a query that takes over some of another's range table.
inline void copy_permissions([[maybe_unused]] const Query* from, [[maybe_unused]] Query* to) {
#if PG_VERSION_NUM >= 160000
    to->rteperminfos = copyObject(from->rteperminfos);
#endif
}

// Makes a grouped query's outputs and HAVING read its FROM. From 18 on they read one more entry.
inline void inline_group_keys([[maybe_unused]] Query* query) {
#if PG_VERSION_NUM >= 180000
    if (!query->hasGroupRTE)
        return;
    query->targetList =
        castNode(List, flatten_group_exprs(nullptr, query, as_node(query->targetList)));
    query->havingQual = flatten_group_exprs(nullptr, query, query->havingQual);
    query->rtable = list_delete_last(query->rtable);
    query->hasGroupRTE = false;
#endif
}

inline void set_reverse_sort([[maybe_unused]] SortGroupClause* key, [[maybe_unused]] bool reverse) {
#if PG_VERSION_NUM >= 180000
    key->reverse_sort = reverse;
#endif
}

// The functions that fire BEFORE ROW triggers have gained arguments for MERGE, in minor versions
// too. Those are always the last, and are null or false for any other statement.
template <class... Parameters, class... Arguments>
bool fire_before_row(bool (*fire)(Parameters...), Arguments... arguments) {
    if constexpr (sizeof...(Arguments) == sizeof...(Parameters))
        return fire(arguments...);
    else
        return fire_before_row(
            fire, arguments...,
            std::tuple_element_t<sizeof...(Arguments), std::tuple<Parameters...>>{});
}

// The indexes that need an entry for a row's new version. From 16 on, a HOT update may change what
// a BRIN index has summarized.
enum class IndexesToUpdate : uint8_t { none, summarizing, all };

inline IndexesToUpdate update_row(Relation table, ItemPointer old_row, TupleTableSlot* row) {
#if PG_VERSION_NUM >= 160000
    TU_UpdateIndexes indexes = TU_None;
    simple_table_tuple_update(table, old_row, row, GetActiveSnapshot(), &indexes);
    return indexes == TU_All           ? IndexesToUpdate::all
           : indexes == TU_Summarizing ? IndexesToUpdate::summarizing
                                       : IndexesToUpdate::none;
#else
    bool indexes = false;
    simple_table_tuple_update(table, old_row, row, GetActiveSnapshot(), &indexes);
    return indexes ? IndexesToUpdate::all : IndexesToUpdate::none;
#endif
}

}  // namespace rowmatch::views

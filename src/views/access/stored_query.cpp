// A refresh asks for the same queries several times, and parsing one costs far more than copying
// it. The relation cache has them parsed, but only for those who lock the view. So the last few are
// kept here, each for as long as its catalog row is the same.
#include "views/access/stored_query.h"

#include <algorithm>
#include <array>

extern "C" {
#include "catalog/pg_rewrite.h"
#include "rewrite/rewriteManip.h"
#include "rewrite/rewriteSupport.h"
}

namespace rowmatch::views {
namespace {

struct ParsedQuery {
    Oid view = InvalidOid;
    RowVersion version;
    Query* query = nullptr;  // in a memory context of its own
};

// The most recently used comes first.
std::array<ParsedQuery, 16> recent;

// Null if there is none. The caller releases it.
HeapTuple find_rule(Oid view) {
    return SearchSysCache2(RULERELNAME, ObjectIdGetDatum(view),
                           CStringGetDatum(ViewSelectRuleName));
}

Query* parse(Oid view, HeapTuple rule) {
    bool null = false;
    const char* action =
        TextDatumGetCString(SysCacheGetAttr(RULERELNAME, rule, Anum_pg_rewrite_ev_action, &null));
    Query* query = linitial_node(Query, castNode(List, stringToNode(action)));

    // Before 16, it starts with two unused entries for the view itself.
    if (query->rtable != NIL && linitial_node(RangeTblEntry, query->rtable)->relid == view &&
        !linitial_node(RangeTblEntry, query->rtable)->inFromCl) {
        query->rtable = list_copy_tail(query->rtable, 2);
        OffsetVarNodes(as_node(query), -2, 0);
    }
    return query;
}

// Null unless it is kept.
Query* recall(Oid view, const RowVersion& version) {
    auto* found = std::ranges::find_if(recent, [&](const ParsedQuery& parsed) {
        return parsed.view == view && parsed.version == version;
    });
    if (found == recent.end())
        return nullptr;
    std::rotate(recent.begin(), found, found + 1);
    return copyObject(recent.front().query);
}

void keep(Oid view, const RowVersion& version, Query* query) {
    MemoryContext context = AllocSetContextCreate(CurrentMemoryContext, "rowmatch stored query",
                                                  ALLOCSET_START_SMALL_SIZES);
    in_context(context, [&] { query = copyObject(query); });
    MemoryContextSetParent(context, CacheMemoryContext);
    if (recent.back().query != nullptr)
        MemoryContextDelete(GetMemoryChunkContext(recent.back().query));
    std::shift_right(recent.begin(), recent.end(), 1);
    recent.front() = {view, version, query};
}

}  // namespace

Query* stored_query(Oid view) {
    HeapTuple rule = find_rule(view);
    if (!HeapTupleIsValid(rule))
        return nullptr;
    const RowVersion version = RowVersion::of(rule);
    Query* query = recall(view, version);
    if (query == nullptr) {
        query = parse(view, rule);
        keep(view, version, query);
    }
    ReleaseSysCache(rule);
    return query;
}

RowVersion version_of_query(Oid view) {
    HeapTuple rule = find_rule(view);
    if (!HeapTupleIsValid(rule))
        return {};
    const RowVersion version = RowVersion::of(rule);
    ReleaseSysCache(rule);
    return version;
}

}  // namespace rowmatch::views

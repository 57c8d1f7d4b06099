// A lookup is any table of a view's query other than those whose rows are matched.
//
// One that is joined by equalities is logged by its side of them, and the other side is traced back
// to where it comes from. In
//
//   events e JOIN users u ON u.id = e.user_id JOIN plans p ON p.id = u.plan_id
//
// a change to plan 7 is a change to the users with plan_id 7, and so to their events. Where nothing
// can be traced, as for a table in a subquery, any change affects all of the step that reads it.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

struct JoinedItem;

// The rows that a lookup joins.
struct Link {
    static constexpr int step_input = -1;

    int source;    // in ViewQuery::sources, and less than the lookup's own; or step_input
    List* values;  // of such a row, as relation 1, for each of the lookup's keys
};

struct Lookup {
    int source;
    int step;  // 0 for the first; n for ViewQuery::steps[n - 1]

    List* equalities = NIL;  // an OpExpr for each key, whose left operand that is
    List* links = NIL;       // NIL if a change affects all of the step

    // Of a join, the columns that it fixes. A unique key must be among them.
    bool is_joined = false;
    Bitmapset* fixed_columns = nullptr;
};

// Why that is no table whose changes can be captured, or null.
const char* table_obstacle(const RangeTblEntry* entry);

// Says which join can give a row more than once, with the indexes as they are now. Null if none
// can.
const char* uniqueness_obstacle(const ViewQuery& view_query);

// Fills in the sources and lookups of a ViewQuery that has its branches and steps.
class LookupFinder {
  public:
    explicit LookupFinder(ViewQuery& view_query) : view_query_(view_query) {}

    // Returns the obstacle, or null.
    const char* find_all();

  private:
    const char* find_in(Query* top, int step);
    const char* read_level(Query* query);
    const char* read_join(Query* query, const JoinedItem& item);
    const char* read_subqueries(Query* top);
    bool trace(Query* query, List* values, List** links) const;
    bool trace_outputs(Query* subquery, List* values, List** links) const;
    Lookup& add(const RangeTblEntry* table, List* keys);

    ViewQuery& view_query_;
    int step_ = 0;
    List* entries_ = NIL;  // the RangeTblEntry of each source
};

}  // namespace rowmatch::views

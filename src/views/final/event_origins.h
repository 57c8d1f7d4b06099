// Which column of which source each value of an event is a copy of.
#pragma once

#include "views/query/event_layout.h"

namespace rowmatch::views {

// Without the casts that leave a value as it is.
Node* without_relabeling(Node* value);

// Follows an output of `top` down to `bottom`, a query at or under it, through subqueries that pass
// it on. Returns the expression that gives it, and sets `*level` to the query of that. Returns null
// if it comes from elsewhere.
Node* trace_output(Query* top, AttrNumber output, const Query* bottom, const Query** level);

class EventOrigins {
  public:
    explicit EventOrigins(const EventLayout& layout);

    int branch_of(TupleTableSlot* event) const;

    // Whether that branch's events carry its table's primary key, so that no two rows give equal
    // ones.
    bool is_keyed(int branch) const;

    // Whether the value comes from another table, and so can differ between copies of one row.
    bool is_looked_up(int branch, int column) const;

    // What a user would call the value. Null for one that only tells branches apart.
    const char* name_of(int branch, int column) const;

  private:
    Node* origin(int branch, int column, AttrNumber* source_column) const;
    bool is_branch_number(int column) const;

    const EventLayout& layout_;
    Query* events_;
    List* readers_;
    int branch_column_ = -1;  // unless there is but one branch
};

}  // namespace rowmatch::views

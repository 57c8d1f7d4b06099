// Splits a final view's query in two at the input of its clause.
//
// The lower half turns source rows into "events": the partition keys, the order keys, and the other
// values that the clause reads. The upper half matches events. Both source rows and events wait in
// side tables, so the order of their columns must never change. The definition therefore spells it
// out, with a subquery for the events and one over each table:
//
//   ... FROM (SELECT symbol AS value_1, ts AS value_2, price AS value_3
//             FROM (SELECT symbol, ts, price FROM ticks) ticks) events
//       WINDOW w AS (PARTITION BY value_1 ORDER BY value_2)
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// A copy of the query in that form. Raises if it reads what cannot be copied.
Query* with_event_layout(const ViewQuery& view_query);
bool has_event_layout(const ViewQuery& view_query);

class EventLayout {
  public:
    explicit EventLayout(const ViewQuery& analyzed);

    // The log has the number of a branch, then the columns in use of each.
    List* source_columns(int branch) const;  // as Vars
    int first_log_column(int branch) const;
    List* log_columns(bool stored) const;

    // Stored columns are of base types, since a row need not satisfy a domain it has no value for.
    List* event_columns(bool stored) const;
    int event_width() const { return list_length(events_->targetList); }
    int position_column() const { return view_query.partition.count; }
    const KeyTypes& event_order() const { return order_; }

    // A numbered event has these columns after the others.
    enum Numbering : uint8_t { partition_number, row_number, location };
    TupleDesc numbered_descriptor() const;

    Query* events_of_sources() const;
    Query* events_of_log() const;  // over a buffer of its rows

    // Over a buffer of numbered events. Its partition key is the partition's number, and its order
    // key the position and the row's number.
    Query* matches_of_events() const;

    const ViewQuery& view_query;

  private:
    Query* events_;
    List* readers_;  // for each branch, the subquery over its table
    KeyTypes order_;
};

}  // namespace rowmatch::views

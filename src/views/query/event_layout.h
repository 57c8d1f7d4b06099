// Splits a final view's query in two at the input of its clause.
//
// The lower half turns source rows into "events": the partition keys, the order keys, and the other
// values that the clause reads. The upper half matches events. All of it follows from the stored
// query, whose ties are already broken.
#pragma once

#include "views/capture/log.h"

namespace rowmatch::views {

class EventLayout {
  public:
    // Raises if the query reads what cannot be copied.
    explicit EventLayout(const ViewQuery& view_query);

    // The log has the number of a branch, then the columns in use of each.
    BranchLayout branch(int number) const;
    List* log_columns(bool stored) const;

    // Stored columns are of base types, since a row need not satisfy a domain it has no value for.
    List* event_columns(bool stored) const;
    int event_width() const { return list_length(values_); }
    int position_column() const { return view_query.partition.count; }
    const KeyTypes& event_order() const { return order_; }

    // A numbered event has these columns after the others.
    enum Numbering : uint8_t { partition_number, row_number, location };
    TupleDesc numbered_descriptor() const;

    Query* events_of_sources() const;
    Query* events_of_log() const;  // as NamedRows

    // Over numbered events as NamedRows. Its partition key is the partition's number, and its order
    // key the position and the row's number.
    Query* matches_of_events() const;

    const ViewQuery& view_query;

  private:
    Query* query_;
    List* values_ = NIL;   // in terms of the clause's input
    List* sources_ = NIL;  // for each branch, a List of Vars
    KeyTypes order_;
};

}  // namespace rowmatch::views

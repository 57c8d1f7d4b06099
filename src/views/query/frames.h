// Window functions below the clause that read only so many rows around their own, in the clause's
// order, as a moving average does. A change to a row then affects only its neighbours, and a scan
// can start in mid-partition if it begins that many rows early.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

struct Frames {
    int64 rows;        // the most that a function reads on either side
    bool reads_ahead;  // so a change affects earlier rows too

    // The clause's keys, in terms of the FROM of the query that has the functions.
    List* partition;
    Node* position;
};

// Null unless all of the query's window functions are such.
const Frames* frames_of(const Query* query, List* partition, Node* position, const KeyType& order);

// The query under the clause that has them.
Query* framed_query(Query* clause);

// Turns that into a query for the positions of its first input rows, in either direction.
Query* select_neighbours(Query* query, const Frames& frames, const KeyType& order, bool backward);

}  // namespace rowmatch::views

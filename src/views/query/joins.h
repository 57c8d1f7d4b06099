// A FROM with joins is read as one input, which is put first, and lookups that its rows are joined
// to one after another.
#pragma once

#include "views/access/trees.h"

namespace rowmatch::views {

bool has_joins(const Query* query);

// Rearranges the joins, with no change in meaning, so that this item is the leftmost.
void put_first(Query* query, int index);

// Puts first the item that the keys read; the last key decides. Returns the keys in terms of that
// item alone, or NIL if they cannot be.
List* choose_input(Query* query, List* keys);

// The items of the query's FROM that an expression reads.
Bitmapset* items_read(Node* expression);

// An item of FROM other than the first.
struct JoinedItem {
    int index;
    bool is_left;
    List* conditions;  // the ON of a left join; otherwise those of `equalities`

    // OpExprs that hold for each row of the item that is joined. The left operand reads the item,
    // and the right one only items before it.
    List* equalities;
};

// The JoinedItems, each after those that it reads. False if there is a join other than inner and
// left ones from the first item.
bool list_joined_items(Query* query, List** items);

// Rewrites each join on the way from the query down to the tables that it matches as subqueries in
// expressions, so that every level has one input. The joins must be to unique keys:
//
//   SELECT u.plan FROM e LEFT JOIN u ON u.id = e.id  ->  SELECT (SELECT u.plan FROM u WHERE ...)
//   FROM e
void turn_joins_into_subqueries(Query* query);

}  // namespace rowmatch::views

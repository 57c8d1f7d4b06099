// What a final view's stored rows hold, in terms of the table that each came from. The forms of two
// queries can be compared, however the queries nest their subqueries.
#pragma once

#include "views/query/event_layout.h"

namespace rowmatch::views {

// Expressions read the branch's table as relation 1.
struct BranchForm {
    List* values;      // one for each column
    List* conditions;  // which every row has met
};

struct RowForm {
    static RowForm of_events(const EventLayout& layout);
    static RowForm of_log(const EventLayout& layout);

    const BranchForm& branch(int number) const {
        return *static_cast<BranchForm*>(list_nth(branches, number));
    }
    int width() const { return list_length(columns); }

    // Whether, in every branch, that column has the same value as the other's.
    bool has_same_column(const RowForm& other, int column) const;
    bool is_same(const RowForm& other) const;

    List* columns;  // ColumnDefs
    List* branches;
};

}  // namespace rowmatch::views

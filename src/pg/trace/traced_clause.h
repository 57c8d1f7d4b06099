// The clause that rowmatch.trace explains, taken out of the user's query. Server code.
#pragma once

#include "core/pattern.h"
#include "pg/pointer_list.h"
#include "pg/server.h"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace rowmatch {

// The columns of TracedClause::make_query's rows.
enum TracedColumn : uint8_t {
    column_is_match,  // NULL on a window's unmatched row
    column_length,    // NULL for an empty match
    column_first_key,
    column_last_key,
};

class TracedClause {
  public:
    // Takes the outermost clause of an analysed query. Raises if there is none that can run alone.
    explicit TracedClause(Query* query);

    const PatternSpec& spec() const { return *spec_; }
    bool has_within() const { return list_length(matched_->args) > 3; }
    bool is_partitioned() const { return window_->partitionClause != NIL; }

    // The first ORDER BY key, and its value. Without one: null, and a NULL.
    SortGroupClause* order() const;
    Node* order_key() const;

    // The lowered DEFINE of a variable, or null.
    Node* condition_of(int variable) const;

    // Keeps only the partition whose key is printed so.
    void choose_partition(const char* key);

    // Gives a row for each match. `conditions` has one for each variable, or is NIL for their own.
    Query* make_query(List* conditions) const;

  private:
    bool find(Query* query);
    static bool find_in(Node* node, TracedClause* self);

    Query* clause_ = nullptr;
    WindowFunc* matched_ = nullptr;
    WindowClause* window_ = nullptr;
    List* around_ = NIL;  // the queries around the clause, innermost first
    const PatternSpec* spec_ = nullptr;
};

// `value` on the first or the last row of the match so far.
Node* at_first_row(Node* value);
Node* at_last_row(Node* value);

// A value of a key's type from its text, under the caller's settings.
Const* read_key(const char* text, Node* key);

}  // namespace rowmatch

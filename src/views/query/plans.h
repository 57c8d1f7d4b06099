// Runs a view's query, or its clause's input, over a slice of the source. Each form of slice is
// planned once, but see Plans::choose_plan.
#pragma once

#include "views/query/executor.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

// Each is one range of an index on the partition keys and the position.
struct Slice {
    const Value* keys = nullptr;
    int equal = 0;  // so many leading partition keys are as in `keys`
    int next = 0;   // if not 0, the B-tree strategy by which the next one compares with `keys`
    Value from{};   // if not NULL, rows before this position are left out
    Value to{};     // likewise those after this one, but for NULLs; only with `from`

    // If any, the ItemPointers of the slice's rows. Other tables' rows at those places come too.
    List* locations = NIL;

    int key_count() const { return equal + static_cast<int>(next != 0); }
};

class Plans {
  public:
    // `tables` is the number of tables that hold the source's rows.
    Plans(int32 view, const ViewQuery& view_query, bool indexed, int tables);

    // The clause's ORDER BY with its tie-breakers; good for equality only.
    const KeyTypes& row_order() const { return row_order_; }

    // Unless `in_order`, partitions come in any order. The scan's order key ends with the
    // partition's if it is of whole rows, or if planner_drops_partition_keys and the slice is not
    // one partition. With a feed, that alone decides the rows and their order.
    void match(const Slice& slice, bool in_order, const Observation& observation,
               RowReceiver& receiver);

    // The keys of the slice's partitions, in order. Leaving out the input's filters gives more
    // partitions than there are, but none of the filters' errors.
    void list_partitions(const Slice& slice, bool filtered, RowReceiver& receiver);

    // For each row of the slice, whatever the filters say: its partition's keys and its ctid.
    void locate_rows(const Slice& slice, RowReceiver& receiver);
    bool is_indexed() const { return indexed_; }

    // For a query with Frames: the position so many rows before or after that one, in a slice of
    // one partition. Past the last row it is NULL.
    Value frame_start(const Slice& slice);
    Value frame_end(const Slice& slice);

    // For after an error. The first call looks for rows whose partition key raises one. If there
    // are any it returns true, and all later scans leave them out.
    bool exclude_keyless_rows();

    // The error that the query would raise on the rows so excluded. Null if its filters drop them.
    ErrorData* keyless_error();

  private:
    enum class Purpose : uint8_t {
        match,
        match_in_order,
        match_fed,
        list,
        list_unfiltered,
        list_keyless,
        locate,
        find_null,
        rows_before,
        rows_after
    };
    enum class Bound : uint8_t { none, from, from_or_null, null };
    struct Form;
    struct Planned;

    void run(Purpose purpose, const Slice& slice, Bound bound, const Observation* observation,
             RowReceiver& receiver, int branch = 0);
    ParamListInfo parameters_for(const Slice& slice, Bound bound);
    PlannedStmt* choose_plan(const Form& form, ParamListInfo parameters);
    PlannedStmt* plan(const Form& form, ParamListInfo constants) const;
    List* key_conditions(const Form& form, const List* keys) const;
    List* branch_conditions(const Form& form, const Branch& branch) const;
    List* conditions(const Form& form, Query* clause) const;
    void add_first_conditions(const Form& form, Query* clause) const;
    void bound_summarized_rows(const Form& form, Query* clause) const;
    Query* neighbours(const Form& form, Query* clause) const;
    ErrorData* try_listing(Purpose purpose);
    bool has_null_position(const Slice& slice);

    int32 view_;
    const ViewQuery& view_query_;
    bool indexed_;
    int custom_plan_allowance_;  // in tables planned
    bool looked_for_keyless_ = false;
    Bitmapset* keyless_branches_ = nullptr;  // those whose rows are tested for a key
    MemoryContext context_;
    Query* query_;
    KeyTypes row_order_;
    List* planned_ = NIL;
};

}  // namespace rowmatch::views

// One log for many of an owner's views on a table. Its rows are those of a view's own log
// (change_log.h), marked with the run, transaction and command that wrote them (place.h).
#pragma once

#include "views/access/role.h"
#include "views/capture/change_log.h"
#include "views/capture/place.h"
#include "views/catalog/locks.h"

namespace rowmatch::views {

// The log with key "7_1", the first that view 7 began, is the table rowmatch_state.shared_7_1.
class SharedLog {
  public:
    static constexpr int order_columns = 3;  // the run, the transaction and the command
    static constexpr int time_column = 3;
    static constexpr int first_value_column = 4;

    // As that view sees it: the table counts only if it has the view's owner. Without a layout,
    // its rows have only the columns before the values.
    SharedLog(const Matview& view, const char* key, const BranchLayout* layout = nullptr);

    // InvalidOid if it is missing.
    Oid relation() const { return find_side_relation(*holder_, description_.name); }
    const char* key() const { return key_; }
    const SideTable& description() const { return description_; }
    bool is_intact() const;
    bool has_pages() const;
    int64 estimate_rows() const;

    // The type of each value column that the table has, whatever the layout.
    List* value_types() const;

    // As the view's owner.
    void create() const { create_side_table(*holder_, description_); }
    SideRelation* open(LOCKMODE mode) const;

    // Calls `visit` with each row that the active snapshot sees and the place has not applied,
    // until it returns false.
    template <class Visit>
    void scan(const LogPlace& place, Visit visit) const {
        SideRelation& table = *open(AccessShareLock);
        List* ranges = NIL;
        for (const int64* run : each<int64>(runs_in(table)))
            ranges = list_concat(ranges, place.unapplied(*run));
        scan(table, ranges, visit);
        table.close();
    }

    // For LogPlace::advance, when a view has applied all that it sees of those SharedLogs.
    static List* state_of_other_runs(const List* logs);

    // Deletes the rows that all those Matviews have applied, unless that means waiting for anyone.
    // `list_views` is called once the rows are chosen, so that it misses no view that needs them.
    template <class ListViews>
    void trim(ListViews list_views) const {
        if (try_lock_trimming(relation()))
            with_latest_snapshot([&] { remove_applied(list_views()); });
    }

  private:
    template <class Visit>
    static void scan(SideRelation& table, const List* ranges, Visit visit) {
        IndexCursor cursor(table, table.index());
        bool more = true;
        for (const TransactionRange* range : each<TransactionRange>(ranges)) {
            seek(cursor, *range);
            for (TupleTableSlot* row = nullptr; more && (row = cursor.next()) != nullptr;) {
                CHECK_FOR_INTERRUPTS();
                more = visit(row);
            }
        }
        cursor.close();
    }
    static void seek(IndexCursor& cursor, const TransactionRange& range);
    static List* runs_in(SideRelation& table);  // the current one comes last, rows or no rows
    bool has_rows_in(TransactionRange range) const;
    void remove_applied(const List* views) const;

    const char* key_;
    Matview* holder_;  // stands for the view, but has the key's second number as its id
    SideTable description_;
};

// InvalidOid if there is none, whoever owns it.
Oid shared_log_named(const char* key);

// The keys of those that the current role owns.
List* own_shared_logs();

// Null unless the relation is a shared log.
const char* key_of_shared_log(Oid relation);

// For a writer, who maintains no other. They are Relations, open for writing; NIL if the log has
// none. The numbers are the stored ones of its order columns.
List* open_order_indexes(Relation log, const AttrNumber* columns);

}  // namespace rowmatch::views

// One log for all of an owner's views that read the same key columns of a table. Its rows are those
// of a view's own log (change_log.h), marked with the transaction and command that wrote them.
#pragma once

#include "views/access/role.h"
#include "views/capture/change_log.h"
#include "views/capture/place.h"
#include "views/catalog/locks.h"

namespace rowmatch::views {

// The log with key "7_1", the first that view 7 began, is the table rowmatch_state.shared_7_1.
class SharedLog {
  public:
    static constexpr int transaction_column = 0;
    static constexpr int command_column = 1;
    static constexpr int time_column = 2;
    static constexpr int first_value_column = 3;

    // As that view sees it: the table counts only if it has the view's owner. Without a layout,
    // its rows have only the columns before the values.
    SharedLog(const Matview& view, const char* key, const BranchLayout* layout = nullptr);

    // InvalidOid if it is missing.
    Oid relation() const { return find_side_relation(*holder_, description_.name); }
    const char* key() const { return key_; }
    const SideTable& description() const { return description_; }
    bool is_intact() const;
    int64 estimate_rows() const;

    // As the view's owner.
    void create() const { create_side_table(*holder_, description_); }
    SideRelation* open(LOCKMODE mode) const;

    // Calls `visit` with each row that the active snapshot sees, until it returns false.
    template <class Visit>
    void scan(const List* transaction_ranges, Visit visit) const {
        SideRelation& table = *open(AccessShareLock);
        scan(table, transaction_ranges, visit);
        table.close();
    }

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
// none. The numbers are the stored ones of the transaction's and the command's column.
List* open_order_indexes(Relation log, AttrNumber transaction, AttrNumber command);

}  // namespace rowmatch::views

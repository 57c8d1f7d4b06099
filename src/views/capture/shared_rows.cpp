#include "views/capture/shared_rows.h"

namespace rowmatch::views {
namespace {

// The copy refers to no TOAST table, since the shared log may be dropped before it is used.
void copy_row(TupleTableSlot* shared, const Membership& membership, int first_column,
              RowBuffer& rows) {
    TupleTableSlot* row = rows.new_row();
    set_column(row, 0, value_of(Int32GetDatum(membership.layout.branch)));
    for (int i = 0; i < membership.layout.width(); i++) {
        const Value value = column_of(shared, SharedLog::first_value_column + i);
        const int length = TupleDescAttr(rows.descriptor(), first_column + i)->attlen;
        set_column(row, first_column + i, in_line(value, length));
    }
    set_column(row, rows.descriptor()->natts - 1, column_of(shared, SharedLog::time_column));
    rows.receive(row);
}

}  // namespace

// No code of a user's runs between the reading and the move, so no row can come between them.
RowBuffer* take_shared_rows(const Matview& view, const ViewQuery& view_query) {
    const List* memberships = memberships_to_read(view, view_query);
    if (memberships == NIL)
        return nullptr;
    const LogPlace place = LogPlace::read(view);
    auto* rows = make<RowBuffer>(descriptor_of(log_table(view, view_query).columns));
    MemoryContext scratch = new_context();
    for (const Membership* membership : each<Membership>(memberships)) {
        const int first = branch_layout(view, view_query, membership->layout.branch).first_column;
        membership->log.scan(place, [&](TupleTableSlot* row) {
            in_scratch(scratch, [&] { copy_row(row, *membership, first, *rows); });
            return true;
        });
    }
    MemoryContextDelete(scratch);
    finish_reading(view, memberships, place, rows->count());
    if (rows->count() > 0)
        return rows;
    rows->close();
    return nullptr;
}

void withdraw_shared_rows(const Matview& view, const ViewQuery& view_query) {
    RowBuffer* rows = copies_rows(view) ? take_shared_rows(view, view_query) : nullptr;
    if (rows == nullptr)
        return;
    SideRelation log(view, log_table(view, view_query));
    log.insert_all(*rows);
    log.close();
    rows->close();
    see_own_writes();
}

void check_place(const Matview& view, const ViewQuery& view_query) {
    if (shares_logs(view) && !LogPlace::read(view).is_set() &&
        memberships_of(view, view_query) != NIL)
        raise_damaged(view, Damage::to_state, "The record of what it has taken in is lost.");
}

}  // namespace rowmatch::views

#include "views/final/take_over.h"

#include "views/access/trees.h"
#include "views/capture/buffer.h"
#include "views/capture/replace.h"
#include "views/capture/shared_rows.h"
#include "views/final/rejected.h"
#include "views/final/row_converter.h"
#include "views/final/stores.h"

namespace rowmatch::views {
namespace {

[[noreturn]] void refuse_other(const Matview& view, const char* what) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot change the %s of materialized view \"%s\"", what, view.name()),
            errdetail("A view that emits final matches has taken in rows by the old query."),
            errhint("Create another view for the new query."));
}

void refuse_if(const Matview& view, const char* problem) {
    if (problem != nullptr)
        ereport(
            ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("materialized view \"%s\" lacks values that the new query reads", view.name()),
            errdetail_internal("%s", problem),
            errhint("Change the query when the view no longer holds those rows, or create "
                    "another view."));
}

// The stored query does not say where its own ORDER BY ends; see ties.h for what follows it.
bool may_break_ties(const EventLayout& layout, const RowForm& form, int key) {
    bool is_read = false;
    for (TargetEntry* output :
         each<TargetEntry>(find_clause(layout.view_query.query)->targetList)) {
        for_each_var(as_node(output), [&](const Var* column) {
            is_read |= !output->resjunk && column->varattno == key + 1;
        });
    }

    bool may = !layout.event_order()[key].descending;
    for (int i = 0; may && !is_read && i < list_length(form.branches); i++) {
        auto* value = static_cast<Node*>(list_nth(form.branch(i).values, key));
        may = IsA(value, Var)
                  ? list_member_int(primary_key_columns(layout.view_query.branch(i).table),
                                    castNode(Var, value)->varattno)
                  : IsA(value, Const) || IsA(value, CollateExpr);
    }
    return may;
}

bool only_breaks_ties_from(const EventLayout& layout, const RowForm& form, int first) {
    bool only = first > layout.position_column();
    for (int key = first; only && key < layout.event_order().count; key++)
        only = may_break_ties(layout, form, key);
    return only;
}

void check_same_keys(const Matview& view, const EventLayout& a, const EventLayout& b) {
    const RowForm form_a = RowForm::of_events(a);
    const RowForm form_b = RowForm::of_events(b);
    int common = 0;
    while (common < Min(a.event_order().count, b.event_order().count) &&
           form_a.has_same_column(form_b, common) &&
           a.event_order()[common].descending == b.event_order()[common].descending &&
           a.event_order()[common].nulls_first == b.event_order()[common].nulls_first)
        common++;
    if (a.position_column() != b.position_column() || common < a.position_column())
        refuse_other(view, "PARTITION BY");
    if (!only_breaks_ties_from(a, form_a, common) || !only_breaks_ties_from(b, form_b, common))
        refuse_other(view, "ORDER BY");
}

RowBuffer& buffer_for(const SideTable& table) {
    return *make<RowBuffer>(descriptor_of(table.columns));
}

// Closes the buffer.
void insert_into(const Matview& view, const SideTable& description, RowBuffer& rows) {
    SideRelation table(view, description);
    rows.for_each([&](TupleTableSlot* row) { table.insert(row); });
    table.close();
    rows.close();
}

// Of the side tables whose rows start with an event.
class EventConversion {
  public:
    EventConversion(const Matview& view, const EventLayout& from, const EventLayout& to)
        : view_(view),
          from_(from),
          to_(to),
          origins_(from),
          from_form_(RowForm::of_events(from)),
          to_form_(RowForm::of_events(to)) {}

    void run() const {
        if (from_form_.is_same(to_form_))
            return;
        convert_needed(waiting_table(from_), waiting_table(to_));
        convert_needed(held_table(view_, from_), held_table(view_, to_));
        convert_rejected();
        see_own_writes();
    }

  private:
    RowConverter converter_for(const SideTable& old_table) const {
        return {to_.view_query, from_form_, to_form_,
                list_copy_tail(old_table.columns, from_.event_width())};
    }

    void convert_needed(const SideTable& old_table, const SideTable& new_table) const;
    void convert_rejected() const;

    const Matview& view_;
    const EventLayout& from_;
    const EventLayout& to_;
    EventOrigins origins_;
    RowForm from_form_;
    RowForm to_form_;
};

void EventConversion::convert_needed(const SideTable& old_table, const SideTable& new_table) const {
    RowConverter converter = converter_for(old_table);
    SideRelation table(view_, old_table);
    table.for_each([&](TupleTableSlot* event) {
        refuse_if(view_, converter.add(event, origins_.branch_of(event)));
    });
    table.close();
    RowBuffer& rows = buffer_for(new_table);
    converter.finish(rows);
    replace_side_table(view_, new_table);
    insert_into(view_, new_table, rows);
}

// A late row that gives no new event stays listed, but can no longer be taken in again.
void EventConversion::convert_rejected() const {
    const SideTable old_table = rejected_table(from_);
    const SideTable new_table = rejected_table(to_);
    RowConverter converter = converter_for(old_table);
    SideRelation table(view_, old_table);
    table.for_each([&](TupleTableSlot* row) {
        if (!column_of(row, from_.position_column()).null)
            converter.add(row, origins_.branch_of(row));
    });
    RowBuffer& rows = buffer_for(new_table);
    converter.finish(rows);

    // Their numbers are consecutive, and so differ in these bits.
    const auto low_bits = [](TupleTableSlot* row, const EventLayout& layout) {
        return static_cast<int>(int8_in(row, layout.event_width()) % max_rejected_rows);
    };
    Bitmapset* converted = nullptr;
    rows.for_each(
        [&](TupleTableSlot* row) { converted = bms_add_member(converted, low_bits(row, to_)); });
    RowBuffer& others = buffer_for(new_table);
    table.for_each([&](TupleTableSlot* row) {
        if (bms_is_member(low_bits(row, from_), converted))
            return;
        TupleTableSlot* listed = others.new_row();
        copy_columns(row, listed, list_length(old_table.columns) - from_.event_width(),
                     from_.event_width(), to_.event_width());
        others.receive(listed);
    });
    table.close();
    replace_side_table(view_, new_table);
    insert_into(view_, new_table, rows);
    insert_into(view_, new_table, others);
}

}  // namespace

TakeOver::TakeOver(const RefreshContext& refresh, const ViewQuery& old_query)
    : view_(refresh.view), old_query_(old_query), new_query_(refresh.view_query) {
    if (!old_query_.has_same_sources(new_query_))
        refuse_other(view_, "sources");
    check_same_keys(view_, EventLayout(old_query_), EventLayout(new_query_));
}

void TakeOver::convert_events() const {
    const EventLayout from(old_query_);
    const EventLayout to(new_query_);
    EventConversion(view_, from, to).run();

    Stores stores(view_, to, false, RowExclusiveLock);
    stores.partitions.close_gaps();
    see_own_writes();
    stores.partitions.reopen({}, stores.waiting);
    stores.close();
    see_own_writes();
}

RowBuffer& TakeOver::take_changes() const {
    const SideTable old_table = log_table(view_, old_query_);
    const RowForm from = RowForm::of_log(EventLayout(old_query_));
    RowConverter converter(new_query_, from, RowForm::of_log(EventLayout(new_query_)),
                           list_copy_tail(old_table.columns, from.width()));
    RowBuffer& rows = buffer_for(log_table(view_, new_query_));
    take_logged_rows(view_, old_query_, [&](TupleTableSlot* row) {
        if (const int branch = branch_of(row, old_query_); branch >= 0)
            refuse_if(view_, converter.add(row, branch));
        else
            rows.receive(rows.new_row());
    });
    converter.finish(rows);
    see_own_writes();
    return rows;
}

void TakeOver::replace_log() const {
    if (is_captured_alike(view_, &old_query_, &new_query_))
        return;
    keep_writers_out(new_query_);
    flush_changes();
    with_latest_snapshot([&] {
        RowBuffer& rows = take_changes();
        replace_capture(view_, &old_query_, &new_query_);
        insert_into(view_, log_table(view_, new_query_), rows);
    });
}

}  // namespace rowmatch::views

#include "views/final/moved_rows.h"

namespace rowmatch::views {

MovedRows::MovedRows(const EventLayout& layout, const EventOrigins& origins)
    : layout_(layout),
      origins_(origins),
      slot_(MakeSingleTupleTableSlot(descriptor_of(layout.event_columns(false)),
                                     &TTSOpsMinimalTuple)),
      context_(new_context()) {
    for (int branch = 0; branch < list_length(layout.view_query.branches); branch++) {
        if (!origins.is_keyed(branch))
            continue;
        keyed_branches_ = bms_add_member(keyed_branches_, branch);
        for (int i = layout.event_order().count; i < layout.event_width(); i++) {
            if (origins.is_looked_up(branch, i))
                looked_up_columns_ = bms_add_member(looked_up_columns_, i);
        }
    }
}

void MovedRows::restart() {
    MemoryContextReset(context_);
    events_ = NIL;
    key_ = nullptr;
    passed_ = 0;
}

bool MovedRows::is_keyed(TupleTableSlot* event) const {
    return keyed_branches_ != nullptr && !column_of(event, layout_.position_column()).null &&
           bms_is_member(origins_.branch_of(event), keyed_branches_);
}

int MovedRows::compare(TupleTableSlot* a, TupleTableSlot* b) const {
    int order = 0;
    for (int i = 0; i < layout_.event_order().count && order == 0; i++)
        order = layout_.event_order()[i].compare(column_of(a, i), column_of(b, i));
    return order;
}

bool MovedRows::is_same(TupleTableSlot* a, TupleTableSlot* b) const {
    for (int i = 0; i < layout_.event_width(); i++) {
        if (bms_is_member(i, looked_up_columns_))
            continue;
        const FormData_pg_attribute* column = TupleDescAttr(slot_->tts_tupleDescriptor, i);
        if (!same_image(column_of(a, i), column_of(b, i), column->attbyval, column->attlen))
            return false;
    }
    return true;
}

void MovedRows::remember(TupleTableSlot* event) {
    in_context(context_, [&] { events_ = lappend(events_, ExecCopySlotMinimalTuple(event)); });
}

TupleTableSlot* MovedRows::remembered(int index) {
    return ExecStoreMinimalTuple(static_cast<MinimalTuple>(list_nth(events_, index)), slot_, false);
}

bool MovedRows::is_repeat(TupleTableSlot* event) {
    if (!is_keyed(event))
        return false;
    if (events_ != NIL && compare(remembered(0), event) != 0)
        restart();
    for (int i = 0; i < list_length(events_); i++) {
        if (is_same(remembered(i), event))
            return true;
    }
    remember(event);
    return false;
}

bool MovedRows::is_held(TupleTableSlot* event, Partitions& partitions) {
    if (!is_keyed(event))
        return false;
    const KeyTypes& key_types = layout_.view_query.partition;
    if (key_ == nullptr || key_types.compare(event, key_) != 0) {
        restart();
        TupleTableSlot* copy = nullptr;
        in_context(context_, [&] {
            key_ = key_types.read(event, 0);
            copy = MakeSingleTupleTableSlot(slot_->tts_tupleDescriptor, &TTSOpsVirtual);
        });
        partitions.for_each_held(key_, [&](const Partitions::Held& held) {
            copy_columns(held.event, blank(copy), layout_.event_width());
            remember(copy);
        });
    }
    for (int i = passed_; i < list_length(events_); i++) {
        const int order = compare(remembered(i), event);
        if (order > 0)
            break;
        if (order < 0)
            passed_ = i + 1;
        else if (is_same(slot_, event))
            return true;
    }
    return false;
}

}  // namespace rowmatch::views

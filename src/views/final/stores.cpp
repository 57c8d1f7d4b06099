#include "views/final/stores.h"

namespace rowmatch::views {

SideTable waiting_table(const EventLayout& layout) {
    const SideIndex order{"order", list_make1(psprintf("value_%d", layout.position_column() + 1))};
    return {"waiting", layout.event_columns(true), list_make1(make<SideIndex>(order))};
}

SideTable held_table(const EventLayout& layout) {
    const SideIndex key{"key", column_names("value", layout.position_column(), "row_number")};
    return {"held", add_column(layout.event_columns(true), "row_number", INT8OID),
            list_make1(make<SideIndex>(key))};
}

SideTable partitions_table(const EventLayout& layout) {
    const ViewQuery& view_query = layout.view_query;
    List* columns = add_columns(NIL, "partition", view_query.partition);
    columns = add_column(columns, "opened", *view_query.position);
    for (const char* name : {"next_row", "matches", "covered"})
        columns = add_column(columns, name, INT8OID);
    const SideIndex key{"key", column_names("partition", view_query.partition.count, "next_row")};
    const SideIndex age{
        .name = "age", .columns = list_make1(pstrdup("opened")), .omits_nulls = true};
    return {"partitions", columns, list_make2(make<SideIndex>(key), make<SideIndex>(age))};
}

Waiting::Waiting(const Matview& view, const EventLayout& layout)
    : layout_(layout), table_(view, waiting_table(layout)), cursor_(table_, table_.index()) {}

void Waiting::close() {
    cursor_.close();
    table_.close();
}

void Waiting::insert(TupleTableSlot* event) {
    TupleTableSlot* row = table_.new_row();
    copy_columns(event, row, layout_.event_width());
    table_.insert(row);
}

void Waiting::seek(int strategy, Value position) {
    ScanKeyData key;
    set_scan_key(&key, 0, *layout_.view_query.position, strategy, position);
    cursor_.seek(&key, 1);
}

Partitions::Partitions(const Matview& view, const EventLayout& layout)
    : layout_(layout),
      states_(view, partitions_table(layout)),
      held_(view, held_table(layout)),
      by_key_(states_, states_.index(0)),
      by_age_(states_, states_.index(1)),
      held_by_key_(held_, held_.index()) {}

void Partitions::close() {
    held_by_key_.close();
    by_age_.close();
    by_key_.close();
    held_.close();
    states_.close();
}

void Partitions::seek(IndexCursor& cursor, const Value* key) {
    ScanKeyData keys[INDEX_MAX_KEYS];
    const int count = layout_.view_query.partition.count;
    for (int i = 0; i < count; i++)
        set_scan_key(&keys[i], i, layout_.view_query.partition[i], BTEqualStrategyNumber, key[i]);
    cursor.seek(keys, count);
}

bool Partitions::take_state(const Value* key, PartitionState* state) {
    seek(by_key_, key);
    TupleTableSlot* row = by_key_.next();
    if (row == nullptr)
        return false;
    int column = layout_.position_column();
    for (int64_t* field : {&state->next.row, &state->next.matches, &state->next.covered})
        *field = DatumGetInt64(column_of(row, ++column).datum);
    states_.remove(row);
    return true;
}

void Partitions::put_state(const Value* key, const PartitionState& state) {
    TupleTableSlot* row = states_.new_row();
    layout_.view_query.partition.write(row, 0, key);
    int column = layout_.position_column();
    set_column(row, column, state.opened);
    for (const int64 field : {state.next.row, state.next.matches, state.next.covered})
        set_column(row, ++column, value_of(Int64GetDatum(field)));
    states_.insert(row);
}

void Partitions::hold(TupleTableSlot* event, int64 number) {
    TupleTableSlot* row = held_.new_row();
    copy_columns(event, row, layout_.event_width());
    set_column(row, layout_.event_width(), value_of(Int64GetDatum(number)));
    held_.insert(row);
}

}  // namespace rowmatch::views

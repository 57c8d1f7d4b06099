#include "views/final/watermark_state.h"

namespace rowmatch::views {
namespace {

enum Column : uint8_t {
    highest_column,
    watermark_column,
    late_rows_column,
    emitted_column,
    rejected_column,
    attempts_expire_column,
};

}  // namespace

SideTable watermark_table(const Matview& view, const ViewQuery& view_query) {
    List* columns = NIL;
    for (const char* name : {"highest", "watermark"})
        columns = add_column(columns, name, *view_query.position);
    for (const char* name : {"late_rows", "emitted"})
        columns = add_column(columns, name, INT8OID);
    if (!view.is_format_1)
        columns = add_column(add_column(columns, "rejected", INT8OID), "attempts_expire", BOOLOID);
    return {.name = "watermark", .columns = columns, .has_one_row = true};
}

WatermarkState* WatermarkState::read(const Matview& view, const ViewQuery& view_query) {
    const KeyType& type = *view_query.position;
    WatermarkState* state = nullptr;
    SideRelation table(view, watermark_table(view, view_query), AccessShareLock);
    table.for_each([&](TupleTableSlot* row) {
        state = make<WatermarkState>(WatermarkState{
            type.copy(column_of(row, highest_column)), type.copy(column_of(row, watermark_column)),
            int8_in(row, late_rows_column), int8_in(row, emitted_column)});
        state->is_from_format_1 = view.is_format_1 || column_of(row, attempts_expire_column).null;
        if (!state->is_from_format_1) {
            state->rejected = int8_in(row, rejected_column);
            state->attempts_expire = DatumGetBool(column_of(row, attempts_expire_column).datum);
        }
    });
    table.close();
    return state;
}

void WatermarkState::write(const Matview& view, const ViewQuery& view_query) const {
    SideRelation table(view, watermark_table(view, view_query));
    TupleTableSlot* row = table.new_row();
    int column = 0;
    for (Value value : {highest, watermark, int8_value(late_rows), int8_value(emitted),
                        int8_value(rejected), value_of(BoolGetDatum(attempts_expire))})
        set_column(row, column++, value);
    table.replace_only_row(row);
    table.close();
}

}  // namespace rowmatch::views

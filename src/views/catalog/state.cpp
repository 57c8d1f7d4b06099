// is_overwritten is a second row, with no generation. It needs no lock, and a load of the first row
// can come before or after it.
#include "views/catalog/state.h"

#include "views/access/role.h"
#include "views/catalog/format_1.h"

namespace rowmatch::views {
namespace {

constexpr std::pair<const char*, int64 ViewState::*> numbers[] = {
    {"generation", &ViewState::generation},
    {"skip_degradations", &ViewState::skip_degradations},
    {"rebuild_estimate", &ViewState::rebuild_estimate},
    {"rebuild_microseconds", &ViewState::rebuild_microseconds},
};

constexpr std::pair<const char*, bool ViewState::*> flags[] = {
    {"populated", &ViewState::populated},
    {"rebuilding", &ViewState::rebuilding},
};

constexpr std::pair<const char*, const char * ViewState::*> texts[] = {
    {"error_code", &ViewState::error_code},
    {"error_message", &ViewState::error_message},
};

constexpr std::pair<const char*, TimestampTz ViewState::*> times[] = {
    {"last_refresh", &ViewState::last_refresh},
    {"error_time", &ViewState::error_time},
};

bool is_mark(TupleTableSlot* row) {
    return column_of(row, 0).null;
}

// 0 if the snapshot sees no row.
int64 location_of_state(const Matview& view) {
    int64 location = 0;
    SideRelation table(view, state_table(), AccessShareLock);
    table.for_each([&](TupleTableSlot* row) {
        if (!is_mark(row))
            location = location_of(row);
    });
    table.close();
    return location;
}

}  // namespace

SideTable state_table() {
    List* columns = NIL;
    for (const auto& [name, member] : numbers)
        columns = add_column(columns, name, INT8OID);
    for (const auto& [name, member] : flags)
        columns = add_column(columns, name, BOOLOID);
    for (const auto& [name, member] : texts)
        columns = add_column(columns, name, TEXTOID);
    for (const auto& [name, member] : times)
        columns = add_column(columns, name, TIMESTAMPTZOID);
    return {.name = "state", .columns = columns, .has_one_row = true};
}

ViewState read_state(const Matview& view) {
    if (view.is_format_1)
        return format_1::read_state(view);
    ViewState state;
    SideRelation table(view, state_table(), AccessShareLock);
    with_latest_snapshot([&] {
        table.for_each([&](TupleTableSlot* row) {
            if (is_mark(row) || std::exchange(state.is_stored, true)) {
                state.is_overwritten = true;
                return;
            }
            for (const auto& [name, member] : numbers)
                state.*member = int8_in(row, table.column(name));
            for (const auto& [name, member] : flags)
                state.*member = DatumGetBool(column_of(row, table.column(name)).datum);
            for (const auto& [name, member] : texts) {
                if (!column_of(row, table.column(name)).null)
                    state.*member = text_in(row, table.column(name));
            }
            for (const auto& [name, member] : times)
                state.*member = int8_in(row, table.column(name));
        });
    });
    table.close();
    state.is_overwritten |= state.generation < 0 || state.generation > PG_INT64_MAX / 2;
    return state;
}

bool is_state_in_snapshot(const Matview& view) {
    int64 latest = 0;
    with_latest_snapshot([&] { latest = location_of_state(view); });
    return location_of_state(view) == latest;
}

void save_state(const Matview& view, ViewState& state) {
    SideRelation table(view, state_table());
    TupleTableSlot* row = table.new_row();
    for (const auto& [name, member] : numbers)
        set_column(row, table.column(name), int8_value(state.*member));
    for (const auto& [name, member] : flags)
        set_column(row, table.column(name), value_of(BoolGetDatum(state.*member)));
    for (const auto& [name, member] : texts)
        set_column(row, table.column(name), text_value(state.*member));
    for (const auto& [name, member] : times)
        set_column(row, table.column(name), {Int64GetDatum(state.*member), state.*member == 0});

    with_latest_snapshot([&] {
        table.replace_only_row(row);
        table.close();
    });
    CommandCounterIncrement();
    state.is_stored = true;
}

// Not through Table, which would run the owner's triggers and index expressions.
void mark_overwritten(const Matview& view) {
    const Oid oid = find_side_relation(view, "state");
    if (get_rel_relkind(oid) != RELKIND_RELATION)
        return;
    Relation table = table_open(oid, RowExclusiveLock);
    TupleTableSlot* row = MakeSingleTupleTableSlot(RelationGetDescr(table), &TTSOpsVirtual);
    simple_table_tuple_insert(table, blank(row));
    ExecDropSingleTupleTableSlot(row);
    table_close(table, NoLock);
}

void check_not_overwritten(const Matview& view, const ViewState& state) {
    if (state.is_overwritten)
        raise_damaged(view, Damage::to_state,
                      "Its side tables were written by SQL, as by a restore of data without "
                      "--disable-triggers.");
}

}  // namespace rowmatch::views

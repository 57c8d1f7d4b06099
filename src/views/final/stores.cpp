#include "views/final/stores.h"

#include <algorithm>

#include "views/final/watermark_state.h"

namespace rowmatch::views {
namespace {

// The columns that follow the key.
enum StateColumn : uint8_t { opened, next_row, matches, covered, deadline };
enum MarkColumn : uint8_t { mark_branch, mark_highest, mark_watermark, mark_ahead };

SideIndex* index_on(const char* name, List* columns) {
    return make<SideIndex>(SideIndex{name, columns});
}

SideIndex* position_index(const char* name, const char* column) {
    return make<SideIndex>(
        SideIndex{.name = name, .columns = list_make1(pstrdup(column)), .omits_nulls = true});
}

char* position_name(const EventLayout& layout) {
    return psprintf("value_%d", layout.position_column() + 1);
}

SideTable prepare_waiting(const Matview& view, const EventLayout& layout, bool by_key) {
    SideTable table = waiting_table(layout);
    if (by_key) {
        List* columns = column_names("value", layout.position_column(), position_name(layout));
        table.indexes = lappend(table.indexes, index_on("key", columns));
        create_missing_indexes(view, table);
    }
    return table;
}

// Returns how many scan keys that is.
int set_key(ScanKey keys, const KeyTypes& types, const Value* key) {
    for (int i = 0; i < types.count; i++)
        set_scan_key(&keys[i], i, types[i], BTEqualStrategyNumber, key[i]);
    return types.count;
}

}  // namespace

SideTable waiting_table(const EventLayout& layout) {
    return {"waiting", layout.event_columns(true),
            list_make1(index_on("order", list_make1(position_name(layout))))};
}

SideTable held_table(const Matview& view, const EventLayout& layout) {
    List* columns = add_column(layout.event_columns(true), "row_number", INT8OID);
    if (!view.is_format_1)
        columns = add_column(columns, "rejected", BOOLOID);
    List* key = column_names("value", layout.position_column(), "row_number");
    return {"held", columns, list_make1(index_on("key", key))};
}

SideTable partitions_table(const Matview& view, const EventLayout& layout) {
    const ViewQuery& view_query = layout.view_query;
    List* columns = add_columns(NIL, "partition", view_query.partition);
    columns = add_column(columns, "opened", *view_query.position);
    for (const char* name : {"next_row", "matches", "covered"})
        columns = add_column(columns, name, INT8OID);
    List* key = column_names("partition", view_query.partition.count, "next_row");
    List* indexes = list_make2(index_on("key", key), position_index("age", "opened"));
    if (view.is_format_1)
        return {"partitions", columns, indexes};
    return {"partitions", add_column(columns, "deadline", *view_query.position),
            lappend(indexes, position_index("due", "deadline"))};
}

SideTable marks_table(const EventLayout& layout) {
    const ViewQuery& view_query = layout.view_query;
    List* columns =
        add_column(add_columns(NIL, "partition", view_query.partition), "branch", INT4OID);
    for (const char* name : {"highest", "watermark", "ahead"})
        columns = add_column(columns, name, *view_query.position);
    List* key = column_names("partition", view_query.partition.count, "branch");
    return {"marks", columns,
            list_make2(index_on("key", key), position_index("order", "watermark"))};
}

PositionCursor::PositionCursor(SideRelation& table, int index, int column, const KeyType& type)
    : cursor_(table, table.index(index)), column_(column), type_(type) {}

void PositionCursor::seek(int strategy, Value bound) {
    is_empty_ = bound.null && strategy < BTEqualStrategyNumber;
    ScanKeyData key;
    if (bound.null)
        ScanKeyEntryInitialize(&key, SK_ISNULL | SK_SEARCHNOTNULL, 1, InvalidStrategy, InvalidOid,
                               InvalidOid, InvalidOid, 0);
    else
        set_scan_key(&key, 0, type_, strategy, bound);
    cursor_.seek(&key, 1);
}

TupleTableSlot* PositionCursor::next(ScanDirection direction) {
    return is_empty_ ? nullptr : cursor_.next(direction);
}

Value PositionCursor::first_from(Value bound) {
    seek(BTGreaterEqualStrategyNumber, bound);
    TupleTableSlot* row = next();
    return row != nullptr ? type_.copy(column_of(row, column_)) : Value{};
}

Value PositionCursor::last() {
    seek(BTGreaterStrategyNumber, {});
    TupleTableSlot* row = next(BackwardScanDirection);
    return row != nullptr ? type_.copy(column_of(row, column_)) : Value{};
}

Waiting::Waiting(const Matview& view, const EventLayout& layout, bool by_key, LOCKMODE mode)
    : layout_(layout),
      table_(view, prepare_waiting(view, layout, by_key), mode),
      by_position_(table_, 0, layout.position_column(), *layout.view_query.position) {
    if (by_key)
        by_key_ = make<IndexCursor>(table_, table_.index(1));
}

void Waiting::close() {
    if (by_key_ != nullptr)
        by_key_->close();
    by_position_.close();
    table_.close();
}

void Waiting::insert(TupleTableSlot* event) {
    TupleTableSlot* row = table_.new_row();
    copy_columns(event, row, layout_.event_width());
    table_.insert(row);
}

IndexCursor& Waiting::of_key(const Value* key, int strategy, Value bound) {
    ScanKeyData keys[INDEX_MAX_KEYS];
    const int count = set_key(keys, layout_.view_query.partition, key);
    if (!bound.null)
        set_scan_key(&keys[count], count, *layout_.view_query.position, strategy, bound);
    by_key_->seek(keys, bound.null ? count : count + 1);
    return *by_key_;
}

Partitions::Partitions(const Matview& view, const EventLayout& layout, LOCKMODE mode)
    : layout_(layout),
      states_(view, partitions_table(view, layout), mode),
      held_(view, held_table(view, layout), mode),
      by_key_(states_, states_.index(0)),
      by_opened_(states_, 1, layout.position_column() + opened, *layout.view_query.position),
      by_deadline_(states_, 2, layout.position_column() + deadline, *layout.view_query.position),
      held_by_key_(held_, held_.index()) {}

void Partitions::close() {
    held_by_key_.close();
    by_deadline_.close();
    by_opened_.close();
    by_key_.close();
    held_.close();
    states_.close();
}

TupleTableSlot* Partitions::find(const Value* key) {
    ScanKeyData keys[INDEX_MAX_KEYS];
    by_key_.seek(keys, set_key(keys, layout_.view_query.partition, key));
    return by_key_.next();
}

void Partitions::seek_held(const Value* key) {
    ScanKeyData keys[INDEX_MAX_KEYS];
    held_by_key_.seek(keys, set_key(keys, layout_.view_query.partition, key));
}

PartitionState Partitions::state_in(TupleTableSlot* row) const {
    const int first = layout_.position_column();
    return {{int8_in(row, first + next_row), int8_in(row, first + matches),
             int8_in(row, first + covered)},
            column_of(row, first + opened),
            column_of(row, first + deadline)};
}

void Partitions::put_state(const Value* key, const PartitionState& state) {
    TupleTableSlot* row = states_.new_row();
    layout_.view_query.partition.write(row, 0, key);
    int column = layout_.position_column();
    for (const Value value :
         {state.opened, int8_value(state.next.row), int8_value(state.next.matches),
          int8_value(state.next.covered), state.deadline})
        set_column(row, column++, value);
    states_.insert(row);
}

void Partitions::hold(const Held& held) {
    const int width = layout_.event_width();
    TupleTableSlot* row = held_.new_row();
    copy_columns(held.event, row, width);
    set_column(row, width, int8_value(held.number));
    set_column(row, width + 1, {BoolGetDatum(true), !held.is_rejected});
    held_.insert(row);
}

void Partitions::reopen(Value watermark, Waiting& waiting) {
    MemoryContext scratch = new_context();
    states_.for_each([&](TupleTableSlot* row) {
        in_scratch(scratch, [&] { reopen(row, watermark, waiting); });
    });
}

void Partitions::reopen(TupleTableSlot* row, Value watermark, Waiting& waiting) {
    const KeyType& type = *layout_.view_query.position;
    const Value* key = layout_.view_query.partition.read(row, 0);
    const Resume next = state_in(row).next;
    PartitionState state{next, {}, {}};
    for_each_held(key, [&](const Held& held) {
        const Value position = column_of(held.event, layout_.position_column());
        if (watermark.null || is_below(position, watermark, type)) {
            if (held.number == next.row)
                state.opened = state.deadline = type.copy(position);
            return;
        }
        if (held.number >= next.row)
            waiting.insert(held.event);
        held_.remove(held.event);
        state.next.row = std::min(state.next.row, held.number);
        state.next.covered = std::min(state.next.covered, held.number);
    });
    remove(row);
    put_state(key, state);
}

void Partitions::close_gaps() {
    MemoryContext scratch = new_context();
    states_.for_each([&](TupleTableSlot* row) { in_scratch(scratch, [&] { close_gaps(row); }); });
}

// The next attempt keeps its number.
void Partitions::close_gaps(TupleTableSlot* row) {
    const Value* key = layout_.view_query.partition.read(row, 0);
    PartitionState state = state_in(row);
    int64 number = state.next.row;
    int64 covered = std::min(state.next.covered, state.next.row);
    for_each_held(key, [&](const Held& held) {
        number -= held.number < state.next.row;
        covered += held.number >= state.next.row && held.number < state.next.covered;
    });
    for_each_held(key, [&](const Held& held) {
        if (held.number != number) {
            hold({held.event, number, held.is_rejected});
            held_.remove(held.event);
        }
        number++;
    });
    if (std::exchange(state.next.covered, covered) != covered) {
        put_state(key, state);
        remove(row);
    }
}

Marks::Marks(const Matview& view, const EventLayout& layout, LOCKMODE mode)
    : view_query_(layout.view_query),
      no_key_(make_array<Value>(view_query_.partition.count)),
      table_(view, marks_table(layout), mode),
      by_key_(table_, table_.index(0)),
      by_watermark_(table_, 1, layout.position_column() + mark_watermark, *view_query_.position) {
    std::fill_n(no_key_, view_query_.partition.count, Value{});
}

void Marks::close() {
    by_watermark_.close();
    by_key_.close();
    table_.close();
}

TupleTableSlot* Marks::find(const Value* key, int branch) {
    ScanKeyData keys[INDEX_MAX_KEYS];
    const int count = set_key(keys, view_query_.partition, key);
    ScanKeyInit(&keys[count], static_cast<AttrNumber>(count + 1), BTEqualStrategyNumber, F_INT4EQ,
                Int32GetDatum(branch));
    by_key_.seek(keys, count + 1);
    return by_key_.next();
}

Mark Marks::read(const Value* key, int branch) {
    TupleTableSlot* row = find(key, branch);
    const auto copy = [&](MarkColumn column) {
        return view_query_.position->copy(column_of(row, view_query_.partition.count + column));
    };
    return row != nullptr ? Mark{copy(mark_highest), copy(mark_watermark), copy(mark_ahead)}
                          : Mark{};
}

void Marks::write(const Value* key, int branch, const Mark& mark) {
    if (TupleTableSlot* old = find(key, branch))
        table_.remove(old);
    TupleTableSlot* row = table_.new_row();
    view_query_.partition.write(row, 0, key);
    int column = view_query_.partition.count;
    for (const Value value :
         {value_of(Int32GetDatum(branch)), mark.highest, mark.watermark, mark.ahead})
        set_column(row, column++, value);
    table_.insert(row);
}

void Marks::forget_keys_up_to(Value watermark) {
    by_watermark_.seek(BTLessEqualStrategyNumber, watermark);
    while (TupleTableSlot* row = by_watermark_.next())
        table_.remove(row);
}

}  // namespace rowmatch::views

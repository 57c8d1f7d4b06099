#include "views/final/stores.h"

#include "views/access/role.h"
#include "views/final/watermark_state.h"
#include "views/lifecycle/storage.h"
#include "views/output/failures.h"

namespace rowmatch::views {
namespace {

constexpr int offset_bits = 16;

char* index_name(const Matview& view, Part part, const char* suffix) {
    return psprintf("%s_%s", part_name(view.id, part), suffix);
}

Oid index_oid(const Matview& view, Part part, const char* suffix) {
    const char* name = index_name(view, part, suffix);
    const Oid oid = get_relname_relid(name, schema_oid());
    if (!OidIsValid(oid))
        elog(ERROR, "index \"rowmatch.%s\" is missing", name);
    return oid;
}

void create_index(const Matview& view, Part part, const char* suffix, const char* definition) {
    as_role(extension_owner(), [&] {
        run_statement(psprintf("CREATE INDEX %s ON rowmatch.%s %s", index_name(view, part, suffix),
                               part_name(view.id, part), definition));
    });
}

// As "(prefix_1, prefix_2, last)".
char* key_list(const char* prefix, int count, const char* last) {
    StringInfoData text;
    initStringInfo(&text);
    for (int i = 1; i <= count; i++)
        appendStringInfo(&text, "%s_%d, ", prefix, i);
    return psprintf("(%s%s)", text.data, last);
}

void compare_with(ScanKey key, int column, const KeyType& type, int strategy) {
    ScanKeyEntryInitialize(key, 0, static_cast<AttrNumber>(column + 1), strategy, InvalidOid,
                           type.collation, get_opcode(type.operator_for(strategy)), 0);
}

}  // namespace

void create_stores(const Matview& view, const EventLayout& layout) {
    const ViewQuery& view_query = layout.view_query;
    List* states = add_columns(NIL, "partition", view_query.partition);
    states = add_column(states, "opened", *view_query.position);
    for (const char* name : {"next_row", "matches", "covered"})
        states = add_column(states, name, INT8OID);

    create_private_table(view, Part::log, layout.log_columns(true));
    create_private_table(view, Part::clock, WatermarkState::columns(view_query));
    create_private_table(view, Part::waiting, layout.event_columns(true));
    create_private_table(view, Part::held,
                         add_column(layout.event_columns(true), "row_number", INT8OID));
    create_private_table(view, Part::partitions, states);
    create_private_table(view, Part::failures, Failure::columns(view_query));

    const int count = view_query.partition.count;
    create_index(view, Part::waiting, "order",
                 psprintf("(value_%d)", layout.position_column() + 1));
    create_index(view, Part::held, "key", key_list("value", count, "row_number"));
    create_index(view, Part::partitions, "key", key_list("partition", count, "next_row"));
    create_index(view, Part::partitions, "age", "(opened) WHERE opened IS NOT NULL");
}

Waiting::Waiting(const Matview& view, const EventLayout& layout)
    : layout_(layout),
      table_(part_oid(view, Part::waiting)),
      cursor_(table_, index_oid(view, Part::waiting, "order")) {}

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
    compare_with(&key, 0, *layout_.view_query.position, strategy);
    key.sk_argument = position.datum;
    cursor_.seek(&key, 1);
}

Partitions::Partitions(const Matview& view, const EventLayout& layout)
    : layout_(layout),
      states_(part_oid(view, Part::partitions)),
      held_(part_oid(view, Part::held)),
      by_key_(states_, index_oid(view, Part::partitions, "key")),
      by_age_(states_, index_oid(view, Part::partitions, "age")),
      held_by_key_(held_, index_oid(view, Part::held, "key")),
      keys_(make_array<ScanKeyData>(layout.view_query.partition.count)) {
    for (int i = 0; i < layout.view_query.partition.count; i++)
        compare_with(&keys_[i], i, layout.view_query.partition[i], BTEqualStrategyNumber);
}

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
    for (int i = 0; i < count; i++) {
        keys[i] = keys_[i];
        keys[i].sk_argument = key[i].datum;
        if (key[i].null)
            ScanKeyEntryInitialize(&keys[i], SK_ISNULL | SK_SEARCHNULL, keys_[i].sk_attno,
                                   InvalidStrategy, InvalidOid, InvalidOid, InvalidOid, 0);
    }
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

int64 Partitions::location_of(const TupleTableSlot* row) {
    return static_cast<int64>(ItemPointerGetBlockNumber(&row->tts_tid)) << offset_bits |
           ItemPointerGetOffsetNumber(&row->tts_tid);
}

void Partitions::release(int64 location) {
    ItemPointerData row;
    ItemPointerSet(&row, static_cast<BlockNumber>(location >> offset_bits),
                   static_cast<OffsetNumber>(location));
    simple_table_tuple_delete(held_.relation(), &row, GetActiveSnapshot());
}

}  // namespace rowmatch::views

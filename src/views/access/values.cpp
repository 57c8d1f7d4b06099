#include "views/access/values.h"

#include <algorithm>

#include "pg/values.h"

extern "C" {
#include "access/detoast.h"
#include "access/nbtree.h"
#include "access/transam.h"
#include "common/hashfn.h"
#include "port/pg_bswap.h"
#include "utils/array.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {

Value parse_value(const char* text, Oid type) {
    Oid input = InvalidOid;
    Oid parameter = InvalidOid;
    getTypeInputInfo(type, &input, &parameter);
    return value_of(OidInputFunctionCall(input, pstrdup(text), parameter, -1));
}

char* value_text(Value value, Oid type) {
    return rowmatch::value_text({value.datum, value.null}, type);
}

Datum text_array(const List* strings) {
    auto* elements = make_array<Datum>(list_length(strings));
    int count = 0;
    for (const char* string : each<char>(strings))
        elements[count++] = CStringGetTextDatum(string);
    return PointerGetDatum(construct_array(elements, count, TEXTOID, -1, false, TYPALIGN_INT));
}

List* strings_of(Datum array) {
    Datum* elements = nullptr;
    bool* nulls = nullptr;
    int count = 0;
    deconstruct_array(DatumGetArrayTypeP(array), TEXTOID, -1, false, TYPALIGN_INT, &elements,
                      &nulls, &count);
    List* strings = NIL;
    for (int i = 0; i < count; i++) {
        if (!nulls[i])
            strings = lappend(strings, TextDatumGetCString(elements[i]));
    }
    return strings;
}

const char* value_named(const List* pairs, const char* name) {
    const size_t length = strlen(name);
    for (const char* pair : each<char>(pairs)) {
        if (pg_strncasecmp(pair, name, length) == 0 && pair[length] == '=')
            return pair + length + 1;
    }
    return nullptr;
}

void copy_columns(TupleTableSlot* from, TupleTableSlot* to, int count, int from_first,
                  int to_first) {
    slot_getsomeattrs(from, from_first + count);
    std::copy_n(from->tts_values + from_first, count, to->tts_values + to_first);
    std::copy_n(from->tts_isnull + from_first, count, to->tts_isnull + to_first);
}

TupleTableSlot* blank(TupleTableSlot* slot) {
    ExecClearTuple(slot);
    memset(slot->tts_isnull, true, slot->tts_tupleDescriptor->natts);
    return ExecStoreVirtualTuple(slot);
}

Value copy_value(Value value, bool by_value, int length) {
    if (value.null || by_value)
        return value;
    if (length == -1)
        return value_of(PointerGetDatum(PG_DETOAST_DATUM_COPY(value.datum)));
    return value_of(datumCopy(value.datum, false, length));
}

KeyType::KeyType(Oid any_type, Oid key_collation, bool is_descending, bool has_nulls_first)
    : type(getBaseType(any_type)),
      collation(key_collation),
      descending(is_descending),
      nulls_first(has_nulls_first),
      order_(make_array<SortSupportData>(1)) {
    const TypeCacheEntry* entry = lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY);
    operand_type = entry->btree_opintype;
    family_ = entry->btree_opf;
    prepare_order();
}

KeyType::KeyType(const Node* expression, const SortGroupClause& key)
    : type(getBaseType(exprType(expression))),
      collation(exprCollation(expression)),
      nulls_first(key.nulls_first),
      order_(make_array<SortSupportData>(1)) {
    OrderingKind kind{};
    if (!get_ordering_op_properties(key.sortop, &family_, &operand_type, &kind))
        elog(ERROR, "operator %u is not a valid ordering operator", key.sortop);
    descending = static_cast<int>(kind) == BTGreaterStrategyNumber;
    prepare_order();
}

void KeyType::prepare_order() {
    get_typlenbyval(type, &length, &by_value);
    order_->ssup_cxt = CurrentMemoryContext;
    order_->ssup_collation = collation;
    order_->ssup_nulls_first = nulls_first;
    PrepareSortSupportFromOrderingOp(operator_for(BTLessStrategyNumber), order_);
}

Size KeyType::size_of(Value value) const {
    if (value.null)
        return 0;
    return length == -1 ? toast_raw_datum_size(value.datum)
                        : datumGetSize(value.datum, by_value, length);
}

bool KeyType::equal_means_identical() const {
    const Oid test = get_opfamily_proc(family_, operand_type, operand_type, BTEQUALIMAGE_PROC);
    return OidIsValid(test) &&
           DatumGetBool(OidFunctionCall1Coll(test, collation, ObjectIdGetDatum(operand_type)));
}

int KeyType::value_strategy(int strategy) const {
    return descending ? BTCommuteStrategyNumber(strategy) : strategy;
}

Oid KeyType::operator_for(int strategy) const {
    const Oid result =
        get_opfamily_member(family_, operand_type, operand_type, value_strategy(strategy));
    if (!OidIsValid(result))
        ereport(
            ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
            errmsg("could not identify an ordering operator for type %s", format_type_be(type)));
    return result;
}

int KeyTypes::compare(const Value* a, const Value* b) const {
    for (int i = 0; i < count; i++) {
        if (const int order = types[i]->compare(a[i], b[i]))
            return order;
    }
    return 0;
}

int KeyTypes::compare(TupleTableSlot* a, const Value* b) const {
    int order = 0;
    for (int i = 0; order == 0 && i < count; i++)
        order = types[i]->compare(column_of(a, i), b[i]);
    return order;
}

KeyTypes KeyTypes::followed_by(KeyType* type) const {
    const KeyTypes result{count + 1, make_array<KeyType*>(count + 1)};
    std::copy_n(types, count, result.types);
    result.types[count] = type;
    return result;
}

Value* KeyTypes::copy(const Value* values) const {
    Value* result = make_array<Value>(count);
    for (int i = 0; i < count; i++)
        result[i] = types[i]->copy(values[i]);
    return result;
}

Value* KeyTypes::read(TupleTableSlot* slot, int first_column) const {
    Value* result = make_array<Value>(count);
    for (int i = 0; i < count; i++)
        result[i] = types[i]->copy(column_of(slot, first_column + i));
    return result;
}

void KeyTypes::write(TupleTableSlot* slot, int first_column, const Value* values) const {
    for (int i = 0; i < count; i++)
        set_column(slot, first_column + i, values[i]);
}

char* KeyTypes::describe(const Value* values) const {
    StringInfoData text;
    initStringInfo(&text);
    for (int i = 0; i < count; i++)
        appendStringInfo(&text, "%s%s", i > 0 ? ", " : "",
                         values[i].null ? "null" : value_text(values[i], types[i]->type));
    return psprintf("(%s)", text.data);
}

void Digest::add(uint64 number) {
    appendBinaryStringInfoNT(&bytes_, reinterpret_cast<const char*>(&number), sizeof number);
}

void Digest::add(const char* text) {
    add_bytes(text, strlen(text));
}

void Digest::add_bytes(const char* bytes, Size length) {
    add(length);
    appendBinaryStringInfoNT(&bytes_, bytes, static_cast<int>(length));
}

void Digest::add(Value value, Oid type, bool by_value, int length) {
    appendStringInfoCharMacro(&bytes_, value.null);
    if (value.null)
        return;

    // These hold object ids, which a restore changes.
    if (type == RECORDOID ||
        (type >= FirstGenbkiObjectId && (type_is_enum(type) || type_is_rowtype(type)))) {
        add(value_text(value, type));
    } else if (by_value) {
        add(static_cast<uint64>(value.datum) << (64 - 8 * length));
    } else if (length == -1) {
        const varlena* plain = PG_DETOAST_DATUM_PACKED(value.datum);
        add_bytes(VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain));
    } else {
        add_bytes(DatumGetPointer(value.datum), datumGetSize(value.datum, false, length));
    }
}

void Digest::add(const KeyTypes& types, const Value* values) {
    for (int i = 0; i < types.count; i++)
        add(values[i], types[i].type, types[i].by_value, types[i].length);
}

uint64 Digest::hash(uint64 seed) const {
    return hash_bytes_extended(reinterpret_cast<const unsigned char*>(bytes_.data), bytes_.len,
                               seed);
}

RowKey RowKey::from(int64 partition, uint64 high, uint64 low) {
    const uint64 halves[] = {pg_hton64(high), pg_hton64(low)};
    RowKey key{partition, {}};
    memcpy(key.match.data, halves, UUID_LEN);
    return key;
}

RowKey RowKey::of(TupleTableSlot* slot) {
    const int first = slot->tts_tupleDescriptor->natts - row_key_columns;
    const Value match = column_of(slot, first + 1);
    return {int8_in(slot, first), match.null ? pg_uuid_t{} : *DatumGetUUIDP(match.datum)};
}

void RowKey::store(TupleTableSlot* slot) const {
    const int first = slot->tts_tupleDescriptor->natts - row_key_columns;
    set_column(slot, first, value_of(Int64GetDatum(partition)));
    set_column(slot, first + 1, value_of(UUIDPGetDatum(&match)));
}

uint64 RowKey::low_half() const {
    uint64 half = 0;
    memcpy(&half, match.data + sizeof half, sizeof half);
    return pg_ntoh64(half);
}

int RowKey::compare(const RowKey& other) const {
    if (partition != other.partition)
        return partition < other.partition ? -1 : 1;
    return memcmp(match.data, other.match.data, UUID_LEN);
}

}  // namespace rowmatch::views

// Keys: their order, and the digests from which a view's primary key is made.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "lib/stringinfo.h"
#include "utils/sortsupport.h"
#include "utils/uuid.h"
}

namespace rowmatch::views {

struct Value {
    Datum datum = 0;
    bool null = true;
};

inline Value value_of(Datum datum) {
    return {datum, false};
}

inline Value int8_value(int64 number) {
    return value_of(Int64GetDatum(number));
}

// NULL for a null pointer.
inline Value text_value(const char* text) {
    return text ? value_of(CStringGetTextDatum(text)) : Value{};
}

Value parse_value(const char* text, Oid type);
char* value_text(Value value, Oid type);

// A text[] and a List of C strings. NULL elements are left out.
Datum text_array(const List* strings);
List* strings_of(Datum array);

// In a List of C strings "name=value". Null if it is not there.
const char* value_named(const List* pairs, const char* name);

// Columns count from 0.
inline Value column_of(TupleTableSlot* slot, int column) {
    Value value;
    value.datum = slot_getattr(slot, column + 1, &value.null);
    return value;
}

inline void set_column(TupleTableSlot* slot, int column, Value value) {
    slot->tts_values[column] = value.datum;
    slot->tts_isnull[column] = value.null;
}

// A NULL reads as 0, or as the empty string.
inline int64 int8_in(TupleTableSlot* slot, int column) {
    const Value value = column_of(slot, column);
    return value.null ? 0 : DatumGetInt64(value.datum);
}
inline const char* text_in(TupleTableSlot* slot, int column) {
    const Value value = column_of(slot, column);
    return value.null ? "" : TextDatumGetCString(value.datum);
}

// A row's place in its table, as a number that a sort can carry.
inline int64 location_of(const TupleTableSlot* row) {
    return int64{ItemPointerGetBlockNumber(&row->tts_tid)} << 16 |
           ItemPointerGetOffsetNumber(&row->tts_tid);
}
inline ItemPointerData pointer_to(int64 location) {
    ItemPointerData pointer;
    ItemPointerSet(&pointer, static_cast<BlockNumber>(location >> 16),
                   static_cast<OffsetNumber>(location));
    return pointer;
}

// Copies `count` columns of one row into another.
void copy_columns(TupleTableSlot* from, TupleTableSlot* to, int count, int from_first = 0,
                  int to_first = 0);

// Makes a virtual slot hold a row of NULLs, for set_column to fill.
TupleTableSlot* blank(TupleTableSlot* slot);

// A copy in CurrentMemoryContext that refers to no TOAST table.
Value copy_value(Value value, bool by_value, int length);

// The value itself, or such a copy if it is stored out of line.
inline Value in_line(Value value, int length) {
    return !value.null && length == -1 && VARATT_IS_EXTERNAL(DatumGetPointer(value.datum))
               ? copy_value(value, false, length)
               : value;
}

// Whether two values have the same stored form, or are both NULL.
inline bool same_image(Value a, Value b, bool by_value, int length) {
    if (a.null || b.null)
        return a.null == b.null;
    return by_value ? (a.datum ^ b.datum) << (64 - 8 * length) == 0
                    : datum_image_eq(a.datum, b.datum, false, length);
}

// A type with an order.
class KeyType {
  public:
    // That of the type's default B-tree operator class, or the reverse.
    KeyType(Oid any_type, Oid key_collation, bool is_descending, bool has_nulls_first);

    // That of an item of ORDER BY, which may name its operator.
    KeyType(const Node* expression, const SortGroupClause& key);

    // Negative if `a` comes first.
    int compare(Value a, Value b) const {
        return ApplySortComparator(a.datum, a.null, b.datum, b.null, order_);
    }
    Value copy(Value value) const { return copy_value(value, by_value, length); }

    // Frees `*kept`, which came from copy(), and puts a copy of `value` there.
    void replace(Value* kept, Value value) const {
        const Value old = std::exchange(*kept, copy(value));
        if (!old.null && !by_value)
            pfree(DatumGetPointer(old.datum));
    }
    Size size_of(Value value) const;

    // Whether equal values are sure to have one stored form, as 0 and -0 do not.
    bool equal_means_identical() const;

    // For a B-tree strategy, in the order's own direction: "less" is "earlier".
    int value_strategy(int strategy) const;
    Oid operator_for(int strategy) const;

    Oid type;  // never a domain
    Oid collation;
    bool descending = false;
    bool nulls_first;
    bool by_value = false;
    int16 length = 0;
    Oid operand_type = InvalidOid;  // of the operators

  private:
    void prepare_order();

    Oid family_ = InvalidOid;
    SortSupport order_;
};

// Several keys. Their values are an array of the same length.
struct KeyTypes {
    int count = 0;
    KeyType** types = nullptr;

    const KeyType& operator[](int i) const { return *types[i]; }
    int compare(const Value* a, const Value* b) const;
    int compare(TupleTableSlot* a, const Value* b) const;  // `a` starts with the keys
    KeyTypes followed_by(KeyType* type) const;
    Value* copy(const Value* values) const;
    Value* read(TupleTableSlot* slot, int first_column) const;  // a copy
    void write(TupleTableSlot* slot, int first_column, const Value* values) const;
    char* describe(const Value* values) const;  // as "(a, b)"
};

// Hashes the stored form of values, so 1.0 and 1.00 differ.
class Digest {
  public:
    Digest() { initStringInfo(&bytes_); }

    void reset() { resetStringInfo(&bytes_); }
    void add(uint64 number);
    void add(const char* text);
    void add(Value value, Oid type, bool by_value, int length);
    void add(const KeyTypes& types, const Value* values);
    uint64 hash(uint64 seed = 0) const;

  private:
    void add_bytes(const char* bytes, Size length);

    StringInfoData bytes_;
};

// The primary key of a view's row: its last two columns, _partition and _match.
struct RowKey {
    int64 partition;
    pg_uuid_t match;

    static RowKey from(int64 partition, uint64 high, uint64 low);
    static RowKey of(TupleTableSlot* slot);

    // The slot refers to this object afterwards.
    void store(TupleTableSlot* slot) const;
    int compare(const RowKey& other) const;
    uint64 low_half() const;  // as from() was given it
};

inline constexpr int row_key_columns = 2;

}  // namespace rowmatch::views

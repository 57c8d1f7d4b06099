// The server walks along one tuple, and decides afresh at each attribute how it is stored. Here
// each tuple has a cursor, and each attribute has one loop, made for its length, that moves them
// all:
//
//   tuple 0   | header | 'IBM'  . . . . | 09:30 | 101.5 |
//   tuple 1   | header | 'MICROSOFT' . . . . . . | 09:30 | 250.0 |
//                        first loop       second loop ...
//
// After the loop for an attribute, every cursor is at the end of that attribute. The steps of a
// loop do not depend on each other, so their cache misses overlap. A page aligns each tuple's data
// maximally, so aligning a cursor is the same as aligning an offset.
#include "pg/scan/deform.h"

namespace rowmatch {
namespace {

class Cursors {
  public:
    explicit Cursors(std::span<const HeapTupleHeader> tuples) : tuples_(tuples) {
        for (size_t i = 0; i < tuples.size(); i++) {
            at_[i] = reinterpret_cast<char*>(tuples[i]) + tuples[i]->t_hoff;
            may_be_null_ |= (tuples[i]->t_infomask & HEAP_HASNULL) != 0;
        }
    }

    // read(cursor) returns a value that is not null, and moves the cursor past it.
    template <class Read>
    void advance(int attribute, PageColumn& column, Read read) {
        const size_t count = tuples_.size();
        bool has_nulls = false;
        if (!may_be_null_) {
            for (size_t i = 0; i < count; i++)
                column.values[i] = read(at_[i]);
        } else {
            for (size_t i = 0; i < count; i++) {
                const bool is_null = (tuples_[i]->t_infomask & HEAP_HASNULL) != 0 &&
                                     att_isnull(attribute, tuples_[i]->t_bits);
                column.values[i] = is_null ? 0 : read(at_[i]);
                column.nulls[i] = is_null;
                has_nulls |= is_null;
            }
        }
        column.has_nulls = has_nulls;
    }

  private:
    std::span<const HeapTupleHeader> tuples_;
    char* at_[MaxHeapTuplesPerPage];
    bool may_be_null_ = false;
};

char* align(char* cursor, uintptr_t alignment) {
    return cursor + (-reinterpret_cast<uintptr_t>(cursor) & (alignment - 1));
}

template <int length>
auto by_value(uintptr_t alignment) {
    return [=](char*& cursor) {
        char* value = align(cursor, alignment);
        cursor = value + length;
        return fetch_att(value, true, length);
    };
}

auto by_reference(uintptr_t alignment, int length) {
    return [=](char*& cursor) {
        char* value = align(cursor, alignment);
        cursor = att_addlength_pointer(value, length, value);
        return PointerGetDatum(value);
    };
}

// A value with a one-byte header is not aligned, and padding is zero, which no such header is.
auto varlena_in_place(uintptr_t alignment) {
    return [=](char*& cursor) {
        char* value = VARATT_NOT_PAD_BYTE(cursor) ? cursor : align(cursor, alignment);
        cursor = value + VARSIZE_ANY(value);
        return PointerGetDatum(value);
    };
}

}  // namespace

void deform_columns(TupleDesc descriptor, std::span<const HeapTupleHeader> tuples,
                    std::span<PageColumn* const> columns) {
    Cursors cursors(tuples);
    PageColumn unwanted;
    for (int i = 0; i < std::ssize(columns); i++) {
        const FormData_pg_attribute* attribute = TupleDescAttr(descriptor, i);
        const uintptr_t alignment = att_align_nominal(1, attribute->attalign);
        PageColumn& column = columns[i] != nullptr ? *columns[i] : unwanted;
        if (attribute->attlen == -1)
            cursors.advance(i, column, varlena_in_place(alignment));
        else if (!attribute->attbyval)
            cursors.advance(i, column, by_reference(alignment, attribute->attlen));
        else if (attribute->attlen == sizeof(int64))
            cursors.advance(i, column, by_value<sizeof(int64)>(alignment));
        else if (attribute->attlen == sizeof(int32))
            cursors.advance(i, column, by_value<sizeof(int32)>(alignment));
        else if (attribute->attlen == sizeof(int16))
            cursors.advance(i, column, by_value<sizeof(int16)>(alignment));
        else
            cursors.advance(i, column, by_value<sizeof(char)>(alignment));
    }
}

}  // namespace rowmatch

#include "views/access/sorter.h"

namespace rowmatch::views {
namespace {

KeyTypes row_key_types() {
    return KeyTypes{}
        .followed_by(make<KeyType>(INT8OID, InvalidOid, false, false))
        .followed_by(make<KeyType>(UUIDOID, InvalidOid, false, false));
}

}  // namespace

Sorter::Sorter(TupleDesc descriptor, int first_column, const KeyTypes& keys)
    : owner_(CurrentResourceOwner),
      row_(MakeSingleTupleTableSlot(CreateTupleDescCopy(descriptor), &TTSOpsMinimalTuple)) {
    auto* columns = make_array<AttrNumber>(keys.count);
    auto* operators = make_array<Oid>(keys.count);
    auto* collations = make_array<Oid>(keys.count);
    auto* nulls_first = make_array<bool>(keys.count);
    for (int i = 0; i < keys.count; i++) {
        columns[i] = static_cast<AttrNumber>(first_column + i + 1);
        operators[i] = keys[i].operator_for(BTLessStrategyNumber);
        collations[i] = keys[i].collation;
        nulls_first[i] = keys[i].nulls_first;
    }
    state_ = tuplesort_begin_heap(row_->tts_tupleDescriptor, keys.count, columns, operators,
                                  collations, nulls_first, work_mem, nullptr, TUPLESORT_NONE);
}

Sorter::Sorter(TupleDesc descriptor)
    : Sorter(descriptor, descriptor->natts - row_key_columns, row_key_types()) {}

void Sorter::close() {
    ExecDropSingleTupleTableSlot(row_);
    tuplesort_end(state_);
}

void Sorter::receive(TupleTableSlot* row) {
    ResourceOwner before = std::exchange(CurrentResourceOwner, owner_);
    tuplesort_puttupleslot(state_, row);
    CurrentResourceOwner = before;
}

TupleTableSlot* Sorter::next() {
    CHECK_FOR_INTERRUPTS();
    if (!std::exchange(sorted_, true))
        tuplesort_performsort(state_);
    return tuplesort_gettupleslot(state_, true, false, row_, nullptr) ? row_ : nullptr;
}

}  // namespace rowmatch::views

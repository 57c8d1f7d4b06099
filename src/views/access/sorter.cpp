#include "views/access/sorter.h"

namespace rowmatch::views {
namespace {

TupleDesc with_key_first(TupleDesc descriptor) {
    const int count = descriptor->natts;
    TupleDesc result = CreateTemplateTupleDesc(count);
    for (int i = 0; i < count; i++)
        TupleDescCopyEntry(result, static_cast<AttrNumber>((i + row_key_columns) % count + 1),
                           descriptor, static_cast<AttrNumber>(i + 1));
    return result;
}

}  // namespace

Sorter::Sorter(TupleDesc descriptor, const KeyTypes& keys)
    : owner_(CurrentResourceOwner),
      row_(MakeSingleTupleTableSlot(CreateTupleDescCopy(descriptor), &TTSOpsMinimalTuple)) {
    auto* columns = make_array<AttrNumber>(keys.count);
    auto* operators = make_array<Oid>(keys.count);
    auto* collations = make_array<Oid>(keys.count);
    auto* nulls_first = make_array<bool>(keys.count);
    for (int i = 0; i < keys.count; i++) {
        columns[i] = static_cast<AttrNumber>(i + 1);
        operators[i] = keys[i].operator_for(BTLessStrategyNumber);
        collations[i] = keys[i].collation;
        nulls_first[i] = keys[i].nulls_first;
    }
    state_ = tuplesort_begin_heap(row_->tts_tupleDescriptor, keys.count, columns, operators,
                                  collations, nulls_first, work_mem, nullptr, TUPLESORT_NONE);
}

void Sorter::close() {
    ExecDropSingleTupleTableSlot(row_);
    tuplesort_end(state_);
}

void Sorter::clear() {
    ExecClearTuple(row_);
    tuplesort_reset(state_);
    sorted_ = false;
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

KeyTypes row_key_types() {
    return KeyTypes{}
        .followed_by(make<KeyType>(INT8OID, InvalidOid, false, false))
        .followed_by(make<KeyType>(UUIDOID, InvalidOid, false, false));
}

RowKeySorter::RowKeySorter(TupleDesc descriptor)
    : values_(descriptor->natts - row_key_columns),
      key_last_(MakeSingleTupleTableSlot(CreateTupleDescCopy(descriptor), &TTSOpsVirtual)),
      key_first_(MakeSingleTupleTableSlot(with_key_first(descriptor), &TTSOpsVirtual)),
      sorter_(key_first_->tts_tupleDescriptor, row_key_types()) {}

void RowKeySorter::receive(TupleTableSlot* row) {
    copy_columns(row, blank(key_first_), row_key_columns, values_, 0);
    copy_columns(row, key_first_, values_, 0, row_key_columns);
    sorter_.receive(key_first_);
}

TupleTableSlot* RowKeySorter::next() {
    TupleTableSlot* row = sorter_.next();
    if (row == nullptr)
        return nullptr;
    copy_columns(row, blank(key_last_), values_, row_key_columns, 0);
    copy_columns(row, key_last_, row_key_columns, 0, values_);
    return key_last_;
}

}  // namespace rowmatch::views

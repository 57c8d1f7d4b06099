#include "views/access/run_sorter.h"

#include "views/access/table.h"

namespace rowmatch::views {
namespace {

constexpr int max_run_bytes = 32 * 1024;

// An item's columns. `last` is NULL unless the run's keys ascend.
enum Column : uint8_t { partition, least, last, tuples };

TupleDesc item_descriptor() {
    return descriptor_of(
        add_column(add_column(add_row_key_columns(NIL), "last", UUIDOID), "tuples", BYTEAOID));
}

RowKey key_in(TupleTableSlot* item, Column match) {
    return {int8_in(item, partition), *DatumGetUUIDP(column_of(item, match).datum)};
}

}  // namespace

RunSorter::RunSorter(TupleDesc descriptor)
    : row_(MakeSingleTupleTableSlot(CreateTupleDescCopy(descriptor), &TTSOpsMinimalTuple)),
      item_(MakeSingleTupleTableSlot(item_descriptor(), &TTSOpsVirtual)),
      runs_(item_->tts_tupleDescriptor, row_key_types()),
      spool_(Spool::Lifetime::subtransaction),
      singles_(descriptor) {
    initStringInfo(&run_);
}

void RunSorter::close() {
    singles_.close();
    spool_.close();
    runs_.close();
}

void RunSorter::receive(TupleTableSlot* row) {
    const RowKey key = RowKey::of(row);
    if (run_.len > 0 && (key.partition != last_.partition || run_.len >= max_run_bytes))
        end_run();
    if (run_.len == 0) {
        least_ = key;
        ascends_ = true;
    } else if (!ascends_ || key.compare(last_) <= 0) {
        ascends_ = false;
        if (key.compare(least_) < 0)
            least_ = key;
    }
    last_ = key;

    bool is_copy = false;
    MinimalTuple tuple = ExecFetchSlotMinimalTuple(row, &is_copy);
    appendBinaryStringInfoNT(&run_, reinterpret_cast<char*>(tuple), static_cast<int>(tuple->t_len));
    appendStringInfoSpaces(&run_, static_cast<int>(MAXALIGN(run_.len)) - run_.len);
    if (is_copy)
        pfree(tuple);
}

void RunSorter::end_run() {
    set_column(blank(item_), partition, int8_value(least_.partition));
    set_column(item_, least, value_of(UUIDPGetDatum(&least_.match)));
    set_column(item_, last, ascends_ ? value_of(UUIDPGetDatum(&last_.match)) : Value{});
    set_column(item_, tuples, spool_.stow({run_.data, static_cast<size_t>(run_.len)}));
    runs_.receive(item_);
    resetStringInfo(&run_);
}

// The copy restores the tuples' alignment, and outlasts the item.
void RunSorter::take_run() {
    ascends_ = !column_of(upcoming_, last).null;
    last_ = key_in(upcoming_, ascends_ ? last : least);
    const std::string_view bytes = spool_.unstow(column_of(upcoming_, tuples));
    resetStringInfo(&run_);
    appendBinaryStringInfoNT(&run_, bytes.data(), static_cast<int>(bytes.size()));
    upcoming_ = runs_.next();
}

TupleTableSlot* RunSorter::next_in_run() {
    if (run_.cursor >= run_.len)
        return nullptr;
    auto* tuple = reinterpret_cast<MinimalTuple>(run_.data + run_.cursor);
    run_.cursor += static_cast<int>(MAXALIGN(tuple->t_len));
    return ExecStoreMinimalTuple(tuple, row_, false);
}

void RunSorter::sort_rest_of_partition() {
    singles_.clear();
    for (;; take_run()) {
        while (TupleTableSlot* row = next_in_run())
            singles_.receive(row);
        if (upcoming_ == nullptr || int8_in(upcoming_, partition) != last_.partition)
            break;
    }
    has_singles_ = true;
}

TupleTableSlot* RunSorter::next() {
    if (!std::exchange(is_read_, true)) {
        if (run_.len > 0)
            end_run();
        upcoming_ = runs_.next();
    }
    if (TupleTableSlot* row = has_singles_ ? singles_.next() : next_in_run())
        return row;
    has_singles_ = false;
    if (upcoming_ == nullptr)
        return nullptr;
    take_run();
    if (!ascends_ || (upcoming_ != nullptr && key_in(upcoming_, least).compare(last_) <= 0))
        sort_rest_of_partition();
    return next();
}

}  // namespace rowmatch::views

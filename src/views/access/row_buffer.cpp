#include "views/access/row_buffer.h"

namespace rowmatch::views {
namespace {

// A row that comes from a file belongs to the slot, and so must be in the slot's context.
bool fetch_stored(Tuplestorestate* rows, TupleTableSlot* slot) {
    CHECK_FOR_INTERRUPTS();
    bool found = false;
    in_context(slot->tts_mcxt, [&] { found = tuplestore_gettupleslot(rows, true, false, slot); });
    return found;
}

}  // namespace

RowBuffer::RowBuffer(TupleDesc descriptor)
    : context_(CurrentMemoryContext),
      rows_(tuplestore_begin_heap(false, false, work_mem)),
      row_(MakeSingleTupleTableSlot(CreateTupleDescCopy(descriptor), &TTSOpsMinimalTuple)),
      new_row_(MakeSingleTupleTableSlot(row_->tts_tupleDescriptor, &TTSOpsVirtual)) {}

void RowBuffer::clear() {
    ExecClearTuple(row_);
    tuplestore_clear(rows_);
    list_free_deep(std::exchange(gaps_, NIL));
    next_gap_ = 0;
    next_row_ = 0;
}

void RowBuffer::renew() {
    clear();
    close();
    in_context(context_, [&] { rows_ = tuplestore_begin_heap(false, false, work_mem); });
}

int64 RowBuffer::count() const {
    int64 rows = mark();
    for (const Gap* gap : each<Gap>(gaps_))
        rows -= gap->end - gap->first;
    return rows;
}

void RowBuffer::roll_back_to(int64 first) {
    if (first == 0)
        clear();
    if (first == mark())
        return;
    while (gaps_ != NIL && static_cast<Gap*>(llast(gaps_))->first >= first)
        gaps_ = list_delete_last(gaps_);
    in_context(context_, [&] { gaps_ = lappend(gaps_, make<Gap>(Gap{first, mark()})); });
}

void RowBuffer::rewind() {
    tuplestore_select_read_pointer(rows_, 0);
    tuplestore_rescan(rows_);
    next_gap_ = 0;
    next_row_ = 0;
}

TupleTableSlot* RowBuffer::next() {
    while (fetch_stored(rows_, row_)) {
        const int64 number = next_row_++;
        const auto* gap = next_gap_ < list_length(gaps_)
                              ? static_cast<Gap*>(list_nth(gaps_, next_gap_))
                              : nullptr;
        if (gap == nullptr || number < gap->first)
            return row_;
        next_gap_ += next_row_ == gap->end;
    }
    return nullptr;
}

}  // namespace rowmatch::views

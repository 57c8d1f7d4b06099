// The scan groups and orders the rows as it would for a query, and hands them over in chunks of a
// few hundred. Only the chunks are sorted here, so the sort has few items however many rows there
// are, and the bytes of most are stowed in the spool meanwhile.
#include "views/updates/rebuild/saved_input.h"

#include "views/access/attempt.h"
#include "views/access/sorter.h"

namespace rowmatch::views {
namespace {

// A chunk's columns, after the partition's keys. One with an error's code has its message for
// bytes, and is its partition's first.
enum Column : uint8_t { serial, last_position, error_code, bytes };

Value column_in(TupleTableSlot* chunk, Column column) {
    return column_of(chunk, chunk->tts_tupleDescriptor->natts - 1 - bytes + column);
}

TupleDesc chunk_descriptor(const ViewQuery& view_query) {
    List* columns =
        add_column(add_columns(NIL, "partition", view_query.partition), "serial", INT8OID);
    columns = add_column(columns, "last_position", *view_query.position);
    return descriptor_of(add_column(add_column(columns, "error_code", INT4OID), "bytes", BYTEAOID));
}

// A batch is a List of ScanRange.
class ChunkSorter final : RowChunkReceiver, RowReceiver, BatchJob<List*> {
  public:
    ChunkSorter(RefreshContext& refresh, ScanInput& input, Spool& spool)
        : plans_(refresh.plans()),
          view_query_(refresh.view_query),
          input_(input),
          spool_(spool),
          chunk_(MakeSingleTupleTableSlot(chunk_descriptor(view_query_), &TTSOpsVirtual)),
          sorter_(new_sorter()) {}

    // Returns the offset of the first chunk's row.
    int64 sort();

  private:
    void receive(std::string_view chunk, const Datum* values, const bool* nulls) override;
    void receive(TupleTableSlot*) override {}

    void run(List* ranges) override;
    void keep(List*) override {}
    void discard(List* ranges) override;
    bool remove_obstacle() override { return input_.remove_obstacle(); }
    void split(List*) override;
    void fail(List* range, const ErrorData& error) override;

    Sorter* new_sorter() const;
    void set(Column column, Value value) {
        set_column(chunk_, view_query_.partition.count + column, value);
    }
    void add(int64 number, std::string_view contents);

    Plans& plans_;
    const ViewQuery& view_query_;
    ScanInput& input_;
    Spool& spool_;
    bool is_split_ = false;
    TupleTableSlot* chunk_;
    Sorter* sorter_;
    int64 chunks_ = 0;
};

Sorter* ChunkSorter::new_sorter() const {
    auto* number = make<KeyType>(INT8OID, InvalidOid, false, false);
    return make<Sorter>(chunk_->tts_tupleDescriptor, view_query_.partition.followed_by(number));
}

void ChunkSorter::add(int64 number, std::string_view contents) {
    set(serial, value_of(Int64GetDatum(number)));
    set(bytes, spool_.stow(contents));
    sorter_->receive(chunk_);
}

void ChunkSorter::receive(std::string_view chunk, const Datum* values, const bool* nulls) {
    blank(chunk_);
    for (int i = 0, from = plans_.row_order().count; i < view_query_.partition.count; i++, from++)
        set_column(chunk_, i, {values[from], nulls[from]});
    if (view_query_.ordered)
        set(last_position, {values[0], nulls[0]});
    add(++chunks_, chunk);
}

void ChunkSorter::run(List* ranges) {
    for (const ScanRange* range : each<ScanRange>(ranges)) {
        Slice slice = range->slice;
        slice.from = range->start.look_behind;
        plans_.match(slice, false, {.whole_rows = true, .chunks = this}, *this);
    }
}

// A single partition's chunks can stay, since its error comes before them.
void ChunkSorter::discard(List*) {
    if (is_split_)
        return;
    std::exchange(sorter_, new_sorter())->close();
    spool_.clear();
}

void ChunkSorter::split(List*) {
    is_split_ = true;
    repeat_in_scratch([&] {
        ScanRange* range = input_.next_single_partition();
        if (range != nullptr)
            try_alone(list_make1(range));
        return range != nullptr;
    });
}

void ChunkSorter::fail(List* range, const ErrorData& error) {
    view_query_.partition.write(blank(chunk_), 0,
                                static_cast<ScanRange*>(linitial(range))->slice.keys);
    set(error_code, value_of(Int32GetDatum(error.sqlerrcode)));
    add(0, error.message != nullptr ? error.message : "");
}

int64 ChunkSorter::sort() {
    try_together_then_singly(input_.all_ranges());
    const int64 first = spool_.end();
    while (TupleTableSlot* chunk = sorter_->next()) {
        MinimalTuple tuple = ExecFetchSlotMinimalTuple(chunk, nullptr);
        spool_.append({reinterpret_cast<const char*>(tuple), tuple->t_len});
    }
    sorter_->close();
    return first;
}

}  // namespace

SavedInput::SavedInput(const ViewQuery& view_query)
    : spool_(Spool::Lifetime::memory_context),
      chunk_(MakeSingleTupleTableSlot(chunk_descriptor(view_query), &TTSOpsMinimalTuple)) {}

void SavedInput::fill(RefreshContext& refresh, const Place& place) {
    SourceInput source(refresh.plans(), refresh.view_query, place);
    mark_ = ChunkSorter(refresh, source, spool_).sort();
    source.close();
}

// A minimal tuple starts with its length.
int64 SavedInput::fetch(int64 offset) {
    uint32 size = 0;
    memcpy(&size, spool_.read(offset, sizeof size).data(), sizeof size);
    const std::string_view stored = spool_.read(offset, size);
    void* tuple = memcpy(MemoryContextAlloc(chunk_->tts_mcxt, size), stored.data(), size);
    ExecStoreMinimalTuple(static_cast<MinimalTuple>(tuple), chunk_, true);
    return offset + size;
}

InputCursor::InputCursor(SavedInput& input, const ViewQuery& view_query, const Place& place)
    : input_(input),
      view_query_(view_query),
      place_(place),
      place_context_(CurrentMemoryContext),
      context_(new_context()) {}

List* InputCursor::all_ranges() {
    seek(place_);
    List* ranges = list_make1(make<ScanRange>(ScanRange{{make_array<Value>(1)}, {}}));
    if (!place_.point.is_start())
        ranges = lcons(ScanRange::of(place_.partition, place_.point, view_query_), ranges);
    return ranges;
}

ScanRange* InputCursor::next_single_partition() {
    seek(place_);
    if (!peek())
        return nullptr;
    const bool resumes = !place_.point.is_start() && compare_partition(place_.partition) == 0;
    const ResumePoint start = resumes ? place_.point : ResumePoint{};
    in_context(place_context_, [&] {
        place_ = {view_query_.partition.read(input_.chunk_, 0), {}};
    });
    return ScanRange::of(place_.partition, start, view_query_);
}

RowChunkFeed* InputCursor::feed_for(const ScanRange& range) {
    only_ = range.slice.equal > 0 ? range.slice.keys : nullptr;
    return this;
}

bool InputCursor::peek() {
    CHECK_FOR_INTERRUPTS();
    if (!peeked_ && next_ < input_.spool_.end()) {
        next_ = input_.fetch(next_);
        peeked_ = true;
    }
    return peeked_;
}

int InputCursor::compare_partition(const Value* partition) const {
    return view_query_.partition.compare(input_.chunk_, partition);
}

bool InputCursor::is_before(const Place& place) const {
    const int order = place.partition != nullptr ? compare_partition(place.partition) : 1;
    if (order != 0 || place.point.is_start())
        return order <= 0;
    return column_in(input_.chunk_, error_code).null &&
           view_query_.position->compare(column_in(input_.chunk_, last_position),
                                         place.point.look_behind) < 0;
}

void InputCursor::seek(const Place& place) {
    current_ = only_ = nullptr;
    next_ = input_.mark_;
    for (peeked_ = false; peek() && is_before(place); peeked_ = false)
        input_.mark_ = next_;
}

bool InputCursor::next_partition() {
    while (current_ != nullptr && peek() && compare_partition(current_) == 0)
        peeked_ = false;
    current_ = nullptr;
    if (!peek() || (only_ != nullptr && compare_partition(only_) != 0))
        return false;
    MemoryContextReset(context_);
    in_context(context_, [&] { current_ = view_query_.partition.read(input_.chunk_, 0); });
    return true;
}

std::string_view InputCursor::next_chunk() {
    if (!peek() || compare_partition(current_) != 0)
        return {};
    peeked_ = false;
    const std::string_view contents = input_.spool_.unstow(column_in(input_.chunk_, bytes));
    if (const Value code = column_in(input_.chunk_, error_code); !code.null)
        ereport(ERROR, errcode(DatumGetInt32(code.datum)),
                errmsg_internal("%.*s", static_cast<int>(contents.size()), contents.data()));
    return contents;
}

}  // namespace rowmatch::views

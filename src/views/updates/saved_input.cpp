// The scan groups and orders the rows as it would for a query, and hands them over in parcels of a
// few hundred. Only the parcels are sorted here, so the sort has few items however many rows there
// are.
#include "views/updates/saved_input.h"

#include "views/access/sorter.h"
#include "views/updates/scan_range.h"

namespace rowmatch::views {
namespace {

// A parcel's columns, after the partition's keys. One with an error's code has its message for
// bytes, and is its partition's first.
enum Column : uint8_t { serial, last_position, error_code, bytes };

TupleDesc chunk_descriptor(const ViewQuery& view_query) {
    List* columns =
        add_column(add_columns(NIL, "partition", view_query.partition), "serial", INT8OID);
    columns = add_column(columns, "last_position", *view_query.position);
    return descriptor_of(add_column(add_column(columns, "error_code", INT4OID), "bytes", BYTEAOID));
}

class ChunkSorter final : ParcelReceiver, RowReceiver {
  public:
    explicit ChunkSorter(RefreshContext& refresh)
        : plans_(*refresh.plans),
          view_query_(*refresh.view_query),
          chunk_(MakeSingleTupleTableSlot(chunk_descriptor(view_query_), &TTSOpsVirtual)),
          sorter_(new_sorter()) {}

    // After an error it keeps nothing.
    bool try_together(List* ranges);
    void add_separately(const ScanRange& range);

    // Ends the sort.
    void move_to(Tuplestorestate* store);

  private:
    void receive(std::string_view parcel, const Datum* values, const bool* nulls) override;
    void receive(TupleTableSlot*) override {}

    Sorter* new_sorter() const;
    void read(const ScanRange& range);
    void set(Column column, Value value) {
        set_column(chunk_, view_query_.partition.count + column, value);
    }
    void add(int64 number, std::string_view contents);

    Plans& plans_;
    const ViewQuery& view_query_;
    TupleTableSlot* chunk_;
    Sorter* sorter_;
    int64 chunks_ = 0;
};

Sorter* ChunkSorter::new_sorter() const {
    auto* number = make<KeyType>(INT8OID, InvalidOid, false, false);
    return make<Sorter>(chunk_->tts_tupleDescriptor, 0, view_query_.partition.followed_by(number));
}

void ChunkSorter::add(int64 number, std::string_view contents) {
    set(serial, value_of(Int64GetDatum(number)));
    set(bytes, value_of(PointerGetDatum(
                   cstring_to_text_with_len(contents.data(), static_cast<int>(contents.size())))));
    sorter_->add(chunk_);
}

void ChunkSorter::receive(std::string_view parcel, const Datum* values, const bool* nulls) {
    blank(chunk_);
    for (int i = 0, from = plans_.row_order().count; i < view_query_.partition.count; i++, from++)
        set_column(chunk_, i, {values[from], nulls[from]});
    if (view_query_.ordered)
        set(last_position, {values[0], nulls[0]});
    add(++chunks_, parcel);
}

void ChunkSorter::read(const ScanRange& range) {
    Slice slice = range.slice;
    slice.from = range.start.look_behind;
    plans_.match(slice, false, {.whole_rows = true, .packer = this}, *this);
}

bool ChunkSorter::try_together(List* ranges) {
    const ErrorData* error = attempt([&] {
        for (const ScanRange* range : each<ScanRange>(ranges))
            read(*range);
    });
    if (error == nullptr)
        return true;
    sorter_->close();
    sorter_ = new_sorter();
    return plans_.exclude_keyless_rows() && try_together(ranges);
}

void ChunkSorter::add_separately(const ScanRange& range) {
    for_each_partition(plans_, view_query_, range, [&](const ScanRange& alone) {
        if (const ErrorData* error = attempt([&] { read(alone); })) {
            view_query_.partition.write(blank(chunk_), 0, alone.slice.keys);
            set(error_code, value_of(Int32GetDatum(error->sqlerrcode)));
            add(0, error->message != nullptr ? error->message : "");
        }
        return true;
    });
}

void ChunkSorter::move_to(Tuplestorestate* store) {
    while (TupleTableSlot* parcel = sorter_->next())
        tuplestore_puttupleslot(store, parcel);
    sorter_->close();
}

}  // namespace

SavedInput::SavedInput(const ViewQuery& view_query)
    : chunks_(tuplestore_begin_heap(false, true, work_mem)),
      chunk_(MakeSingleTupleTableSlot(chunk_descriptor(view_query), &TTSOpsMinimalTuple)),
      mark_(tuplestore_alloc_read_pointer(chunks_, 0)) {}

void SavedInput::fill(RefreshContext& refresh, const Place& place) {
    List* ranges = ranges_after(place, *refresh.view_query);
    ChunkSorter sorter(refresh);
    if (!sorter.try_together(ranges)) {
        for (const ScanRange* range : each<ScanRange>(ranges))
            sorter.add_separately(*range);
    }
    sorter.move_to(chunks_);
}

InputCursor::InputCursor(SavedInput& input, const ViewQuery& view_query)
    : input_(input), view_query_(view_query), context_(new_context()) {}

bool InputCursor::peek() {
    return peeked_ = peeked_ || fetch_stored(input_.chunks_, input_.chunk_);
}

int InputCursor::compare_partition(const Value* partition) const {
    return view_query_.partition.compare(input_.chunk_, partition);
}

bool InputCursor::is_before(const Place& place) const {
    const int order = place.partition != nullptr ? compare_partition(place.partition) : 1;
    if (order != 0 || place.point.is_start())
        return order <= 0;
    const auto field = [&](Column column) {
        return column_of(input_.chunk_, view_query_.partition.count + column);
    };
    return field(error_code).null &&
           view_query_.position->compare(field(last_position), place.point.look_behind) < 0;
}

void InputCursor::seek(const Place& place) {
    current_ = only_ = nullptr;
    tuplestore_copy_read_pointer(input_.chunks_, input_.mark_, 0);
    for (peeked_ = false; peek() && is_before(place); peeked_ = false)
        tuplestore_copy_read_pointer(input_.chunks_, 0, input_.mark_);
}

const Value* InputCursor::upcoming() {
    return peek() ? view_query_.partition.read(input_.chunk_, 0) : nullptr;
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

std::string_view InputCursor::next_parcel() {
    if (!peek() || compare_partition(current_) != 0)
        return {};
    peeked_ = false;
    const int first = view_query_.partition.count;
    const Datum contents = column_of(input_.chunk_, first + bytes).datum;
    if (const Value code = column_of(input_.chunk_, first + error_code); !code.null)
        ereport(ERROR, errcode(DatumGetInt32(code.datum)),
                errmsg_internal("%s", TextDatumGetCString(contents)));
    const auto* packed = reinterpret_cast<const varlena*>(DatumGetPointer(contents));
    return {VARDATA_ANY(packed), VARSIZE_ANY_EXHDR(packed)};
}

}  // namespace rowmatch::views

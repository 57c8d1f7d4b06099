// The scan groups and orders the rows as it would for a query, and hands them over in parcels of a
// few hundred. Only the parcels are sorted here, so the sort has few items however many rows there
// are.
#include "views/upkeep/saved_input.h"

#include "views/base/sorter.h"
#include "views/upkeep/legs.h"

namespace rowmatch::views {
namespace {

// A parcel's columns, after the partition's keys. One with an error's code has its message for
// bytes, and is its partition's first.
enum Column : uint8_t { serial, last_position, error_code, bytes };

TupleDesc parcel_descriptor(const Shape& shape) {
    List* columns = add_column(add_columns(NIL, "partition", shape.partition), "serial", INT8OID);
    columns = add_column(columns, "last_position", *shape.position);
    return descriptor_of(add_column(add_column(columns, "error_code", INT4OID), "bytes", BYTEAOID));
}

class ParcelSorter final : ParcelReceiver, RowReceiver {
  public:
    explicit ParcelSorter(Upkeep& upkeep)
        : plans_(*upkeep.plans),
          shape_(*upkeep.shape),
          parcel_(MakeSingleTupleTableSlot(parcel_descriptor(shape_), &TTSOpsVirtual)),
          sorter_(new_sorter()) {}

    // After an error it keeps nothing.
    bool try_together(List* legs);
    void add_separately(const Leg& leg);

    // Ends the sort.
    void move_to(Tuplestorestate* store);

  private:
    void receive(std::string_view parcel, const Datum* values, const bool* nulls) override;
    void receive(TupleTableSlot*) override {}

    Sorter* new_sorter() const;
    void read(const Leg& leg);
    void set(Column column, Value value) {
        set_column(parcel_, shape_.partition.count + column, value);
    }
    void add(int64 number, std::string_view contents);

    Plans& plans_;
    const Shape& shape_;
    TupleTableSlot* parcel_;
    Sorter* sorter_;
    int64 parcels_ = 0;
};

Sorter* ParcelSorter::new_sorter() const {
    auto* number = make<KeyType>(INT8OID, InvalidOid, false, false);
    return make<Sorter>(parcel_->tts_tupleDescriptor, 0, shape_.partition.followed_by(number));
}

void ParcelSorter::add(int64 number, std::string_view contents) {
    set(serial, value_of(Int64GetDatum(number)));
    set(bytes, value_of(PointerGetDatum(
                   cstring_to_text_with_len(contents.data(), static_cast<int>(contents.size())))));
    sorter_->add(parcel_);
}

void ParcelSorter::receive(std::string_view parcel, const Datum* values, const bool* nulls) {
    blank(parcel_);
    for (int i = 0, from = plans_.row_order().count; i < shape_.partition.count; i++, from++)
        set_column(parcel_, i, {values[from], nulls[from]});
    if (shape_.ordered)
        set(last_position, {values[0], nulls[0]});
    add(++parcels_, parcel);
}

void ParcelSorter::read(const Leg& leg) {
    Slice slice = leg.slice;
    slice.from = leg.start.look_behind;
    plans_.match(slice, false, {.whole_rows = true, .packer = this}, *this);
}

bool ParcelSorter::try_together(List* legs) {
    const ErrorData* error = attempt([&] {
        for (const Leg* leg : each<Leg>(legs))
            read(*leg);
    });
    if (error == nullptr)
        return true;
    sorter_->close();
    sorter_ = new_sorter();
    return plans_.exclude_keyless_rows() && try_together(legs);
}

void ParcelSorter::add_separately(const Leg& leg) {
    for_each_partition(plans_, shape_, leg, [&](const Leg& alone) {
        if (const ErrorData* error = attempt([&] { read(alone); })) {
            shape_.partition.write(blank(parcel_), 0, alone.slice.keys);
            set(error_code, value_of(Int32GetDatum(error->sqlerrcode)));
            add(0, error->message != nullptr ? error->message : "");
        }
        return true;
    });
}

void ParcelSorter::move_to(Tuplestorestate* store) {
    while (TupleTableSlot* parcel = sorter_->next())
        tuplestore_puttupleslot(store, parcel);
    sorter_->close();
}

}  // namespace

SavedInput::SavedInput(const Shape& shape)
    : parcels_(tuplestore_begin_heap(false, true, work_mem)),
      parcel_(MakeSingleTupleTableSlot(parcel_descriptor(shape), &TTSOpsMinimalTuple)),
      mark_(tuplestore_alloc_read_pointer(parcels_, 0)) {}

void SavedInput::fill(Upkeep& upkeep, const Place& place) {
    List* legs = legs_after(place, *upkeep.shape);
    ParcelSorter sorter(upkeep);
    if (!sorter.try_together(legs)) {
        for (const Leg* leg : each<Leg>(legs))
            sorter.add_separately(*leg);
    }
    sorter.move_to(parcels_);
}

InputCursor::InputCursor(SavedInput& input, const Shape& shape)
    : input_(input), shape_(shape), context_(new_context()) {}

bool InputCursor::peek() {
    return peeked_ = peeked_ || fetch_stored(input_.parcels_, input_.parcel_);
}

int InputCursor::compare_partition(const Value* partition) const {
    return shape_.partition.compare(input_.parcel_, partition);
}

bool InputCursor::is_before(const Place& place) const {
    const int order = place.partition != nullptr ? compare_partition(place.partition) : 1;
    if (order != 0 || place.point.is_start())
        return order <= 0;
    const auto field = [&](Column column) {
        return column_of(input_.parcel_, shape_.partition.count + column);
    };
    return field(error_code).null &&
           shape_.position->compare(field(last_position), place.point.look_behind) < 0;
}

void InputCursor::seek(const Place& place) {
    current_ = only_ = nullptr;
    tuplestore_copy_read_pointer(input_.parcels_, input_.mark_, 0);
    for (peeked_ = false; peek() && is_before(place); peeked_ = false)
        tuplestore_copy_read_pointer(input_.parcels_, 0, input_.mark_);
}

const Value* InputCursor::upcoming() {
    return peek() ? shape_.partition.read(input_.parcel_, 0) : nullptr;
}

bool InputCursor::next_partition() {
    while (current_ != nullptr && peek() && compare_partition(current_) == 0)
        peeked_ = false;
    current_ = nullptr;
    if (!peek() || (only_ != nullptr && compare_partition(only_) != 0))
        return false;
    MemoryContextReset(context_);
    in_context(context_, [&] { current_ = shape_.partition.read(input_.parcel_, 0); });
    return true;
}

std::string_view InputCursor::next_parcel() {
    if (!peek() || compare_partition(current_) != 0)
        return {};
    peeked_ = false;
    const int first = shape_.partition.count;
    const Datum contents = column_of(input_.parcel_, first + bytes).datum;
    if (const Value code = column_of(input_.parcel_, first + error_code); !code.null)
        ereport(ERROR, errcode(DatumGetInt32(code.datum)),
                errmsg_internal("%s", TextDatumGetCString(contents)));
    const auto* packed = reinterpret_cast<const varlena*>(DatumGetPointer(contents));
    return {VARDATA_ANY(packed), VARSIZE_ANY_EXHDR(packed)};
}

}  // namespace rowmatch::views

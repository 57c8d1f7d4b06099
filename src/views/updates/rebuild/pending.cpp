// Rows are written in order of _partition, so that the view's index is walked once, and an empty
// one is filled from left to right: that takes a quarter less time, and little over half the space.
// The load wrote each partition's rows side by side, so it is enough to sort such stretches.
#include "views/updates/rebuild/pending.h"

#include "views/access/sorter.h"

namespace rowmatch::views {
namespace {

struct Stretch {
    int64 partition;
    ItemPointerData first;
    ItemPointerData last;
};

TupleDesc stretch_descriptor() {
    List* columns = add_column(NIL, "partition", INT8OID);
    return descriptor_of(add_column(add_column(columns, "first", TIDOID), "last", TIDOID));
}

KeyTypes stretch_order() {
    return KeyTypes{}
        .followed_by(make<KeyType>(INT8OID, InvalidOid, false, false))
        .followed_by(make<KeyType>(TIDOID, InvalidOid, false, false));
}

void list_stretches(Table& pending, const FailedPartitions& held, Sorter& stretches) {
    TupleTableSlot* slot = MakeSingleTupleTableSlot(stretch_descriptor(), &TTSOpsVirtual);
    Stretch stretch{};
    bool open = false;
    const auto close = [&] {
        if (!std::exchange(open, false) || held.contains({stretch.partition, {}}))
            return;
        set_column(blank(slot), 0, value_of(Int64GetDatum(stretch.partition)));
        set_column(slot, 1, value_of(PointerGetDatum(&stretch.first)));
        set_column(slot, 2, value_of(PointerGetDatum(&stretch.last)));
        stretches.add(slot);
    };
    pending.scan([&](TupleTableSlot* row) {
        const int64 partition = RowKey::of(row).partition;
        // A synchronized scan starts in mid-table and wraps around.
        if (partition != stretch.partition ||
            (open && ItemPointerCompare(&row->tts_tid, &stretch.last) < 0))
            close();
        if (!std::exchange(open, true))
            stretch = {partition, row->tts_tid, {}};
        stretch.last = row->tts_tid;
        return true;
    });
    close();
}

}  // namespace

void apply_pending(const Matview& view, ViewWriter& contents, const FailedPartitions& held,
                   bool is_empty) {
    Table pending(part_oid(view, Part::pending));
    Sorter stretches(stretch_descriptor(), 0, stretch_order());
    list_stretches(pending, held, stretches);

    TupleTableSlot* row = pending.new_scan_slot();
    TableScanDesc scan = nullptr;
    while (TupleTableSlot* stretch = stretches.next()) {
        auto* first = reinterpret_cast<ItemPointer>(DatumGetPointer(column_of(stretch, 1).datum));
        auto* last = reinterpret_cast<ItemPointer>(DatumGetPointer(column_of(stretch, 2).datum));
        if (scan == nullptr)
            scan = table_beginscan_tidrange(pending.relation(), GetActiveSnapshot(), first, last);
        else
            table_rescan_tidrange(scan, first, last);
        while (table_scan_getnextslot_tidrange(scan, ForwardScanDirection, row)) {
            CHECK_FOR_INTERRUPTS();
            if (is_empty)
                contents.insert(row);
            else
                contents.put(row);
        }
    }
    if (scan != nullptr)
        table_endscan(scan);
    stretches.close();
    pending.close();
}

}  // namespace rowmatch::views

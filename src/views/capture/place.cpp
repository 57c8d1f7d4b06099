// A number cannot be a place in a log, since transactions do not commit in the order of their ids.
// A snapshot can. If 7 and 9 have committed and 8 has not, the place is "below 10, except 8", and
// the rows of 8 are applied whenever they come.
//
// Transaction ids mean nothing in another cluster. So the row names the transaction that wrote it,
// and a copy that a restore has written counts as no place: the view has then applied nothing.
// That is always safe, since applying an invalidation twice does no harm.
#include "views/capture/place.h"

#include <algorithm>

#include "views/access/role.h"

extern "C" {
#include "access/transam.h"
#include "utils/array.h"
}

namespace rowmatch::views {
namespace {

enum Column {
    horizon_column,
    running_column,
    own_column,
    own_command_column,
    writer_column,
    rows_column
};

// The id must be no later than the next.
int64 widen(TransactionId id, int64 next) {
    return next - static_cast<TransactionId>(static_cast<TransactionId>(next) - id);
}

}  // namespace

int64 current_transaction() {
    return static_cast<int64>(U64FromFullTransactionId(GetTopFullTransactionId()));
}

int64 next_transaction() {
    return static_cast<int64>(U64FromFullTransactionId(ReadNextFullTransactionId()));
}

SideTable place_table() {
    List* columns = add_column(add_column(NIL, "horizon", INT8OID), "running", INT8ARRAYOID);
    for (const char* name : {"own", "own_command", "writer", "rows_since_trimming"})
        columns = add_column(columns, name, INT8OID);
    return {.name = "place", .columns = columns, .has_one_row = true};
}

LogPlace LogPlace::read(const Matview& view) {
    LogPlace place;
    SideRelation table(view, place_table(), AccessShareLock);
    table.scan([&](TupleTableSlot* row) {
        const Value running = column_of(row, running_column);
        if (running.null || int8_in(row, writer_column) != table.writer_of(row) ||
            int8_in(row, horizon_column) > next_transaction())
            return false;
        ArrayType* array = DatumGetArrayTypePCopy(running.datum);
        if (ARR_HASNULL(array))
            return false;
        place.running_ = {reinterpret_cast<int64*>(ARR_DATA_PTR(array)),
                          static_cast<size_t>(ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)))};
        place.horizon_ = int8_in(row, horizon_column);
        place.own_ = int8_in(row, own_column);
        place.own_command_ = int8_in(row, own_command_column);
        place.rows_since_trimming_ = int8_in(row, rows_column);
        return false;
    });
    table.close();
    return place;
}

void LogPlace::advance(const Matview& view, int64 rows_since_trimming) {
    const SnapshotData& snapshot = *GetActiveSnapshot();
    const int64 next = next_transaction();
    const int count = static_cast<int>(snapshot.xcnt);
    auto* running = make_array<Datum>(count);
    for (int i = 0; i < count; i++)
        running[i] = Int64GetDatum(widen(snapshot.xip[i], next));

    SideRelation table(view, place_table());
    TupleTableSlot* row = table.new_row();
    set_column(row, horizon_column, int8_value(widen(snapshot.xmax, next)));
    set_column(row, running_column,
               value_of(PointerGetDatum(construct_array(running, count, INT8OID, sizeof(int64),
                                                        FLOAT8PASSBYVAL, TYPALIGN_DOUBLE))));
    set_column(row, own_column, int8_value(current_transaction()));
    set_column(row, own_command_column, int8_value(snapshot.curcid));
    set_column(row, writer_column, int8_value(GetCurrentTransactionId()));
    set_column(row, rows_column, int8_value(rows_since_trimming));
    table.replace_only_row(row);
    table.close();
    see_own_writes();
}

// A snapshot does not list its own transaction, whose id may be on either side of the horizon.
List* LogPlace::unapplied() const {
    List* ranges = NIL;
    const auto add = [&](int64 first, int64 end, int64 first_command) {
        ranges =
            lappend(ranges, make<TransactionRange>(TransactionRange{first, end, first_command}));
    };
    const int64 next = next_transaction();
    for (const int64 id : running_) {
        if (id < next)
            add(id, id + 1, 0);
    }
    int64 rest = horizon_;
    if (own_ > 0 && own_ < next) {
        if (own_ > horizon_)
            add(horizon_, own_, 0);
        add(own_, own_ + 1, own_command_);
        rest = std::max(horizon_, own_ + 1);
    }
    add(rest, next, 0);
    return ranges;
}

}  // namespace rowmatch::views

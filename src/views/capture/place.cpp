// A number cannot be a place in a log, since transactions do not commit in the order of their ids.
// A snapshot can. If 7 and 9 have committed and 8 has not, the place is "below 10, except 8", and
// the rows of 8 are applied whenever they come.
//
// Transaction ids mean nothing in another cluster, and nothing that a dump leaves out tells every
// cluster from its copies. So an id counts only together with the run of the server in which it
// wrote, and a restored place still tells which of the restored rows it has applied. Once a run is
// over, only its prepared transactions can add rows, so the place need not keep its snapshot.
#include "views/capture/place.h"

#include <algorithm>

#include "views/access/role.h"

extern "C" {
#include "access/transam.h"
#include "utils/array.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

enum Column {
    run_column,
    horizon_column,
    own_column,
    own_command_column,
    rows_column,
    running_column,
    other_runs_column
};

int64 next_transaction() {
    return static_cast<int64>(U64FromFullTransactionId(ReadNextFullTransactionId()));
}

// The id must be no later than the next.
int64 widen(TransactionId id, int64 next) {
    return next - static_cast<TransactionId>(static_cast<TransactionId>(next) - id);
}

// False if the value is NULL, or has a NULL in it.
bool read_numbers(Value value, std::span<int64>* numbers) {
    ArrayType* array = value.null ? nullptr : DatumGetArrayTypePCopy(value.datum);
    if (array == nullptr || ARR_HASNULL(array))
        return false;
    *numbers = {reinterpret_cast<int64*>(ARR_DATA_PTR(array)),
                static_cast<size_t>(ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)))};
    return true;
}

Value array_of(std::span<const int64> numbers) {
    const int count = static_cast<int>(numbers.size());
    auto* elements = make_array<Datum>(count);
    for (int i = 0; i < count; i++)
        elements[i] = Int64GetDatum(numbers[i]);
    return value_of(PointerGetDatum(construct_array(elements, count, INT8OID, sizeof(int64),
                                                    FLOAT8PASSBYVAL, TYPALIGN_DOUBLE)));
}

std::span<int64> pairs_of(const List* ranges) {
    auto* pairs = make_array<int64>(2 * list_length(ranges));
    size_t count = 0;
    for (const TransactionRange* range : each<TransactionRange>(ranges)) {
        pairs[count++] = range->run;
        pairs[count++] = range->first;
    }
    return {pairs, count};
}

}  // namespace

int64 current_run() {
    return PgStartTime;
}

int64 current_transaction() {
    return static_cast<int64>(U64FromFullTransactionId(GetTopFullTransactionId()));
}

std::span<int64> running_transactions() {
    const SnapshotData& snapshot = *GetActiveSnapshot();
    const int64 next = next_transaction();
    auto* ids = make_array<int64>(static_cast<int>(snapshot.xcnt));
    for (uint32 i = 0; i < snapshot.xcnt; i++)
        ids[i] = widen(snapshot.xip[i], next);
    return {ids, snapshot.xcnt};
}

SideTable place_table() {
    List* columns = NIL;
    for (const char* name : {"run", "horizon", "own", "own_command", "rows_since_trimming"})
        columns = add_column(columns, name, INT8OID);
    for (const char* name : {"running", "other_runs"})
        columns = add_column(columns, name, INT8ARRAYOID);
    return {.name = "place", .columns = columns, .has_one_row = true};
}

LogPlace LogPlace::read(const Matview& view) {
    LogPlace place;
    bool is_valid = false;
    SideRelation table(view, place_table(), AccessShareLock);
    table.scan([&](TupleTableSlot* row) {
        place.run_ = int8_in(row, run_column);
        place.horizon_ = int8_in(row, horizon_column);
        place.own_ = int8_in(row, own_column);
        place.own_command_ = int8_in(row, own_command_column);
        place.rows_since_trimming_ = int8_in(row, rows_column);
        is_valid = read_numbers(column_of(row, running_column), &place.running_) &&
                   read_numbers(column_of(row, other_runs_column), &place.other_runs_) &&
                   (place.run_ != current_run() || place.horizon_ <= next_transaction());
        return false;
    });
    table.close();
    return is_valid ? place : LogPlace{};
}

bool LogPlace::is_later_than(const LogPlace& other) const {
    return horizon_ != other.horizon_ ? horizon_ > other.horizon_
                                      : running_.size() < other.running_.size();
}

void LogPlace::advance(const Matview& view, const List* other_runs, int64 rows_since_trimming) {
    const SnapshotData& snapshot = *GetActiveSnapshot();
    LogPlace place;
    place.horizon_ = widen(snapshot.xmax, next_transaction());
    place.running_ = running_transactions();
    place.other_runs_ = pairs_of(other_runs);

    // This transaction may have moved the place under a later snapshot than its own.
    if (IsolationUsesXactSnapshot()) {
        const LogPlace old = read(view);
        if (old.run_ == current_run() && old.is_later_than(place))
            place = old;
    }

    SideRelation table(view, place_table());
    TupleTableSlot* row = table.new_row();
    set_column(row, run_column, int8_value(current_run()));
    set_column(row, horizon_column, int8_value(place.horizon_));
    set_column(row, own_column, int8_value(current_transaction()));
    set_column(row, own_command_column, int8_value(snapshot.curcid));
    set_column(row, rows_column, int8_value(rows_since_trimming));
    set_column(row, running_column, array_of(place.running_));
    set_column(row, other_runs_column, array_of(place.other_runs_));
    table.replace_only_row(row);
    table.close();
    see_own_writes();
}

// A snapshot does not list its own transaction, whose id may be on either side of the horizon.
List* LogPlace::unapplied(int64 run) const {
    List* ranges = NIL;
    const auto add = [&](int64 first, int64 end, int64 first_command = 0) {
        ranges = lappend(ranges,
                         make<TransactionRange>(TransactionRange{run, first, end, first_command}));
    };
    const auto add_one = [&](int64 id, int64 first_command = 0) {
        add(id, std::min(id, PG_INT64_MAX - 1) + 1, first_command);
    };
    if (run != run_) {
        for (size_t i = 0; i + 1 < other_runs_.size(); i += 2) {
            if (other_runs_[i] == run)
                add_one(other_runs_[i + 1]);
        }
        if (ranges == NIL)
            add(0, PG_INT64_MAX);
        return ranges;
    }
    for (const int64 id : running_)
        add_one(id);
    if (own_ > horizon_)
        add(horizon_, own_);
    add_one(own_, own_command_);
    add(std::max(horizon_, static_cast<TransactionRange*>(llast(ranges))->end), PG_INT64_MAX);
    return ranges;
}

}  // namespace rowmatch::views

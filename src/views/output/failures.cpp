#include "views/output/failures.h"

#include <algorithm>

#include "views/catalog/state.h"

namespace rowmatch::views {

struct FailureStore::Entry {
    const KeyTypes* types;
    const Value* partition;
    ItemPointerData row;
};

SideTable failures_table(const ViewQuery& view_query) {
    List* columns = add_column(NIL, "generation", INT8OID);
    columns = add_columns(columns, "partition", view_query.partition);
    for (const char* name : {"partition_key", "sqlstate", "message"})
        columns = add_column(columns, name, TEXTOID);
    return {"failures", columns};
}

Failure Failure::of(const Value* partition, const ErrorData& error) {
    return {partition, pstrdup(unpack_sql_state(error.sqlerrcode)),
            error.message ? error.message : ""};
}

FailureStore::FailureStore(const Matview& view, const ViewQuery& view_query, int64 generation)
    : view_(view),
      view_query_(view_query),
      generation_(generation),
      table_(view, failures_table(view_query)) {
    table_.scan([&](TupleTableSlot* row) {
        if (generation_of(row) != generation)
            return true;
        if (column_of(row, 1 + view_query.partition.count).null)
            has_keyless_ = true;
        else
            entries_ = lappend(entries_,
                               make<Entry>(Entry{&view_query.partition,
                                                 view_query.partition.read(row, 1), row->tts_tid}));
        return true;
    });
    list_sort(entries_, [](const ListCell* a, const ListCell* b) {
        const auto* left = static_cast<Entry*>(lfirst(a));
        return left->types->compare(left->partition, static_cast<Entry*>(lfirst(b))->partition);
    });
}

const Value* FailureStore::partition(int i) const {
    return static_cast<Entry*>(list_nth(entries_, i))->partition;
}

FailureStore::Entry* FailureStore::find(const Value* partition) const {
    if (entries_ == NIL)
        return nullptr;
    const auto order = [&](const ListCell& cell) {
        return view_query_.partition.compare(static_cast<Entry*>(cell.ptr_value)->partition,
                                             partition);
    };
    const ListCell* begin = entries_->elements;
    const ListCell* end = begin + entries_->length;
    const ListCell* found =
        std::partition_point(begin, end, [&](const ListCell& cell) { return order(cell) < 0; });
    return found != end && order(*found) == 0 ? static_cast<Entry*>(found->ptr_value) : nullptr;
}

// `row` has the partition, if there is one.
void FailureStore::insert(TupleTableSlot* row, const Failure& failure) {
    set_column(row, 0, value_of(Int64GetDatum(generation_)));
    int column = 2 + view_query_.partition.count;
    for (const char* text : {failure.sqlstate, failure.message})
        set_column(row, column++, value_of(CStringGetTextDatum(text)));
    table_.insert(row);
}

void FailureStore::add(const Failure& failure) {
    const char* key = view_query_.partition.describe(failure.partition);
    TupleTableSlot* row = table_.new_row();
    view_query_.partition.write(row, 1, failure.partition);
    set_column(row, 1 + view_query_.partition.count, value_of(CStringGetTextDatum(key)));
    insert(row, failure);

    const bool is_final = view_.options().kind == Kind::final;
    ereport(WARNING,
            errmsg("could not match partition %s of materialized view \"%s\": %s", key,
                   view_.name(), failure.message),
            is_final ? errdetail("The partition emits nothing until the error is dealt with, and "
                                 "deleting the source row does not help.")
                     : errdetail("The partition keeps its old rows until its source rows change."),
            is_final
                ? errhint("Call rowmatch.alter_matview with on_error => 'skip' or with a query "
                          "that guards against the error, or call rowmatch.reset. See "
                          "rowmatch.matview_errors.")
                : errhint("See rowmatch.matview_errors."));
}

void FailureStore::add_keyless(const ErrorData& error) {
    if (std::exchange(has_keyless_, true))
        return;
    const Failure failure = Failure::of(nullptr, error);
    insert(table_.new_row(), failure);

    ereport(WARNING,
            errmsg("could not compute a partition key of materialized view \"%s\": %s",
                   view_.name(), failure.message),
            errdetail("Such source rows are left out until they change."),
            errhint("See rowmatch.matview_errors."));
}

void FailureStore::remove(const Value* partition) {
    if (Entry* entry = find(partition))
        simple_table_tuple_delete(table_.relation(), &entry->row, GetActiveSnapshot());
}

}  // namespace rowmatch::views

#include "views/capture/append.h"

#include <algorithm>

#include "views/capture/sharing.h"

extern "C" {
#include "access/relation.h"
#include "catalog/pg_am.h"
}

namespace rowmatch::views {
namespace {

// The log may have been altered since the target was prepared.
bool fits(const LogTarget& target, TupleDesc log) {
    const auto has = [&](const LogColumn& column) {
        return column.number == 0 ||
               (column.number <= log->natts &&
                TupleDescAttr(log, column.number - 1)->atttypid == column.type);
    };
    return target.columns != nullptr && has(target.time) && has(target.transaction) &&
           has(target.command) &&
           std::all_of(target.columns, target.columns + 1 + target.layout.width(), has);
}

// Null if it is gone, or is no heap.
Relation open_log(Oid oid) {
    Relation log = OidIsValid(oid) ? try_relation_open(oid, RowExclusiveLock) : nullptr;
    if (log == nullptr || log->rd_rel->relam == HEAP_TABLE_AM_OID)
        return log;
    relation_close(log, NoLock);
    return nullptr;
}

void fill(TupleTableSlot* row, const LogTarget& target, Datum first, const Value* entry) {
    for (int i = 0; i <= target.layout.width(); i++)
        set_column(row, target.columns[i].number - 1, i == 0 ? value_of(first) : entry[i - 1]);
    if (target.time.number != 0)
        set_column(row, target.time.number - 1, int8_value(GetCurrentStatementStartTimestamp()));
}

void append_to_own(Relation log, const LogTarget& target, const List* entries) {
    TupleTableSlot* row = MakeSingleTupleTableSlot(RelationGetDescr(log), &TTSOpsVirtual);
    const bool has_columns = fits(target, RelationGetDescr(log));
    for (const Value* entry : each<Value>(entries)) {
        blank(row);
        if (has_columns)
            fill(row, target, Int32GetDatum(target.layout.branch), entry);
        simple_table_tuple_insert(log, row);
    }
    ExecDropSingleTupleTableSlot(row);
}

// False if the log is unfit.
bool append_to_shared(Relation log, const LogTarget& target, const List* entries) {
    if (!fits(target, RelationGetDescr(log)))
        return false;
    const AttrNumber columns[] = {target.columns[0].number, target.transaction.number,
                                  target.command.number};
    const List* indexes = open_order_indexes(log, columns);
    if (indexes == NIL)
        return false;
    Datum order[] = {Int64GetDatum(current_run()), Int64GetDatum(current_transaction()),
                     Int64GetDatum(GetCurrentCommandId(true))};
    bool nulls[] = {false, false, false};
    TupleTableSlot* row = MakeSingleTupleTableSlot(RelationGetDescr(log), &TTSOpsVirtual);
    for (const Value* entry : each<Value>(entries)) {
        fill(blank(row), target, order[0], entry);
        for (int i = 1; i < SharedLog::order_columns; i++)
            set_column(row, columns[i] - 1, value_of(order[i]));
        simple_table_tuple_insert(log, row);
        for (RelationData* index : each<RelationData>(indexes))
            index_insert(index, order, nulls, &row->tts_tid, log, UNIQUE_CHECK_NO, false, nullptr);
    }
    ExecDropSingleTupleTableSlot(row);
    for (RelationData* index : each<RelationData>(indexes))
        index_close(index, NoLock);
    return true;
}

}  // namespace

// A view's own log is gone only if this transaction has dropped the view.
void append_to_log(const LogTarget& target, const List* entries) {
    bool is_missed = target.key != nullptr;
    if (Relation log = open_log(target.log)) {
        if (target.key == nullptr)
            append_to_own(log, target, entries);
        else
            is_missed = !append_to_shared(log, target, entries);
        relation_close(log, NoLock);
    }
    if (is_missed)
        note_unknown_changes(own_logs_of_readers(target.table, target.key));
}

void note_unknown_change(Oid log) {
    append_to_log({log}, list_make1(nullptr));
}

void note_unknown_changes(const List* logs) {
    for (int i = 0; i < list_length(logs); i++)
        note_unknown_change(list_nth_oid(logs, i));
}

}  // namespace rowmatch::views

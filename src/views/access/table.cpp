#include "views/access/table.h"

extern "C" {
#include "access/heapam.h"
#include "access/relscan.h"
#include "access/xlog.h"
#include "catalog/pg_trigger.h"
#include "commands/trigger.h"
#include "storage/bufmgr.h"
}

namespace rowmatch::views {
namespace {

bool has_row_triggers(Relation relation) {
    const TriggerDesc* triggers = relation->trigdesc;
    for (int i = 0; triggers != nullptr && i < triggers->numtriggers; i++) {
        if (TRIGGER_FOR_ROW(triggers->triggers[i].tgtype))
            return true;
    }
    return false;
}

bool needs_single_inserts(Relation relation) {
    const TriggerDesc* triggers = relation->trigdesc;
    const TupleConstr* constraints = relation->rd_att->constr;
    return (triggers && (triggers->trig_insert_before_row || triggers->trig_insert_after_row)) ||
           (constraints && (constraints->num_check > 0 || constraints->has_generated_stored));
}

// Left alone, the WAL writer wakes a few times a second, and a bulk load writes and syncs most of
// its WAL itself: when the buffers are full, and at commit. The commit still waits for all of it.
void nudge_wal_writer(XLogRecPtr before) {
    constexpr XLogRecPtr interval = XLogRecPtr{512} * 1024;
    if (XactLastRecEnd / interval != before / interval)
        XLogSetAsyncXactLSN(XactLastRecEnd);
}

}  // namespace

Table::Table(Relation opened, LOCKMODE mode)
    : relation_(opened),
      mode_(mode),
      state_(CreateExecutorState()),
      new_row_(new_slot(RelationGetDescr(opened), &TTSOpsVirtual)) {}

void Table::close() {
    if (target_ != nullptr) {
        if (queues_triggers_)
            AfterTriggerEndQuery(state_);
        EvalPlanQualEnd(&recheck_);
        ExecCloseIndices(target_);
        ExecCloseResultRelations(state_);
    }
    ExecResetTupleTable(state_->es_tupleTable, false);
    FreeExecutorState(state_);
    table_close(relation_, mode_ == AccessShareLock ? AccessShareLock : NoLock);
}

TupleTableSlot* Table::new_slot(TupleDesc descriptor, const TupleTableSlotOps* kind) {
    TupleTableSlot* slot = nullptr;
    in_context(state_->es_query_cxt,
               [&] { slot = ExecInitExtraTupleSlot(state_, descriptor, kind); });
    return slot;
}

void Table::present_as(TupleDesc descriptor, const AttrNumber* numbers) {
    numbers_ = numbers;
    stored_row_ = std::exchange(new_row_, new_slot(descriptor, &TTSOpsVirtual));
}

Table::Reader::Reader(Table& table)
    : numbers(table.numbers_),
      stored(
          table.new_slot(RelationGetDescr(table.relation_), table_slot_callbacks(table.relation_))),
      presented(numbers ? table.new_slot(table.descriptor(), &TTSOpsVirtual) : stored) {}

TupleTableSlot* Table::Reader::present() const {
    if (numbers == nullptr)
        return stored;
    blank(presented);
    for (int i = 0; i < presented->tts_tupleDescriptor->natts; i++)
        set_column(presented, i, column_of(stored, numbers[i] - 1));
    presented->tts_tid = stored->tts_tid;
    return presented;
}

TupleTableSlot* Table::as_stored(TupleTableSlot* row) {
    if (numbers_ == nullptr)
        return row;
    blank(stored_row_);
    for (int i = 0; i < descriptor()->natts; i++)
        set_column(stored_row_, numbers_[i] - 1, column_of(row, i));
    return stored_row_;
}

int Table::column(const char* name) const {
    for (int i = 0; i < descriptor()->natts; i++) {
        if (namestrcmp(&TupleDescAttr(descriptor(), i)->attname, name) == 0)
            return i;
    }
    elog(ERROR, "table \"%s\" has no column \"%s\"", RelationGetRelationName(relation_), name);
}

TupleTableSlot* Table::fetch(ItemPointerData location) {
    if (fetched_ == nullptr)
        in_context(state_->es_query_cxt, [&] { fetched_ = make<Reader>(*this); });
    if (!table_tuple_fetch_row_version(relation_, &location, GetActiveSnapshot(), fetched_->stored))
        elog(ERROR, "a row of table \"%s\" has vanished", RelationGetRelationName(relation_));
    return fetched_->present();
}

TransactionId Table::writer_of(TupleTableSlot* row) {
    if (numbers_ != nullptr) {
        fetch(row->tts_tid);
        row = fetched_->stored;
    }
    return HeapTupleHeaderGetRawXmin(ExecFetchSlotHeapTuple(row, false, nullptr)->t_data);
}

bool Table::has_rows() {
    bool found = false;
    scan([&](TupleTableSlot*) { return !(found = true); });
    return found;
}

void Table::prepare_to_write() {
    state_->es_output_cid = GetCurrentCommandId(true);
    state_->es_snapshot = GetActiveSnapshot();
    if (target_ != nullptr)
        return;
    in_context(state_->es_query_cxt, [&] {
        target_ = makeNode(ResultRelInfo);
        InitResultRelInfo(target_, relation_, 0, nullptr, 0);
        ExecOpenIndices(target_, false);
        EvalPlanQualInit(&recheck_, state_, nullptr, NIL, -1, NIL);
    });
    queues_triggers_ = has_row_triggers(relation_);
    if (queues_triggers_)
        AfterTriggerBeginQuery();
}

void Table::insert(TupleTableSlot* row) {
    prepare_to_write();
    in_context(state_->es_query_cxt,
               [&] { ExecSimpleRelationInsert(target_, state_, as_stored(row)); });
    ResetPerTupleExprContext(state_);
}

void Table::update(TupleTableSlot* old_row, TupleTableSlot* row) {
    prepare_to_write();
    in_context(state_->es_query_cxt, [&] {
        ExecSimpleRelationUpdate(target_, state_, &recheck_, old_row, as_stored(row));
    });
    ResetPerTupleExprContext(state_);
}

void Table::remove(TupleTableSlot* old_row) {
    if (!has_row_triggers(relation_)) {
        simple_table_tuple_delete(relation_, &old_row->tts_tid, GetActiveSnapshot());
        return;
    }
    prepare_to_write();
    in_context(state_->es_query_cxt,
               [&] { ExecSimpleRelationDelete(target_, state_, &recheck_, old_row); });
    ResetPerTupleExprContext(state_);
}

void Table::remove_all() {
    for_each([&](TupleTableSlot* row) { remove(row); });
}

void Table::replace_only_row(TupleTableSlot* row) {
    bool found = false;
    scan([&](TupleTableSlot* old_row) {
        update(old_row, row);
        return !(found = true);
    });
    if (!found)
        insert(row);
}

void Table::insert_all(RowBuffer& rows) {
    if (rows.count() == 0)
        return;
    BulkInserter inserter(*this);
    rows.for_each([&](TupleTableSlot* row) { inserter.receive(row); });
    inserter.close();
}

BulkInserter::BulkInserter(Table& table)
    : table_(table), bulk_(GetBulkInsertState()), singly_(needs_single_inserts(table.relation())) {
    table.prepare_to_write();
}

void BulkInserter::close() {
    flush();
    FreeBulkInsertState(bulk_);
}

void BulkInserter::receive(TupleTableSlot* row) {
    if (singly_) {
        table_.insert(row == table_.new_row_ ? row : ExecCopySlot(table_.new_row_, row));
        return;
    }
    Relation relation = table_.relation_;
    if (rows_[count_] == nullptr)
        rows_[count_] = table_.new_slot(RelationGetDescr(relation), table_slot_callbacks(relation));
    TupleTableSlot* copy = ExecCopySlot(rows_[count_], table_.as_stored(row));
    // NOT NULL is the only constraint left.
    const HeapTupleData* tuple = ExecFetchSlotHeapTuple(copy, false, nullptr);
    if (RelationGetDescr(relation)->constr != nullptr && HeapTupleHasNulls(tuple))
        ExecConstraints(table_.target_, copy, table_.state_);
    bytes_ += tuple->t_len;
    if (++count_ == max_rows || bytes_ > max_bytes) {
        const XLogRecPtr before = XactLastRecEnd;
        flush();
        nudge_wal_writer(before);
    }
}

void BulkInserter::flush() {
    EState* state = table_.state_;
    in_context(GetPerTupleMemoryContext(state), [&] {
        if (count_ > 0)
            table_multi_insert(table_.relation_, rows_, count_, state->es_output_cid, 0, bulk_);
    });
    for (int i = 0; i < count_; i++) {
        in_context(state->es_query_cxt, [&] {
            if (table_.target_->ri_NumIndices > 0)
                ExecInsertIndexTuples(table_.target_, rows_[i], state, false, false, nullptr, NIL,
                                      false);
        });
        ExecClearTuple(rows_[i]);
        ResetPerTupleExprContext(state);
    }
    count_ = 0;
    bytes_ = 0;
}

bool has_rows(Oid table) {
    Table opened(table, AccessShareLock);
    const bool found = opened.has_rows();
    opened.close();
    return found;
}

bool has_pages(Oid table) {
    Relation relation = table_open(table, AccessShareLock);
    const bool found = RelationGetNumberOfBlocks(relation) > 0;
    table_close(relation, NoLock);
    return found;
}

IndexCursor::IndexCursor(Table& table, Oid index)
    : table_(table.relation()),
      index_(index_open(index, AccessShareLock)),
      reader_(table),
      context_(CurrentMemoryContext) {}

void IndexCursor::close() {
    if (scan_ != nullptr)
        index_endscan(scan_);
    index_close(index_, AccessShareLock);
}

void IndexCursor::seek(ScanKey keys, int count) {
    in_context(context_, [&] {
        if (scan_ != nullptr && scan_->numberOfKeys != count)
            index_endscan(std::exchange(scan_, nullptr));
        if (scan_ == nullptr)
            scan_ = index_beginscan(table_, index_, GetActiveSnapshot(), nullptr, count, 0);
        index_rescan(scan_, keys, count, nullptr, 0);
    });
}

TupleTableSlot* IndexCursor::next(ScanDirection direction) {
    CHECK_FOR_INTERRUPTS();
    bool found = false;
    in_context(context_, [&] { found = index_getnext_slot(scan_, direction, reader_.stored); });
    return found ? reader_.present() : nullptr;
}

void set_scan_key(ScanKey key, int column, const KeyType& type, int strategy, Value value) {
    const auto number = static_cast<AttrNumber>(column + 1);
    if (value.null) {
        ScanKeyEntryInitialize(key, SK_ISNULL | SK_SEARCHNULL, number, InvalidStrategy, InvalidOid,
                               InvalidOid, InvalidOid, 0);
    } else {
        ScanKeyEntryInitialize(key, 0, number, type.value_strategy(strategy), InvalidOid,
                               type.collation, get_opcode(type.operator_for(strategy)),
                               value.datum);
    }
}

List* add_column(List* columns, const char* name, Oid type, bool not_null) {
    ColumnDef* column = makeColumnDef(name, type, -1, InvalidOid);
    column->is_not_null = not_null;
    return lappend(columns, column);
}

List* add_column(List* columns, const char* name, const KeyType& type) {
    return lappend(columns, makeColumnDef(name, type.type, -1, type.collation));
}

List* add_columns(List* columns, const char* prefix, const KeyTypes& types) {
    for (int i = 0; i < types.count; i++)
        columns = add_column(columns, psprintf("%s_%d", prefix, i + 1), types[i]);
    return columns;
}

List* add_row_key_columns(List* columns) {
    return add_column(add_column(columns, "_partition", INT8OID, true), "_match", UUIDOID, true);
}

TupleDesc descriptor_of(List* columns) {
    TupleDesc descriptor = CreateTemplateTupleDesc(list_length(columns));
    AttrNumber number = 0;
    for (const ColumnDef* column : each<ColumnDef>(columns)) {
        TupleDescInitEntry(descriptor, ++number, column->colname, column->typeName->typeOid,
                           column->typeName->typemod, 0);
        TupleDescInitEntryCollation(descriptor, number, column->collOid);
    }
    return descriptor;
}

List* primary_key_columns(Oid table) {
    Relation relation = table_open(table, AccessShareLock);
    List* columns = NIL;
    ListCell* cell = nullptr;
    List* indexes = RelationGetIndexList(relation);
    foreach (cell, indexes) {
        HeapTuple tuple = SearchSysCache1(INDEXRELID, ObjectIdGetDatum(lfirst_oid(cell)));
        if (!HeapTupleIsValid(tuple))
            continue;
        const auto* index = reinterpret_cast<Form_pg_index>(GETSTRUCT(tuple));
        if (index->indisprimary && index->indisvalid && columns == NIL) {
            for (int i = 0; i < index->indnkeyatts; i++)
                columns = lappend_int(columns, index->indkey.values[i]);
        }
        ReleaseSysCache(tuple);
    }
    table_close(relation, NoLock);
    return columns;
}

}  // namespace rowmatch::views

#include "views/access/table.h"

#include "views/access/role.h"

extern "C" {
#include "access/heapam.h"
#include "access/relscan.h"
#include "commands/tablecmds.h"
#include "commands/trigger.h"
#include "storage/bufmgr.h"
}

namespace rowmatch::views {
namespace {

bool needs_single_inserts(Relation relation) {
    const TriggerDesc* triggers = relation->trigdesc;
    const TupleConstr* constraints = relation->rd_att->constr;
    return (triggers && (triggers->trig_insert_before_row || triggers->trig_insert_after_row)) ||
           (constraints && constraints->num_check > 0);
}

}  // namespace

Table::Table(Oid oid, LOCKMODE mode)
    : relation_(table_open(oid, mode)), state_(CreateExecutorState()) {
    in_context(state_->es_query_cxt,
               [&] { new_row_ = ExecInitExtraTupleSlot(state_, descriptor(), &TTSOpsVirtual); });
}

void Table::close() {
    if (target_ != nullptr) {
        if (target_->ri_TrigDesc != nullptr)
            AfterTriggerEndQuery(state_);
        EvalPlanQualEnd(&recheck_);
        ExecCloseIndices(target_);
        ExecCloseResultRelations(state_);
    }
    ExecResetTupleTable(state_->es_tupleTable, false);
    FreeExecutorState(state_);
    table_close(relation_, NoLock);
}

TupleTableSlot* Table::new_scan_slot() {
    TupleTableSlot* slot = nullptr;
    in_context(state_->es_query_cxt,
               [&] { slot = table_slot_create(relation_, &state_->es_tupleTable); });
    return slot;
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
    if (target_->ri_TrigDesc != nullptr)
        AfterTriggerBeginQuery();
}

void Table::insert(TupleTableSlot* row) {
    prepare_to_write();
    in_context(state_->es_query_cxt, [&] { ExecSimpleRelationInsert(target_, state_, row); });
    ResetPerTupleExprContext(state_);
}

void Table::update(TupleTableSlot* old_row, TupleTableSlot* row) {
    prepare_to_write();
    in_context(state_->es_query_cxt,
               [&] { ExecSimpleRelationUpdate(target_, state_, &recheck_, old_row, row); });
    ResetPerTupleExprContext(state_);
}

void Table::remove(TupleTableSlot* old_row) {
    if (relation_->trigdesc == nullptr) {
        simple_table_tuple_delete(relation_, &old_row->tts_tid, GetActiveSnapshot());
        return;
    }
    prepare_to_write();
    in_context(state_->es_query_cxt,
               [&] { ExecSimpleRelationDelete(target_, state_, &recheck_, old_row); });
    ResetPerTupleExprContext(state_);
}

void Table::insert_all(Tuplestorestate* rows) {
    if (tuplestore_tuple_count(rows) == 0)
        return;
    BulkInserter inserter(*this);
    for_each_stored(rows, descriptor(), [&](TupleTableSlot* row) { inserter.add(row); });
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

void BulkInserter::add(TupleTableSlot* row) {
    if (rows_[count_] == nullptr)
        rows_[count_] = table_.new_scan_slot();
    TupleTableSlot* copy = ExecCopySlot(rows_[count_], row);
    if (singly_) {
        table_.insert(copy);
        return;
    }
    // NOT NULL is the only constraint left.
    const HeapTupleData* tuple = ExecFetchSlotHeapTuple(copy, false, nullptr);
    if (table_.descriptor()->constr != nullptr && HeapTupleHasNulls(tuple))
        ExecConstraints(table_.target_, copy, table_.state_);
    bytes_ += tuple->t_len;
    if (++count_ == max_rows || bytes_ > max_bytes)
        flush();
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

bool has_rows(Oid oid) {
    bool found = false;
    Table table(oid, AccessShareLock);
    table.scan([&](TupleTableSlot*) {
        found = true;
        return false;
    });
    table.close();
    return found;
}

int64 count_rows(Oid oid) {
    int64 count = 0;
    for_each_row(oid, [&](TupleTableSlot*) { count++; });
    return count;
}

void clear_table(Oid oid) {
    if (ConditionalLockRelationOid(oid, AccessExclusiveLock)) {
        Relation relation = table_open(oid, NoLock);
        const Oid owner = relation->rd_rel->relowner;
        const bool has_pages = RelationGetNumberOfBlocks(relation) > 0;
        table_close(relation, NoLock);
        if (has_pages)
            as_role(owner, [&] { run_statement(psprintf("TRUNCATE %s", qualified_name(oid))); });
        return;
    }
    Table table(oid);
    table.scan([&](TupleTableSlot* row) {
        table.remove(row);
        return true;
    });
    table.close();
}

List* triggers_of(Oid table) {
    Relation relation = table_open(table, AccessShareLock);
    const TriggerDesc* triggers = CopyTriggerDesc(relation->trigdesc);
    table_close(relation, NoLock);
    List* list = NIL;
    for (int i = 0; triggers != nullptr && i < triggers->numtriggers; i++)
        list = lappend(list, &triggers->triggers[i]);
    return list;
}

IndexCursor::IndexCursor(Table& table, Oid index)
    : table_(table.relation()),
      index_(index_open(index, AccessShareLock)),
      row_(table.new_scan_slot()),
      context_(CurrentMemoryContext) {}

void IndexCursor::close() {
    if (scan_ != nullptr)
        index_endscan(scan_);
    index_close(index_, NoLock);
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
    in_context(context_, [&] { found = index_getnext_slot(scan_, direction, row_); });
    return found ? row_ : nullptr;
}

// A row that comes from a file belongs to the slot, and so must be in the slot's context.
bool fetch_stored(Tuplestorestate* rows, TupleTableSlot* slot) {
    CHECK_FOR_INTERRUPTS();
    bool found = false;
    in_context(slot->tts_mcxt, [&] { found = tuplestore_gettupleslot(rows, true, false, slot); });
    return found;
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

}  // namespace rowmatch::views

#include "views/output/view_statement.h"

#include "views/access/compat.h"
#include "views/catalog/extension.h"

extern "C" {
#include "catalog/index.h"
#include "parser/parse_relation.h"
}

namespace rowmatch::views {
namespace {

int column_bit(int number) {
    return number - FirstLowInvalidHeapAttributeNumber;
}

// The ResultRelInfo has a copy of its own.
void adapt_triggers(TriggerDesc* triggers) {
    const Oid guard = extension_function("_guard");
    for (int i = 0; i < triggers->numtriggers; i++) {
        Trigger& trigger = triggers->triggers[i];
        trigger.tgdeferrable = trigger.tginitdeferred = false;
        if (trigger.tgfoid == guard)
            trigger.tgenabled = TRIGGER_DISABLED;
    }
}

bool can_insert_in_bulk(const ResultRelInfo& target) {
    const TriggerDesc& triggers = *target.ri_TrigDesc;
    bool can = !triggers.trig_insert_before_row && !triggers.trig_insert_after_row &&
               !triggers.trig_insert_new_table;
    for (int i = 0; i < target.ri_NumIndices; i++) {
        const FormData_pg_index* index = target.ri_IndexRelationDescs[i]->rd_index;
        can &= index->indisprimary || (!index->indisunique && !index->indisexclusion);
    }
    return can;
}

}  // namespace

ViewStatement::ViewStatement(const Matview& view) : view_(view), context_(CurrentMemoryContext) {
    AfterTriggerBeginQuery();
    // These last as long as the innermost query, which later may be some side table's.
    Relation table = table_open(view.table, RowExclusiveLock);
    for (Operation* operation : {&inserts_, &updates_, &deletes_})
        operation->transition =
            MakeTransitionCaptureState(table->trigdesc, view.table, operation->command);
    table_close(table, NoLock);
}

void ViewStatement::open() {
    Relation table = table_open(view_.table, NoLock);
    updated_columns_ = set_target_relation(
        state_, addRangeTableEntryForRelation(make_parsestate(nullptr), table, RowExclusiveLock,
                                              nullptr, false, false));
    target_ = makeNode(ResultRelInfo);
    InitResultRelInfo(target_, table, 1, nullptr, 0);
    if (target_->ri_TrigDesc == nullptr)
        target_->ri_TrigDesc = make<TriggerDesc>();
    adapt_triggers(target_->ri_TrigDesc);
    ExecOpenIndices(target_, false);
    EvalPlanQualInit(&concurrent_update_, state_, nullptr, NIL, -1, NIL);
    row_ = table_slot_create(table, &state_->es_tupleTable);
    suspects_ = make<RowBuffer>(
        descriptor_of(add_column(add_column(NIL, "index", INT8OID), "location", INT8OID)));
}

void ViewStatement::begin(Operation& operation) {
    if (state_ == nullptr) {
        in_context(context_, [&] { state_ = CreateExecutorState(); });
        in_context(state_->es_query_cxt, [&] { open(); });
    }
    state_->es_output_cid = GetCurrentCommandId(true);
    state_->es_snapshot = GetActiveSnapshot();
    if (std::exchange(operation.has_begun, true))
        return;

    CheckCmdReplicaIdentity(target_->ri_RelationDesc, operation.command);
    in_context(state_->es_query_cxt, [&] {
        if (operation.command == CMD_INSERT) {
            ExecBSInsertTriggers(state_, target_);
        } else if (operation.command == CMD_DELETE) {
            ExecBSDeleteTriggers(state_, target_);
        } else {
            set_updated_columns(bms_add_range(nullptr, column_bit(1),
                                              column_bit(row_->tts_tupleDescriptor->natts)));
            ExecBSUpdateTriggers(state_, target_);
        }
    });
}

// `write` returns false if a trigger has skipped or altered the change.
template <class Write>
void ViewStatement::write_row(Operation& operation, Write write) {
    CHECK_FOR_INTERRUPTS();
    begin(operation);
    in_context(state_->es_query_cxt, [&] { overruled_ += write() ? 0 : 1; });
    ResetPerTupleExprContext(state_);
}

void ViewStatement::load_row(const ContentsTable& table, TupleTableSlot* row) {
    blank(row_);
    for (int i = 0; i < table.descriptor()->natts; i++)
        set_column(row_, table.stored_number(i) - 1, column_of(row, i));
}

// The columns in which row_ differs, in the per-tuple context.
Bitmapset* ViewStatement::differences_from(const ContentsTable& table, TupleTableSlot* row) const {
    Bitmapset* columns = nullptr;
    in_context(GetPerTupleMemoryContext(state_), [&] {
        for (int i = 0; i < table.descriptor()->natts; i++) {
            const FormData_pg_attribute* column = TupleDescAttr(table.descriptor(), i);
            const Value stored = column_of(row_, table.stored_number(i) - 1);
            if (!same_image(column_of(row, i), stored, column->attbyval, column->attlen))
                columns = bms_add_member(columns, column_bit(table.stored_number(i)));
        }
    });
    return columns;
}

void ViewStatement::set_updated_columns(const Bitmapset* columns) {
    for (Bitmapset* known : each<Bitmapset>(column_sets_)) {
        if (bms_equal(known, columns)) {
            *updated_columns_ = known;
            return;
        }
    }
    *updated_columns_ = bms_copy(columns);
    column_sets_ = lappend(column_sets_, *updated_columns_);
}

void ViewStatement::index_row(bool is_update, [[maybe_unused]] bool only_summarizing) {
    if (target_->ri_NumIndices == 0)
        return;
    List* conflicts = ExecInsertIndexTuples(target_, row_, state_, is_update, true, nullptr, NIL,
                                            only_summarizing);
    for (int i = 0; conflicts != NIL && i < target_->ri_NumIndices; i++) {
        if (!list_member_oid(conflicts, RelationGetRelid(target_->ri_IndexRelationDescs[i])))
            continue;
        TupleTableSlot* suspect = suspects_->new_row();
        set_column(suspect, 0, int8_value(i));
        set_column(suspect, 1, int8_value(location_of(row_)));
        suspects_->receive(suspect);
    }
    list_free(conflicts);
}

void ViewStatement::insert_singly(const ContentsTable& table, TupleTableSlot* row) {
    write_row(inserts_, [&] {
        load_row(table, row);
        const bool has_before = target_->ri_TrigDesc->trig_insert_before_row;
        if (has_before && !ExecBRInsertTriggers(state_, target_, row_))
            return false;
        if (row_->tts_tupleDescriptor->constr != nullptr)
            ExecConstraints(target_, row_, state_);
        simple_table_tuple_insert(target_->ri_RelationDesc, row_);
        index_row(false, false);
        ExecARInsertTriggers(state_, target_, row_, NIL, inserts_.transition);
        return !has_before || differences_from(table, row) == nullptr;
    });
}

void ViewStatement::insert(ContentsTable& table, TupleTableSlot* row) {
    if (!std::exchange(is_inserting_, true)) {
        begin(inserts_);
        bulk_ = can_insert_in_bulk(*target_) ? make<BulkInserter>(table) : nullptr;
    }
    if (bulk_ != nullptr)
        bulk_->receive(row);
    else
        insert_singly(table, row);
}

void ViewStatement::end_inserts() {
    if (std::exchange(is_inserting_, false) && bulk_ != nullptr)
        bulk_->close();
}

// UPDATE OF means the columns whose values change.
void ViewStatement::update(ContentsTable& table, TupleTableSlot* old_row, TupleTableSlot* row) {
    write_row(updates_, [&] {
        load_row(table, row);
        ItemPointer location = &old_row->tts_tid;
        const bool has_before = target_->ri_TrigDesc->trig_update_before_row;
        if (has_before || target_->ri_TrigDesc->trig_update_after_row)
            set_updated_columns(differences_from(table, old_row));
        else
            *updated_columns_ = nullptr;
        if (has_before && !fire_before_row(ExecBRUpdateTriggers, state_, &concurrent_update_,
                                           target_, location, HeapTuple{}, row_))
            return false;
        if (row_->tts_tupleDescriptor->constr != nullptr)
            ExecConstraints(target_, row_, state_);
        const IndexesToUpdate indexes = update_row(target_->ri_RelationDesc, location, row_);
        if (indexes != IndexesToUpdate::none)
            index_row(true, indexes == IndexesToUpdate::summarizing);
        ExecARUpdateTriggers(state_, target_, nullptr, nullptr, location, nullptr, row_, NIL,
                             updates_.transition, false);
        return !has_before || differences_from(table, row) == nullptr;
    });
}

void ViewStatement::remove(ItemPointerData location) {
    write_row(deletes_, [&] {
        if (target_->ri_TrigDesc->trig_delete_before_row &&
            !fire_before_row(ExecBRDeleteTriggers, state_, &concurrent_update_, target_, &location))
            return false;
        simple_table_tuple_delete(target_->ri_RelationDesc, &location, GetActiveSnapshot());
        ExecARDeleteTriggers(state_, target_, &location, nullptr, deletes_.transition, false);
        return true;
    });
}

// The entry leads to the row's latest HOT version, or to none if the row has gone since.
void ViewStatement::recheck(int index, ItemPointerData location) {
    Relation table = target_->ri_RelationDesc;
    ItemPointerData latest = location;
    if (!table_index_fetch_tuple_check(table, &latest, SnapshotSelf, nullptr) ||
        !table_tuple_fetch_row_version(table, &latest, SnapshotSelf, row_))
        return;

    Relation relation = target_->ri_IndexRelationDescs[index];
    IndexInfo* info = target_->ri_IndexRelationInfo[index];
    Datum values[INDEX_MAX_KEYS];
    bool nulls[INDEX_MAX_KEYS];
    GetPerTupleExprContext(state_)->ecxt_scantuple = row_;
    FormIndexDatum(info, row_, state_, values, nulls);
    if (info->ii_ExclusionOps != nullptr)
        check_exclusion_constraint(table, relation, info, &latest, values, nulls, state_, false);
    else
        index_insert(relation, values, nulls, &location, table, UNIQUE_CHECK_EXISTING, false, info);
    ResetPerTupleExprContext(state_);
}

void ViewStatement::finish() {
    if (state_ == nullptr) {
        AfterTriggerEndQuery(nullptr);
        return;
    }
    state_->es_snapshot = GetActiveSnapshot();
    in_context(state_->es_query_cxt, [&] {
        suspects_->for_each([&](TupleTableSlot* suspect) {
            CHECK_FOR_INTERRUPTS();
            recheck(static_cast<int>(int8_in(suspect, 0)), pointer_to(int8_in(suspect, 1)));
        });
        if (deletes_.has_begun)
            ExecASDeleteTriggers(state_, target_, deletes_.transition);
        if (updates_.has_begun) {
            *updated_columns_ = static_cast<Bitmapset*>(linitial(column_sets_));  // all of them
            ExecASUpdateTriggers(state_, target_, updates_.transition);
        }
        if (inserts_.has_begun)
            ExecASInsertTriggers(state_, target_, inserts_.transition);
    });
    AfterTriggerEndQuery(state_);

    suspects_->close();
    EvalPlanQualEnd(&concurrent_update_);
    ExecCloseIndices(target_);
    ExecCloseResultRelations(state_);
    ExecResetTupleTable(state_->es_tupleTable, false);
    table_close(target_->ri_RelationDesc, NoLock);
    FreeExecutorState(state_);
    if (overruled_ > 0)
        ereport(WARNING, errcode(ERRCODE_TRIGGERED_DATA_CHANGE_VIOLATION),
                errmsg("materialized view \"%s\" no longer equals its query", view_.name()),
                errdetail("A BEFORE trigger on it has skipped or altered %lld of the changes.",
                          static_cast<long long>(overruled_)),
                errhint("Make the trigger return its row as it is, and call rowmatch.reset."));
}

}  // namespace rowmatch::views

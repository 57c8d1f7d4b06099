#include "views/output/contents.h"

extern "C" {
#include "catalog/pg_inherits.h"
}

namespace rowmatch::views {
namespace {

bool has_columns(TupleDesc descriptor, List* columns) {
    if (descriptor->natts != list_length(columns))
        return false;
    int i = 0;
    for (const ColumnDef* column : each<ColumnDef>(columns)) {
        const FormData_pg_attribute* actual = TupleDescAttr(descriptor, i++);
        if (actual->attisdropped || actual->attgenerated != '\0' ||
            actual->atttypid != column->typeName->typeOid ||
            actual->atttypmod != column->typeName->typemod)
            return false;
    }
    return true;
}

[[noreturn]] void raise_missing_key(const char* view) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("materialized view \"%s\" has lost its primary key", view),
            errhint("Add PRIMARY KEY (_partition, _match) to it."));
}

Oid primary_index(Relation table) {
    const Oid index = RelationGetPrimaryKeyIndex(table, false);
    const int last = RelationGetDescr(table)->natts;
    if (!OidIsValid(index) ||
        !equal(primary_key_columns(RelationGetRelid(table)), list_make2_int(last - 1, last)))
        raise_missing_key(RelationGetRelationName(table));
    return index;
}

}  // namespace

List* content_columns(const Query* query) {
    return add_row_key_columns(output_columns(query));
}

void check_contents_layout(const Matview& view, const Query* definition) {
    List* columns = content_columns(definition);
    Relation table = table_open(view.table, AccessShareLock);
    if (table->rd_rel->relkind != RELKIND_RELATION ||
        !has_columns(RelationGetDescr(table), columns))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("cannot change the columns of materialized view \"%s\"", view.name()),
                errhint("Drop the view and create it with another query."));
    if (!RelationIsPermanent(table))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" cannot be unlogged", view.name()));
    if (has_superclass(view.table))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" cannot be a partition or an inheritance child",
                       view.name()),
                errdetail("It could be written through its parent."));
    table_close(table, NoLock);
}

void check_primary_key(const Matview& view) {
    Relation table = table_open(view.table, AccessShareLock);
    primary_index(table);
    table_close(table, NoLock);
}

void widen_row(TupleTableSlot* row, TupleTableSlot* wide) {
    slot_getallattrs(row);
    blank(wide);
    for (int i = 0; i < wide->tts_tupleDescriptor->natts - row_key_columns; i++) {
        Value value = column_of(row, i);
        if (!value.null && TupleDescAttr(wide->tts_tupleDescriptor, i)->attlen == -1 &&
            VARATT_IS_EXTERNAL(DatumGetPointer(value.datum)))
            value = copy_value(value, false, -1);
        set_column(wide, i, value);
    }
}

bool same_values(TupleTableSlot* a, TupleTableSlot* b) {
    slot_getallattrs(a);
    slot_getallattrs(b);
    for (int i = 0; i < a->tts_tupleDescriptor->natts - row_key_columns; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(a->tts_tupleDescriptor, i);
        if (a->tts_isnull[i] != b->tts_isnull[i])
            return false;
        if (!a->tts_isnull[i] &&
            !same_image(a->tts_values[i], b->tts_values[i], column->attbyval, column->attlen))
            return false;
    }
    return true;
}

ViewReader::ViewReader(const Matview& view)
    : table_(view.table, AccessShareLock), cursor_(table_, primary_index(table_.relation())) {
    ScanKeyInit(&keys_[0], 1, BTEqualStrategyNumber, F_INT8EQ, 0);
    ScanKeyInit(&keys_[1], 2, BTEqualStrategyNumber, F_UUID_EQ, 0);
}

void ViewReader::close() {
    cursor_.close();
    table_.close();
}

TupleTableSlot* ViewReader::find(const RowKey& key) {
    keys_[0].sk_argument = Int64GetDatum(key.partition);
    keys_[1].sk_argument = UUIDPGetDatum(&key.match);
    cursor_.seek(keys_, row_key_columns);
    return cursor_.next();
}

TupleTableSlot* ViewReader::find_ascending(const RowKey& key) {
    const auto is_behind = [&] { return reached_ && RowKey::of(reached_).compare(key) < 0; };
    const bool follows = seeking_ && key.partition == sought_.partition && sought_.compare(key) < 0;
    if (follows && is_behind())
        reached_ = cursor_.next();
    if (!follows || is_behind()) {
        lower_bound_ = key.match;
        ScanKeyData keys[] = {keys_[0], {}};
        keys[0].sk_argument = Int64GetDatum(key.partition);
        ScanKeyInit(&keys[1], 2, BTGreaterEqualStrategyNumber, F_UUID_GE,
                    UUIDPGetDatum(&lower_bound_));
        cursor_.seek(keys, row_key_columns);
        reached_ = cursor_.next();
    }
    seeking_ = true;
    sought_ = key;
    return reached_ && RowKey::of(reached_).compare(key) == 0 ? reached_ : nullptr;
}

IndexCursor& ViewReader::in_key_order() {
    cursor_.seek(nullptr, 0);
    return cursor_;
}

}  // namespace rowmatch::views

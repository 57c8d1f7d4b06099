#include "views/output/contents.h"

#include <algorithm>
#include <numeric>

#include "pg/lower/marker_calls.h"
#include "views/access/trees.h"
#include "views/output/changelog.h"

extern "C" {
#include "catalog/pg_inherits.h"
}

namespace rowmatch::views {
namespace {

bool has_columns(const ContentsTable& table, List* columns) {
    if (table.descriptor()->natts != list_length(columns))
        return false;
    for (int i = 0; i < list_length(columns); i++) {
        if (!column_holds(
                *TupleDescAttr(RelationGetDescr(table.relation()), table.stored_number(i) - 1),
                *list_nth_node(ColumnDef, columns, i)))
            return false;
    }
    return true;
}

// The owner may have renamed a key that no column follows.
int key_position(TupleDesc stored) {
    for (int i = 0; i < stored->natts - row_key_columns; i++) {
        if (namestrcmp(&TupleDescAttr(stored, i)->attname, "_partition") == 0)
            return i;
    }
    return stored->natts - row_key_columns;
}

void allow_null(ColumnDef* column) {
    const Oid type = column->typeName->typeOid;
    if (get_typtype(type) == TYPTYPE_DOMAIN &&
        exprType(make_nullable(as_node(makeNullConst(type, -1, column->collOid)))) != type)
        drop_domain(column);
}

// Whether a table's column can be NULL in the result though it is not in the table.
bool pads_with_nulls(const Query* query) {
    return find_node(as_node(const_cast<Query*>(query)), [](Node* node, int) {
        return (IsA(node, JoinExpr) && castNode(JoinExpr, node)->jointype != JOIN_INNER) ||
               (IsA(node, Query) && castNode(Query, node)->groupingSets != NIL) ||
               (IsA(node, RangeTblEntry) && castNode(RangeTblEntry, node)->relkind == RELKIND_VIEW);
    });
}

List* missing_columns(const Matview& view, const Query* definition) {
    Relation table = table_open(view.table, AccessShareLock);
    const int present = RelationGetDescr(table)->natts - row_key_columns;
    table_close(table, NoLock);
    List* columns = list_copy_tail(output_columns(definition), present);
    for (ColumnDef* column : each<ColumnDef>(columns))
        allow_null(column);
    return columns;
}

[[noreturn]] void raise_missing_key(const char* view) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("materialized view \"%s\" has lost its primary key", view),
            errhint("Add PRIMARY KEY (_partition, _match) to it."));
}

Oid primary_index(const ContentsTable& table) {
    Relation relation = table.relation();
    const Oid index = RelationGetPrimaryKeyIndex(relation, false);
    const int first = key_position(RelationGetDescr(relation)) + 1;
    if (!OidIsValid(index) ||
        !equal(primary_key_columns(RelationGetRelid(relation)), list_make2_int(first, first + 1)))
        raise_missing_key(RelationGetRelationName(relation));
    return index;
}

}  // namespace

List* content_columns(const Query* query) {
    return add_row_key_columns(output_columns(query));
}

List* nullable_content_columns(const Query* query) {
    List* columns = output_columns(query);
    const bool is_padded = pads_with_nulls(query);
    for (int i = 0; i < list_length(columns); i++) {
        if (is_padded || !OidIsValid(list_nth_node(TargetEntry, query->targetList, i)->resorigtbl))
            allow_null(list_nth_node(ColumnDef, columns, i));
    }
    return add_row_key_columns(columns);
}

void drop_domain(ColumnDef* column) {
    TypeName* type = column->typeName;
    type->typeOid = getBaseTypeAndTypmod(type->typeOid, &type->typemod);
}

bool column_holds(const FormData_pg_attribute& column, const ColumnDef& wanted) {
    const auto base_of = [](std::pair<Oid, int32> type) {
        type.first = getBaseTypeAndTypmod(type.first, &type.second);
        return type;
    };
    const std::pair actual{column.atttypid, column.atttypmod};
    const std::pair type{wanted.typeName->typeOid, wanted.typeName->typemod};
    return !column.attisdropped && column.attgenerated == '\0' &&
           (actual == type || actual == base_of(type) || base_of(actual) == type);
}

ContentsTable::ContentsTable(const Matview& view, LOCKMODE mode) : Table(view.table, mode) {
    TupleDesc stored = RelationGetDescr(relation());
    const int key = key_position(stored);
    numbers_ = make_array<AttrNumber>(stored->natts);
    std::iota(numbers_, numbers_ + stored->natts, 1);
    if (key == stored->natts - row_key_columns)
        return;
    std::rotate(numbers_ + key, numbers_ + key + row_key_columns, numbers_ + stored->natts);
    TupleDesc presented = CreateTemplateTupleDesc(stored->natts);
    for (int i = 0; i < stored->natts; i++)
        TupleDescCopyEntry(presented, static_cast<AttrNumber>(i + 1), stored, numbers_[i]);
    present_as(presented, numbers_);
}

void add_missing_columns(const Matview& view, const Query* definition) {
    add_table_columns(view.table, missing_columns(view, definition));
    add_changelog_columns(view);
}

bool adding_columns_rewrites(const Matview& view, const Query* definition) {
    for (const ColumnDef* column : each<ColumnDef>(missing_columns(view, definition))) {
        if (get_typtype(column->typeName->typeOid) == TYPTYPE_DOMAIN)
            return true;
    }
    return false;
}

void check_contents_layout(const Matview& view, const Query* definition) {
    List* columns = content_columns(definition);
    ContentsTable contents(view, AccessShareLock);
    Relation table = contents.relation();
    if (table->rd_rel->relkind != RELKIND_RELATION || !has_columns(contents, columns))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("cannot change the columns of materialized view \"%s\"", view.name()),
                errhint("To add a column, give the view a new query with rowmatch.alter_matview."));
    if (!RelationIsPermanent(table))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" cannot be unlogged", view.name()));
    if (has_superclass(view.table))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" cannot be a partition or an inheritance child",
                       view.name()),
                errdetail("It could be written through its parent."));
    contents.close();
}

void check_primary_key(const Matview& view) {
    ContentsTable table(view, AccessShareLock);
    primary_index(table);
    table.close();
}

void widen_row(TupleTableSlot* row, TupleTableSlot* wide) {
    slot_getallattrs(row);
    blank(wide);
    for (int i = 0; i < wide->tts_tupleDescriptor->natts - row_key_columns; i++) {
        const int length = TupleDescAttr(wide->tts_tupleDescriptor, i)->attlen;
        set_column(wide, i, in_line(column_of(row, i), length));
    }
}

bool same_values(TupleTableSlot* old_row, TupleTableSlot* row) {
    slot_getallattrs(old_row);
    slot_getallattrs(row);
    const int old_values = old_row->tts_tupleDescriptor->natts - row_key_columns;
    for (int i = 0; i < row->tts_tupleDescriptor->natts - row_key_columns; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(row->tts_tupleDescriptor, i);
        const Value old = i < old_values ? column_of(old_row, i) : Value{};
        if (!same_image(old, column_of(row, i), column->attbyval, column->attlen))
            return false;
    }
    return true;
}

bool has_rows(const Matview& view, const Destination& destination) {
    return destination.step_input ? has_rows(view, *destination.step_input) : has_rows(view.table);
}

ViewReader::ViewReader(const Matview& view, const Destination& destination)
    : step_input_(destination.step_input != nullptr
                      ? make<SideRelation>(view, *destination.step_input, AccessShareLock)
                      : nullptr),
      contents_(step_input_ == nullptr ? make<ContentsTable>(view, AccessShareLock) : nullptr),
      table_(step_input_ != nullptr ? static_cast<Table&>(*step_input_) : *contents_),
      cursor_(table_, step_input_ != nullptr ? step_input_->index() : primary_index(*contents_)) {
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

#include "views/catalog/format_1.h"

#include <string_view>

#include "views/access/role.h"
#include "views/catalog/extension.h"

extern "C" {
#include "catalog/pg_extension.h"
#include "commands/extension.h"
}

namespace rowmatch::views::format_1 {
namespace {

// Calls `visit` with the table and each of its latest rows, and that row's id.
template <class Visit>
void for_each_record(const char* name, LOCKMODE mode, Visit visit) {
    Table table(extension_relation(name), mode);
    with_latest_snapshot([&] {
        table.for_each([&](TupleTableSlot* row) {
            visit(table, row, DatumGetInt32(column_of(row, 0).datum));
        });
    });
    table.close();
}

// Calls `visit` with a function that gives the value of a column of the view's record.
template <class Visit>
void read_record(const Matview& view, Visit visit) {
    bool found = false;
    for_each_record("_matview", AccessShareLock, [&](Table& table, TupleTableSlot* row, int32 id) {
        if (id == view.id && !std::exchange(found, true))
            visit([&](const char* name) { return column_of(row, table.column(name)).datum; });
    });
    if (!found)
        ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
                errmsg("materialized view was migrated or dropped by another transaction"),
                errhint("The transaction might succeed if retried."));
}

Oid table_in(Table& records, TupleTableSlot* row) {
    return DatumGetObjectId(column_of(row, records.column("matview")).datum);
}

bool is_numbered(std::string_view name) {
    return name.starts_with("value_");
}

bool are_records_dumped() {
    bool dumped = false;
    scan_catalog(ExtensionRelationId, ExtensionOidIndexId,
                 {{Anum_pg_extension_oid, get_extension_oid("rowmatch", false)}},
                 [&](HeapTuple row, Relation catalog) {
                     dumped = !heap_attisnull(row, Anum_pg_extension_extconfig,
                                              RelationGetDescr(catalog));
                 });
    return dumped;
}

}  // namespace

List* all_matviews() {
    List* views = NIL;
    for_each_record("_matview", AccessShareLock, [&](Table& table, TupleTableSlot* row, int32 id) {
        const Oid oid = table_in(table, row);
        if (const Oid owner = owner_of(oid))
            views = lappend(views, make<Matview>(Matview{id, oid, owner, true}));
    });
    return views;
}

int32 id_of_table(Oid wanted) {
    int32 found = 0;
    for_each_record("_matview", AccessShareLock, [&](Table& table, TupleTableSlot* row, int32 id) {
        if (table_in(table, row) == wanted)
            found = id;
    });
    return found;
}

ViewOptions* read_options(const Matview& view) {
    auto* options = make<ViewOptions>();
    read_record(view, [&](auto column) {
        options->query = TextDatumGetCString(column("query"));
        options->settings = strings_of(column("settings"));
        if (strcmp(TextDatumGetCString(column("emit")), "final") == 0)
            options->kind = Kind::final;
        else if (DatumGetBool(column("incremental")))
            options->kind = Kind::updates;
    });
    options->background = is_in_background(view.id);
    return options;
}

bool is_in_background(int32 wanted) {
    bool found = false;
    for_each_record("_background", AccessShareLock,
                    [&](Table&, TupleTableSlot*, int32 id) { found |= id == wanted; });
    return found;
}

ViewState read_state(const Matview& view) {
    ViewState state{.is_stored = true};
    read_record(view, [&](auto column) {
        state.populated = DatumGetBool(column("populated"));
        state.generation = DatumGetInt64(column("generation"));
        state.skip_degradations = DatumGetInt64(column("skip_degradations"));
        state.last_refresh = DatumGetInt64(column("last_refresh"));
        state.rebuilding = DatumGetBool(column("rebuilding"));
        state.rebuild_estimate = DatumGetInt64(column("rebuild_estimate"));
        state.rebuild_microseconds = DatumGetInt64(column("rebuild_microseconds"));
    });
    return state;
}

Oid find_side_relation(int32 id, const char* name) {
    if (strcmp(name, "watermark") == 0)
        name = "clock";
    const Oid oid = get_relname_relid(side_relation_name(id, name), extension_schema());
    const Oid owner = owner_of(oid);
    // After a restore with --no-owner, it belongs to the superuser who ran that.
    return OidIsValid(owner) && (owner == extension_owner() || superuser_arg(owner)) ? oid
                                                                                     : InvalidOid;
}

void match_numbered_columns(TupleDesc stored, const List* columns, AttrNumber* numbers) {
    Bitmapset* taken = nullptr;
    for (int i = 0; i < list_length(columns); i++) {
        const auto* wanted = list_nth_node(ColumnDef, columns, i);
        if (!is_numbered(wanted->colname))
            continue;
        numbers[i] = InvalidAttrNumber;
        for (int j = 0; j < stored->natts && numbers[i] == InvalidAttrNumber; j++) {
            const FormData_pg_attribute* column = TupleDescAttr(stored, j);
            if (is_numbered(NameStr(column->attname)) && !bms_is_member(j, taken) &&
                column->atttypid == wanted->typeName->typeOid) {
                numbers[i] = column->attnum;
                taken = bms_add_member(taken, j);
            }
        }
    }
}

void delete_record(int32 wanted) {
    for (const char* name : {"_matview", "_background"}) {
        for_each_record(name, RowExclusiveLock, [&](Table& table, TupleTableSlot* row, int32 id) {
            if (id == wanted)
                table.remove(row);
        });
    }
    dump_records_if_any();
}

// pg_extension_config_dump works only in an extension's script.
void dump_records_if_any() {
    if (!OidIsValid(state_schema()))
        return;
    const bool wanted = all_matviews() != NIL;
    if (wanted == are_records_dumped())
        return;
    as_role(extension_owner(), [&] {
        run_statement(psprintf(
            "UPDATE pg_extension SET (extconfig, extcondition) = (%s) WHERE extname = 'rowmatch'",
            wanted ? "'{rowmatch._matview, rowmatch._background}'::regclass[], ARRAY['', '']"
                   : "NULL, NULL"));
    });
}

}  // namespace rowmatch::views::format_1

#include "views/catalog/matview.h"

#include "views/access/values.h"

extern "C" {
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "catalog/pg_rewrite.h"
#include "commands/sequence.h"
#include "rewrite/rewriteSupport.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

// As in the install script.
enum Column {
    id_column,
    matview_column,
    query_column,
    incremental_column,
    emit_column,
    settings_column,
    populated_column,
    generation_column,
    fingerprint_column,
    skip_degradations_column,
    last_refresh_column,
    rebuilding_column,
    rebuild_fingerprint_column,
    rebuild_estimate_column,
    rebuild_microseconds_column,
    rebuild_pending_column,
};

Oid extension_relation(const char* name) {
    const Oid oid = get_relname_relid(name, schema_oid());
    if (!OidIsValid(oid))
        elog(ERROR, "relation \"rowmatch.%s\" is missing", name);
    return oid;
}

Oid owner_of(Oid relation) {
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
    if (!HeapTupleIsValid(tuple))
        return InvalidOid;
    const Oid owner = reinterpret_cast<Form_pg_class>(GETSTRUCT(tuple))->relowner;
    ReleaseSysCache(tuple);
    return owner;
}

// A copy of the row, or null.
HeapTuple fetch(Relation catalog, Column column, Datum value, Snapshot snapshot) {
    const bool by_id = column == id_column;
    ScanKeyData key;
    ScanKeyInit(&key, column + 1, BTEqualStrategyNumber, by_id ? F_INT4EQ : F_OIDEQ, value);
    snapshot = RegisterSnapshot(snapshot);
    SysScanDesc scan = systable_beginscan(
        catalog, extension_relation(by_id ? "_matview_pkey" : "_matview_matview_key"), true,
        snapshot, 1, &key);
    HeapTuple tuple = heap_copytuple(systable_getnext(scan));
    systable_endscan(scan);
    UnregisterSnapshot(snapshot);
    return tuple;
}

HeapTuple fetch_latest(Relation catalog, const Matview& view) {
    HeapTuple tuple = fetch(catalog, id_column, Int32GetDatum(view.id), GetLatestSnapshot());
    if (tuple == nullptr)
        elog(ERROR, "materialized view %d has left the catalog", view.id);
    return tuple;
}

List* strings_of(Datum array) {
    Datum* elements = nullptr;
    int count = 0;
    deconstruct_array(DatumGetArrayTypeP(array), TEXTOID, -1, false, TYPALIGN_INT, &elements,
                      nullptr, &count);
    List* strings = NIL;
    for (int i = 0; i < count; i++)
        strings = lappend(strings, TextDatumGetCString(elements[i]));
    return strings;
}

Datum array_of(List* strings) {
    auto* elements = make_array<Datum>(list_length(strings));
    int count = 0;
    for (const char* string : each<char>(strings))
        elements[count++] = CStringGetTextDatum(string);
    return PointerGetDatum(construct_array(elements, count, TEXTOID, -1, false, TYPALIGN_INT));
}

TupleTableSlot* row_of(Relation catalog, HeapTuple tuple) {
    TupleTableSlot* row = blank(
        MakeSingleTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(catalog)), &TTSOpsVirtual));
    if (tuple != nullptr)
        heap_deform_tuple(tuple, RelationGetDescr(catalog), row->tts_values, row->tts_isnull);
    return row;
}

Matview* decode(const Datum* values) {
    Matview* view = make<Matview>();
    view->id = DatumGetInt32(values[id_column]);
    view->table = DatumGetObjectId(values[matview_column]);
    view->incremental = DatumGetBool(values[incremental_column]);
    view->emits_final = strcmp(TextDatumGetCString(values[emit_column]), "final") == 0;
    view->settings = strings_of(values[settings_column]);
    view->populated = DatumGetBool(values[populated_column]);
    view->generation = DatumGetInt64(values[generation_column]);
    view->fingerprint = DatumGetInt64(values[fingerprint_column]);
    view->skip_degradations = DatumGetInt64(values[skip_degradations_column]);
    view->last_refresh = DatumGetTimestampTz(values[last_refresh_column]);
    view->rebuilding = DatumGetBool(values[rebuilding_column]);
    view->rebuild_fingerprint = DatumGetInt64(values[rebuild_fingerprint_column]);
    view->rebuild_estimate = DatumGetInt64(values[rebuild_estimate_column]);
    view->rebuild_microseconds = DatumGetInt64(values[rebuild_microseconds_column]);
    view->rebuild_pending = DatumGetInt64(values[rebuild_pending_column]);
    return view;
}

HeapTuple with_state(TupleTableSlot* row, const Matview& view) {
    const auto set = [&](Column column, Datum datum) { set_column(row, column, value_of(datum)); };
    set(populated_column, BoolGetDatum(view.populated));
    set(generation_column, Int64GetDatum(view.generation));
    set(fingerprint_column, Int64GetDatum(view.fingerprint));
    set(skip_degradations_column, Int64GetDatum(view.skip_degradations));
    set_column(row, last_refresh_column, {TimestampTzGetDatum(view.last_refresh), !view.populated});
    set(rebuilding_column, BoolGetDatum(view.rebuilding));
    set(rebuild_fingerprint_column, Int64GetDatum(view.rebuild_fingerprint));
    set(rebuild_estimate_column, Int64GetDatum(view.rebuild_estimate));
    set(rebuild_microseconds_column, Int64GetDatum(view.rebuild_microseconds));
    set(rebuild_pending_column, Int64GetDatum(view.rebuild_pending));
    return ExecCopySlotHeapTuple(row);
}

Matview* find(Column column, Datum value) {
    Relation catalog = table_open(catalog_oid(), AccessShareLock);
    HeapTuple tuple = fetch(catalog, column, value, GetLatestSnapshot());
    Matview* view = tuple ? decode(row_of(catalog, tuple)->tts_values) : nullptr;
    table_close(catalog, AccessShareLock);
    return view;
}

template <class Change>
void change_catalog(Change change) {
    Relation catalog = table_open(catalog_oid(), RowExclusiveLock);
    change(catalog);
    table_close(catalog, NoLock);
    CommandCounterIncrement();
}

}  // namespace

Oid Matview::owner() const {
    return owner_of(table);
}

Matview* find_matview(Oid table) {
    return find(matview_column, ObjectIdGetDatum(table));
}

Matview* find_matview_by_id(int32 id) {
    return find(id_column, Int32GetDatum(id));
}

bool is_current_in_snapshot(const Matview& view) {
    Relation catalog = table_open(catalog_oid(), AccessShareLock);
    HeapTuple seen = fetch(catalog, id_column, Int32GetDatum(view.id), GetActiveSnapshot());
    const bool current =
        seen && ItemPointerEquals(&seen->t_self, &fetch_latest(catalog, view)->t_self);
    table_close(catalog, AccessShareLock);
    return current;
}

void insert_matview(Matview& view, const char* query) {
    change_catalog([&](Relation catalog) {
        TupleTableSlot* row = row_of(catalog, nullptr);
        set_column(row, id_column, value_of(Int32GetDatum(view.id)));
        set_column(row, matview_column, value_of(ObjectIdGetDatum(view.table)));
        set_column(row, query_column, value_of(CStringGetTextDatum(query)));
        set_column(row, incremental_column, value_of(BoolGetDatum(view.incremental)));
        set_column(row, emit_column,
                   value_of(CStringGetTextDatum(view.emits_final ? "final" : "updates")));
        set_column(row, settings_column, value_of(array_of(view.settings)));
        CatalogTupleInsert(catalog, with_state(row, view));
    });
}

void save_matview(const Matview& view) {
    change_catalog([&](Relation catalog) {
        HeapTuple old = fetch_latest(catalog, view);
        CatalogTupleUpdate(catalog, &old->t_self, with_state(row_of(catalog, old), view));
    });
}

void delete_matview(const Matview& view) {
    change_catalog([&](Relation catalog) {
        CatalogTupleDelete(catalog, &fetch_latest(catalog, view)->t_self);
    });
}

int32 next_matview_id() {
    return static_cast<int32>(nextval_internal(extension_relation("_matview_id"), false));
}

Oid catalog_oid() {
    return extension_relation("_matview");
}

Oid schema_oid() {
    return get_namespace_oid("rowmatch", false);
}

Oid extension_owner() {
    return owner_of(catalog_oid());
}

char* part_name(int32 id, Part part) {
    static constexpr const char* names[] = {
        "definition", "log",       "segments", "failures", "staging", "pending",   "progress",
        "changelog",  "consumers", "clock",    "waiting",  "held",    "partitions"};
    return psprintf("%s_%d", names[static_cast<int>(part)], id);
}

Oid find_part(int32 id, Part part) {
    const Oid oid = get_relname_relid(part_name(id, part), schema_oid());
    const Oid owner = owner_of(oid);
    // After a restore with --no-owner, it belongs to the superuser who ran that.
    return OidIsValid(owner) && (owner == extension_owner() || superuser_arg(owner)) ? oid
                                                                                     : InvalidOid;
}

Oid part_oid(const Matview& view, Part part) {
    const Oid oid = find_part(view.id, part);
    if (!OidIsValid(oid))
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("materialized view \"%s\" has lost its relation \"rowmatch.%s\"",
                       view.name(), part_name(view.id, part)),
                errhint("Drop the view and create it again."));
    return oid;
}

Query* stored_query(Oid definition) {
    HeapTuple rule = SearchSysCache2(RULERELNAME, ObjectIdGetDatum(definition),
                                     CStringGetDatum(ViewSelectRuleName));
    if (!HeapTupleIsValid(rule))
        elog(ERROR, "relation %u is not a view", definition);
    bool null = false;
    const char* action =
        TextDatumGetCString(SysCacheGetAttr(RULERELNAME, rule, Anum_pg_rewrite_ev_action, &null));
    ReleaseSysCache(rule);
    return linitial_node(Query, castNode(List, stringToNode(action)));
}

}  // namespace rowmatch::views

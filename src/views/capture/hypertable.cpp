// TimescaleDB copies a hypertable's row triggers to each new chunk. It fires them for what a
// statement writes, and not for rows that it only compresses, decompresses or moves among chunks.
// Where there are triggers, it neither compresses rows as they come nor deletes whole batches.
//
// That leaves two ways past a copied trigger. It does not fire when session_replication_role is
// "replica", and a table that is attached as a chunk brings rows along. So a copy is *sealed*: the
// rows that are there already are captured, and it is made to fire always. A hook does that as the
// copy is made. A process that has not loaded this library by then does it at the chunk's first
// row. A trigger that both have missed is found by the next refresh (sources.cpp).
#include "views/capture/hypertable.h"

#include "views/access/inheritance.h"
#include "views/access/role.h"
#include "views/access/table.h"
#include "views/capture/capture.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "catalog/namespace.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_inherits.h"
#include "commands/extension.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* restoring = "timescaledb.restoring";

object_access_hook_type next_access_hook = nullptr;

// InvalidOid without the extension.
Oid catalog_relation(const char* name) {
    const Oid schema = get_namespace_oid("_timescaledb_catalog", true);
    return OidIsValid(schema) && OidIsValid(get_extension_oid("timescaledb", true))
               ? get_relname_relid(name, schema)
               : InvalidOid;
}

// InvalidAttrNumber unless the table has such a column.
AttrNumber column_named(Oid table, const char* name, Oid type) {
    const AttrNumber number = get_attnum(table, name);
    return number > 0 && get_atttype(table, number) == type ? number : AttrNumber{};
}

Value value_in(HeapTuple row, Relation table, AttrNumber column) {
    Value value;
    if (column != InvalidAttrNumber)
        value.datum = heap_getattr(row, column, RelationGetDescr(table), &value.null);
    return value;
}

// The transaction that wrote the hypertable's catalog row. Invalid for any other table.
TransactionId registrar_of(Oid table) {
    const Oid list = catalog_relation("hypertable");
    const char* name = OidIsValid(list) ? get_rel_name(table) : nullptr;
    if (name == nullptr)
        return InvalidTransactionId;
    const char* schema = get_namespace_name(get_rel_namespace(table));
    const AttrNumber name_column = column_named(list, "table_name", NAMEOID);
    const AttrNumber schema_column = column_named(list, "schema_name", NAMEOID);
    TransactionId writer = InvalidTransactionId;
    scan_catalog(list, InvalidOid, {}, [&](HeapTuple row, Relation catalog) {
        const auto has = [&](AttrNumber column, const char* wanted) {
            const Value value = value_in(row, catalog, column);
            return !value.null && namestrcmp(DatumGetName(value.datum), wanted) == 0;
        };
        if (has(name_column, name) && has(schema_column, schema))
            writer = HeapTupleHeaderGetXmin(row->t_data);
    });
    return writer;
}

// The transaction that made the table a chunk. Invalid if it is none.
TransactionId attacher_of(Oid table) {
    TransactionId writer = InvalidTransactionId;
    for_each_parent(table, [&](Oid parent, HeapTuple row) {
        if (is_hypertable(parent))
            writer = HeapTupleHeaderGetXmin(row->t_data);
    });
    return writer;
}

bool is_chunk(Oid table) {
    return TransactionIdIsValid(attacher_of(table));
}

bool is_new_chunk(Oid table) {
    return TransactionIdIsCurrentTransactionId(attacher_of(table));
}

// Since TimescaleDB 2.19.
AttrNumber compressed_part_column(Oid settings) {
    return column_named(settings, "compress_relid", REGCLASSOID);
}

Oid find_compressed_part(Oid chunk) {
    const Oid settings = catalog_relation("compression_settings");
    const AttrNumber column = compressed_part_column(settings);
    if (column == InvalidAttrNumber)
        return InvalidOid;
    Value part;
    scan_catalog(settings, catalog_relation("compression_settings_pkey"),
                 {{get_attnum(settings, "relid"), chunk}},
                 [&](HeapTuple row, Relation catalog) { part = value_in(row, catalog, column); });
    return part.null ? InvalidOid : DatumGetObjectId(part.datum);
}

bool is_defined(const char* setting) {
    return GetConfigOption(setting, true, false) != nullptr &&
           (GetConfigOptionFlags(setting, true) & GUC_CUSTOM_PLACEHOLDER) == 0;
}

bool is_true(const char* text) {
    bool value = false;
    return text != nullptr && parse_bool(text, &value) && value;
}

// A session, such as a worker's, keeps the value that the database had when it began.
bool is_database_being_restored() {
    return is_true(stored_setting(MyDatabaseId, InvalidOid, restoring));
}

// Whether it is a copy of a capture trigger or of a stream's declaration.
bool is_raw_copy(const StoredTrigger& trigger) {
    return trigger.firing == TRIGGER_FIRES_ON_ORIGIN && TRIGGER_FOR_ROW(trigger.type) &&
           !trigger.is_restricted && !trigger.is_clone &&
           OidIsValid(get_extension_oid("rowmatch", true)) &&
           (trigger.function == capture_function() ||
            trigger.function == extension_function("_stream"));
}

void make_fire_always(const StoredTrigger& trigger) {
    as_role(extension_owner(), [&] {
        create_trigger(trigger.table, trigger.name, trigger.function, trigger.arguments,
                       trigger.type);
    });
}

template <class Predicate>
void seal_copies(Oid chunk, Predicate is_wanted) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(chunk))) {
        if (is_raw_copy(*trigger) && is_wanted(*trigger))
            make_fire_always(*trigger);
    }
}

// A restore brings triggers that are sealed already, and rows that the views have seen.
void follow_new_trigger(Oid oid) {
    if (IsBinaryUpgrade || is_true(GetConfigOption(restoring, true, false)))
        return;
    CommandCounterIncrement();
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_with_oid(oid))) {
        if (!is_raw_copy(*trigger) || !is_new_chunk(trigger->table))
            continue;
        make_fire_always(*trigger);
        if (has_pages(trigger->table))
            with_latest_snapshot([&] { capture_present_rows(trigger->table, NIL, oid); });
    }
}

// Chunks are dropped and detached by functions, which wake no worker as DDL does.
void on_object_access(ObjectAccessType access, Oid catalog, Oid object, int column, void* detail) {
    if (next_access_hook != nullptr)
        next_access_hook(access, catalog, object, column, detail);
    if ((catalog != TriggerRelationId && catalog != InheritsRelationId) ||
        !OidIsValid(catalog_relation("hypertable")))
        return;
    if (access != OAT_POST_CREATE)
        wake_worker_at_commit();
    else if (!static_cast<ObjectAccessPostCreate*>(detail)->is_internal)
        follow_new_trigger(object);
}

}  // namespace

void install_chunk_hook() {
    next_access_hook = std::exchange(object_access_hook, on_object_access);
}

bool is_hypertable(Oid table) {
    return TransactionIdIsValid(registrar_of(table));
}

// Whether a DELETE may remove whole batches unseen is decided by the hypertable's triggers alone.
const char* hypertable_obstacle(const Branch& branch) {
    const Oid table = branch.table;
    if (!OidIsValid(catalog_relation("hypertable")))
        return nullptr;
    if (is_chunk(table))
        return psprintf("Table \"%s\" is a chunk of a hypertable.", get_rel_name(table));
    if (!is_hypertable(table))
        return nullptr;
    if (!branch.with_children)
        return psprintf("It reads hypertable \"%s\" with ONLY.", get_rel_name(table));
    if (get_rel_relkind(table) != RELKIND_RELATION ||
        compressed_part_column(catalog_relation("compression_settings")) == InvalidAttrNumber)
        return psprintf("Hypertable \"%s\" belongs to an unsupported version of TimescaleDB.",
                        get_rel_name(table));
    return nullptr;
}

// Without TimescaleDB's part in planning, a compressed chunk looks empty. Its library is loaded
// when a process first parses a statement, which a worker may never have done.
void prepare_to_read_hypertables() {
    if (!is_defined(restoring))
        run_statement("SELECT");
    if (!is_defined(restoring) || is_database_being_restored())
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("could not read a hypertable while TimescaleDB is inactive"),
                errhint("If the database has been restored, call timescaledb_post_restore."));
    const auto force = [](const char* setting, const char* value) {
        if (is_defined(setting))
            set_config_option(setting, value, PGC_SUSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
                              false);
    };
    force(restoring, "off");
    force("timescaledb.enable_columnarscan", "on");
    force("timescaledb.enable_transparent_decompression", "on");  // its former name
}

// Recompression may replace it while the lock is awaited.
Oid compressed_part_of(Oid chunk) {
    Oid locked = InvalidOid;
    for (Oid part = find_compressed_part(chunk); part != locked;
         part = find_compressed_part(chunk)) {
        locked = part;
        if (OidIsValid(part))
            LockRelationOid(part, AccessShareLock);
    }
    return get_rel_relkind(locked) == RELKIND_RELATION ? locked : InvalidOid;
}

// create_hypertable copies the table's rows into chunks, and then truncates it.
bool is_becoming_hypertable(Oid table) {
    bool is_filled = false;
    if (TransactionIdIsCurrentTransactionId(registrar_of(table)))
        with_latest_snapshot([&] { is_filled = has_rows(table); });
    return is_filled;
}

// Each other capture trigger is left for its own views to find.
void seal_chunk_late(Oid chunk, Oid capture_trigger) {
    seal_copies(chunk, [&](const StoredTrigger& copy) {
        return copy.oid == capture_trigger || copy.function != capture_function();
    });
}

// If a trigger sees the first place in the file being filled, no row has gone past it.
void seal_chunk_at_first_row(const TriggerData& data) {
    if (data.tg_trigger->tgenabled != TRIGGER_FIRES_ON_ORIGIN ||
        !TRIGGER_FIRED_BY_INSERT(data.tg_event))
        return;
    const Oid table = RelationGetRelid(data.tg_relation);
    const ItemPointerData* place = &data.tg_trigslot->tts_tid;
    if (ItemPointerGetBlockNumberNoCheck(place) != 0 ||
        ItemPointerGetOffsetNumberNoCheck(place) != FirstOffsetNumber || !is_new_chunk(table))
        return;
    seal_copies(table, [](const StoredTrigger&) { return true; });
}

}  // namespace rowmatch::views

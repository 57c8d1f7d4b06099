// The trigger finds its columns from the view's stored query: names would not survive a rename,
// nor numbers a dump. Anyone can attach the function to a table, as partitioning requires, so it
// does nothing on one that is not the branch's.
#include "views/capture/trigger.h"

#include "views/access/table.h"
#include "views/capture/buffer.h"
#include "views/query/event_layout.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "catalog/partition.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_trigger.h"
#include "commands/trigger.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
}

namespace rowmatch::views {
namespace {

struct Capture {
    LogTarget target;
    AttrNumber* columns;  // of each source, in the trigger's table
    Value* values;
    bool copies = false;  // for a final view: the log gets each inserted row, and nothing else
};

struct CacheEntry {
    Oid trigger;
    Oid table;
    bool valid;
    Capture* capture;  // null if there is nothing to do
};

// Buffers point into the cache, so it is emptied only between transactions.
MemoryContext cache_context = nullptr;
HTAB* cache = nullptr;
bool cache_has_garbage = false;

void invalidate(Datum, Oid relation) {
    if (cache == nullptr)
        return;
    HASH_SEQ_STATUS scan;
    hash_seq_init(&scan, cache);
    while (auto* entry = static_cast<CacheEntry*>(hash_seq_search(&scan))) {
        if (!OidIsValid(relation) || entry->table == relation || entry->capture == nullptr ||
            entry->capture->target.log == relation) {
            entry->valid = false;
            cache_has_garbage = true;
        }
    }
}

void at_transaction_event(XactEvent event, void*) {
    const bool ended =
        event == XACT_EVENT_COMMIT || event == XACT_EVENT_ABORT || event == XACT_EVENT_PREPARE;
    if (ended && std::exchange(cache_has_garbage, false)) {
        cache = nullptr;
        MemoryContextReset(cache_context);
    }
}

bool belongs_to(Relation table, const Branch& branch) {
    const Oid oid = RelationGetRelid(table);
    return oid == branch.table || (table->rd_rel->relispartition &&
                                   list_member_oid(get_partition_ancestors(oid), branch.table));
}

Capture* new_capture(Relation table, Oid source, Oid log, const BranchLayout& layout) {
    const int count = list_length(layout.sources);
    auto* capture =
        make<Capture>(Capture{{log, layout, make_array<int16>(count), make_array<bool>(count)},
                              make_array<AttrNumber>(count),
                              make_array<Value>(count)});
    LogTarget& target = capture->target;
    target.layout.sources = copyObject(layout.sources);
    if (const KeyType* range = layout.range)
        target.layout.range =
            make<KeyType>(range->type, range->collation, range->descending, range->nulls_first);
    for (int i = 0; i < count; i++) {
        const auto* column = list_nth_node(Var, layout.sources, i);
        capture->columns[i] =
            get_attnum(RelationGetRelid(table), get_attname(source, column->varattno, false));
        get_typlenbyval(column->vartype, &target.lengths[i], &target.by_value[i]);
    }
    return capture;
}

Capture* find_capture(Relation table, const Trigger& trigger) {
    if (trigger.tgnargs != 2)
        return nullptr;
    const int32 id = pg_strtoint32(trigger.tgargs[0]);
    const int number = pg_strtoint32(trigger.tgargs[1]);
    const Oid definition = find_part(id, Part::definition);
    const Oid log = find_part(id, Part::log);
    if (!OidIsValid(definition) || !OidIsValid(log))
        return nullptr;

    const ViewQuery* view_query = analyze_view_query(stored_query(definition), definition);
    if (view_query->obstacle != nullptr || number < 0 ||
        number >= list_length(view_query->branches))
        return nullptr;
    const auto* branch = static_cast<Branch*>(list_nth(view_query->branches, number));
    if (!belongs_to(table, *branch))
        return nullptr;

    const bool copies = OidIsValid(find_part(id, Part::clock));
    const BranchLayout layout =
        copies ? EventLayout(*view_query).branch(number) : branch_layout(*view_query, number);
    Capture* capture = nullptr;
    in_context(cache_context, [&] { capture = new_capture(table, branch->table, log, layout); });
    capture->copies = copies;
    return capture;
}

Capture* cached_capture(Relation table, const Trigger& trigger) {
    if (cache_context == nullptr)
        cache_context =
            AllocSetContextCreate(TopMemoryContext, "rowmatch capture", ALLOCSET_SMALL_SIZES);
    if (cache == nullptr) {
        HASHCTL options{};
        options.keysize = sizeof(Oid);
        options.entrysize = sizeof(CacheEntry);
        options.hcxt = cache_context;
        cache =
            hash_create("rowmatch capture", 16, &options, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
    }
    bool found = false;
    auto* entry = static_cast<CacheEntry*>(hash_search(cache, &trigger.tgoid, HASH_ENTER, &found));
    if (!found || !entry->valid) {
        *entry = {trigger.tgoid, RelationGetRelid(table), false, nullptr};
        entry->capture = find_capture(table, trigger);
        entry->valid = true;
    }
    return entry->capture;
}

void capture_row(const Capture& capture, TupleTableSlot* row) {
    for (int i = 0; i < list_length(capture.target.layout.sources); i++)
        capture.values[i] = column_of(row, capture.columns[i] - 1);
    if (capture.copies)
        copy_to_log(capture.target, capture.values);
    else
        note_change(capture.target, capture.values);
}

const TriggerData& trigger_data(FunctionCallInfo fcinfo) {
    if (!CALLED_AS_TRIGGER(fcinfo))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("trigger function was not called by a trigger"));
    return *reinterpret_cast<TriggerData*>(fcinfo->context);
}

}  // namespace

Oid capture_function() {
    return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("_capture"),
                           PointerGetDatum(buildoidvector(nullptr, 0)),
                           ObjectIdGetDatum(schema_oid()));
}

bool captures_for(Relation catalog, HeapTuple trigger, int32 id, int branch) {
    if (reinterpret_cast<Form_pg_trigger>(GETSTRUCT(trigger))->tgnargs != 2)
        return false;
    bool null = false;
    const bytea* arguments = DatumGetByteaPP(
        heap_getattr(trigger, Anum_pg_trigger_tgargs, RelationGetDescr(catalog), &null));
    const char* first = VARDATA_ANY(arguments);
    return strcmp(first, psprintf("%d", id)) == 0 &&
           (branch < 0 || strcmp(first + strlen(first) + 1, psprintf("%d", branch)) == 0);
}

List* views_reading(Oid table) {
    List* ids = NIL;
    for (const Trigger* trigger : each<Trigger>(triggers_of(table))) {
        if (trigger->tgnargs == 2 && trigger->tgfoid == capture_function())
            ids = list_append_unique_int(ids, pg_strtoint32(trigger->tgargs[0]));
    }
    List* views = NIL;
    for (int i = 0; i < list_length(ids); i++) {
        if (Matview* view = find_matview_by_id(list_nth_int(ids, i)))
            views = lappend(views, view);
    }
    return views;
}

void install_capture() {
    CacheRegisterRelcacheCallback(invalidate, 0);
    RegisterXactCallback(at_transaction_event, nullptr);
    install_buffer_callbacks();
}

}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_capture) {
    const TriggerData& data = trigger_data(fcinfo);
    const bool truncate = TRIGGER_FIRED_BY_TRUNCATE(data.tg_event);
    if (!truncate && !(TRIGGER_FIRED_FOR_ROW(data.tg_event) && TRIGGER_FIRED_AFTER(data.tg_event)))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("capture trigger must be fired AFTER each row"));

    const Capture* capture = cached_capture(data.tg_relation, *data.tg_trigger);
    if (capture == nullptr || (capture->copies && !TRIGGER_FIRED_BY_INSERT(data.tg_event)))
        return PointerGetDatum(nullptr);
    wake_worker_at_commit();
    if (!truncate) {
        capture_row(*capture, data.tg_trigslot);
        if (TRIGGER_FIRED_BY_UPDATE(data.tg_event))
            capture_row(*capture, data.tg_newslot);
    } else if (has_new_storage(data.tg_relation)) {
        // Any other TRUNCATE gives the table a new file, which the refresh notices.
        note_unknown_change(capture->target.log);
    }
    return PointerGetDatum(nullptr);
}

ROWMATCH_FUNCTION(rowmatch_guard) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("cannot change materialized view \"%s\"",
                   RelationGetRelationName(trigger_data(fcinfo).tg_relation)),
            errhint("Change its source, and call rowmatch.refresh."));
}

ROWMATCH_FUNCTION(rowmatch_guard_catalog) {
    Relation table = trigger_data(fcinfo).tg_relation;
    if (!has_privs_of_role(GetUserId(), extension_owner()))
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(table));
    return PointerGetDatum(nullptr);
}

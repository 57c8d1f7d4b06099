// The trigger finds its columns from the view's stored query: names would not survive a rename,
// nor numbers a dump. Anyone can attach the function to a table, as partitioning requires, so it
// does nothing on one that is not the branch's.
#include "views/capture/capture.h"

#include <algorithm>

#include "views/access/attempt.h"
#include "views/access/relation_watch.h"
#include "views/capture/buffer.h"
#include "views/capture/hypertable.h"
#include "views/capture/slots.h"
#include "views/catalog/extension.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "catalog/pg_inherits.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/rls.h"
}

namespace rowmatch::views {
namespace {

struct Capture {
    LogTarget target;
    Oid source = InvalidOid;        // the branch's table, whose privileges count
    AttrNumber* columns = nullptr;  // of each source, in the trigger's table
    Value* values = nullptr;
    bool rows_are_old = false;  // they only move within the source
    List* unserved_logs = NIL;  // of the readers of a shared log whose columns it may leave out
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

void invalidate(Oid relation) {
    if (cache == nullptr)
        return;
    HASH_SEQ_STATUS scan;
    hash_seq_init(&scan, cache);
    while (auto* entry = static_cast<CacheEntry*>(hash_seq_search(&scan))) {
        if (!OidIsValid(relation) || entry->table == relation ||
            (entry->capture != nullptr &&
             (entry->capture->target.log == relation || entry->capture->source == relation))) {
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
    return oid == branch.table ||
           typeInheritsFrom(table->rd_rel->reltype, get_rel_type_id(branch.table));
}

// The log is the owner's to read. With TRIGGER, a role could see every row anyway.
bool may_copy_rows(Oid owner, Oid table) {
    return pg_class_aclcheck(table, owner, ACL_TRIGGER) == ACLCHECK_OK ||
           (pg_class_aclcheck(table, owner, ACL_SELECT) == ACLCHECK_OK &&
            check_enable_rls(table, owner, true) != RLS_ENABLED);
}

void set_sources(Capture& capture, Relation table) {
    LogTarget& target = capture.target;
    const int count = list_length(target.layout.sources);
    target.layout.sources = copyObject(target.layout.sources);
    target.layout.slots = list_copy(target.layout.slots);
    if (const KeyType* range = target.layout.range)
        target.layout.range =
            make<KeyType>(range->type, range->collation, range->descending, range->nulls_first);
    target.lengths = make_array<int16>(count);
    target.by_value = make_array<bool>(count);
    capture.columns = make_array<AttrNumber>(count);
    capture.values = make_array<Value>(count);
    for (int i = 0; i < count; i++) {
        const auto* column = list_nth_node(Var, target.layout.sources, i);
        capture.columns[i] = get_attnum(RelationGetRelid(table),
                                        get_attname(capture.source, column->varattno, false));
        get_typlenbyval(column->vartype, &target.lengths[i], &target.by_value[i]);
    }
}

// Null if the table is not the branch's. Raises if its rows cannot be logged. `key` is that of the
// shared log, or null for the view's own. `copied` is in place of the branch's own layout.
Capture* prepare_capture(const Matview& view, Relation table, int number, const char* key,
                         const BranchLayout* copied = nullptr) {
    const ViewQuery& view_query = query_of(view);
    if (view_query.obstacle != nullptr || number < 0 || number >= list_length(view_query.sources) ||
        !belongs_to(table, view_query.branch(number)))
        return nullptr;
    const Oid source = view_query.branch(number).table;
    if (!may_copy_rows(view.owner, source))
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg_internal("the view's owner may not see the table's rows"));

    BranchLayout layout = copied != nullptr ? *copied : branch_layout(view, view_query, number);
    if (key != nullptr)
        layout.first_column = SharedLog::first_value_column;
    SideRelation& log =
        key != nullptr ? *SharedLog(view, key, &layout).open(AccessShareLock)
                       : *make<SideRelation>(view, log_table(view, view_query), AccessShareLock);
    Capture* capture = nullptr;
    in_context(cache_context, [&] {
        capture = make<Capture>(Capture{{RelationGetRelid(log.relation()), layout}, source});
        set_sources(*capture, table);
        capture->target.columns = make_array<LogColumn>(1 + layout.width());
    });
    for (int i = 0; i <= layout.width(); i++) {
        const int column = i == 0 ? 0 : layout.first_column + i - 1;
        capture->target.columns[i] = {log.stored_number(column),
                                      TupleDescAttr(log.descriptor(), column)->atttypid};
    }
    if (!view.is_format_1)
        capture->target.time = {log.stored_number(log.column("logged_at")), TIMESTAMPTZOID};
    if (key != nullptr) {
        capture->target.transaction = {log.stored_number(log.column("transaction")), INT8OID};
        capture->target.command = {log.stored_number(log.column("command")), INT8OID};
    }
    log.close();
    capture->rows_are_old = RelationGetRelid(table) != source && is_becoming_hypertable(source);
    return capture;
}

// Null if the reader is damaged.
Capture* try_capture(const LogReader& reader, Relation table, const char* key) {
    const Matview* view = find_matview_by_id(reader.view);
    Capture* capture = nullptr;
    attempt([&] {
        if (view != nullptr && shares_logs(*view) &&
            copies_rows(*view) == (reader.slots != nullptr))
            capture = prepare_capture(*view, table, reader.branch, key);
    });
    return capture;
}

// Any of the log's readers can say what it holds.
Capture* capture_keys(const List* readers, Relation table, const char* key) {
    constexpr int most_tries = 8;
    Capture* capture = nullptr;
    for (int i = 0; i < std::min(list_length(readers), most_tries) && capture == nullptr; i++) {
        if (const auto* reader = static_cast<LogReader*>(list_nth(readers, i)); !reader->slots)
            capture = try_capture(*reader, table, key);
    }
    return capture;
}

Capture* capture_rows(const List* readers, Relation table, const char* key) {
    const CopiedColumns copied = columns_copied_for(readers);
    Capture* capture = nullptr;
    attempt([&] {
        if (copied.view != nullptr)
            capture =
                prepare_capture(*copied.view, table, copied.layout.branch, key, &copied.layout);
    });
    if (capture != nullptr) {
        const List* logs = own_logs_of(copied.unserved);
        in_context(cache_context, [&] { capture->unserved_logs = list_copy(logs); });
    }
    return capture;
}

// A view that is a log's only reader gets its rows in its own log, which has no index to keep
// up. If the rows cannot be logged, the readers are told only that something has changed.
Capture* find_shared_capture(Relation table, const char* key) {
    const List* readers = readers_of_log(RelationGetRelid(table), key);
    if (readers == NIL)
        return nullptr;
    const LogReader& first = *static_cast<LogReader*>(linitial(readers));
    if (list_length(readers) == 1) {
        if (Capture* own = try_capture(first, table, nullptr))
            return own;
    }
    Capture* capture = first.slots != nullptr ? capture_rows(readers, table, key)
                                              : capture_keys(readers, table, key);
    in_context(cache_context, [&] {
        if (capture == nullptr)
            capture = make<Capture>();
        capture->target.key = pstrdup(key);
    });
    capture->target.table = first.trigger->table;
    return capture;
}

Capture* find_capture(Relation table, const Trigger& trigger) {
    const List* arguments = arguments_of(trigger);
    if (list_length(arguments) == 1 && TRIGGER_FOR_ROW(trigger.tgtype))
        return find_shared_capture(table, static_cast<char*>(linitial(arguments)));
    if (list_length(arguments) < 2)
        return nullptr;
    const Matview* view =
        find_matview_by_id(pg_strtoint32(static_cast<char*>(linitial(arguments))));
    const int number = pg_strtoint32(static_cast<char*>(lsecond(arguments)));
    const Oid log = view != nullptr ? find_side_relation(*view, "log") : InvalidOid;
    if (!OidIsValid(log))
        return nullptr;

    // Failing that, it logs only that something has changed.
    Capture* capture = nullptr;
    if (attempt([&] { capture = prepare_capture(*view, table, number, nullptr); }) != nullptr)
        in_context(cache_context, [&] { capture = make<Capture>(Capture{{log}}); });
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
        // No invalidation tells when a view is mended.
        cache_has_garbage |= entry->capture == nullptr || entry->capture->columns == nullptr ||
                             entry->capture->unserved_logs != NIL;
    }
    return entry->capture;
}

void capture_row(const Capture& capture, TupleTableSlot* row) {
    for (int i = 0; i < list_length(capture.target.layout.sources); i++)
        capture.values[i] = column_of(row, capture.columns[i] - 1);
    if (capture.target.layout.copies_rows)
        copy_to_log(capture.target, capture.values);
    else
        note_change(capture.target, capture.values);
    note_unknown_changes(capture.unserved_logs);
}

void warn_of_unrecognized_rows(Oid table, const Trigger& trigger, Oid source) {
    const List* arguments = arguments_of(trigger);
    const auto* first = static_cast<char*>(linitial(arguments));
    List* ids = list_length(arguments) > 1 ? list_make1_int(pg_strtoint32(first)) : NIL;
    for (const LogReader* reader : each<LogReader>(ids == NIL ? readers_of_log(table, first) : NIL))
        ids = list_append_unique_int(ids, reader->view);
    for (int i = 0; i < list_length(ids); i++) {
        if (const Matview* view = find_matview_by_id(list_nth_int(ids, i)))
            ereport(WARNING,
                    errmsg("materialized view \"%s\" takes all rows of table \"%s\" as new",
                           view->name(), get_rel_name(table)),
                    errdetail("Table \"%s\" has no primary key by which to recognize rows that the "
                              "view has seen already.",
                              get_rel_name(source)));
    }
}

}  // namespace

void install_capture() {
    watch_relations(invalidate);
    for (const int roles : {AUTHOID, AUTHMEMROLEMEM})
        CacheRegisterSyscacheCallback(
            roles, [](Datum, int, uint32) { invalidate(InvalidOid); }, 0);
    RegisterXactCallback(at_transaction_event, nullptr);
    install_buffer_callbacks();
    install_chunk_hook();
}

void capture_present_rows(Oid oid, const List* newcomers, Oid only) {
    if (get_rel_relkind(oid) != RELKIND_RELATION)
        return;
    Table table(oid, AccessShareLock);
    const TriggerDesc* triggers = CopyTriggerDesc(table.relation()->trigdesc);
    for (int i = 0; triggers != nullptr && i < triggers->numtriggers; i++) {
        const Trigger& trigger = triggers->triggers[i];
        const Capture* capture = trigger.tgfoid == extension_function("_capture") &&
                                         TRIGGER_FOR_ROW(trigger.tgtype) &&
                                         (!OidIsValid(only) || trigger.tgoid == only)
                                     ? cached_capture(table.relation(), trigger)
                                     : nullptr;
        if (capture == nullptr || list_member_oid(newcomers, capture->source))
            continue;
        wake_readers_at_commit(capture->source);
        if (!capture->target.layout.copies_rows || !table.has_rows())
            continue;
        if (primary_key_columns(capture->source) == NIL)
            warn_of_unrecognized_rows(oid, trigger, capture->source);
        MemoryContext scratch = new_context();
        table.for_each(
            [&](TupleTableSlot* row) { in_scratch(scratch, [&] { capture_row(*capture, row); }); });
        MemoryContextDelete(scratch);
    }
    table.close();
}

void capture_change(const TriggerData& data) {
    seal_chunk_at_first_row(data);
    const Capture* capture = cached_capture(data.tg_relation, *data.tg_trigger);
    if (capture == nullptr || capture->rows_are_old ||
        (capture->target.layout.copies_rows && !TRIGGER_FIRED_BY_INSERT(data.tg_event)))
        return;
    wake_readers_at_commit(capture->source);
    if (!TRIGGER_FIRED_BY_TRUNCATE(data.tg_event)) {
        capture_row(*capture, data.tg_trigslot);
        if (TRIGGER_FIRED_BY_UPDATE(data.tg_event))
            capture_row(*capture, data.tg_newslot);
    } else if (has_new_storage(data.tg_relation)) {
        // Any other TRUNCATE gives the table a new file, which the refresh notices.
        note_unknown_change(capture->target.log);
    }
}

}  // namespace rowmatch::views

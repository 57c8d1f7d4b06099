// rowmatch.subscribe, rowmatch.unsubscribe and rowmatch.changes
#include "views/output/changelog.h"

#include "views/catalog/locks.h"
#include "views/commands/arguments.h"
#include "views/lifecycle/migrate.h"
#include "views/lifecycle/storage.h"

extern "C" {
#include "tcop/utility.h"
}

namespace rowmatch::views {
namespace {

constexpr size_t longest_consumer_name = 200;

void check_subscription(const Matview& view, const char* name, StreamKind kind) {
    if (name[0] == '\0' || strlen(name) > longest_consumer_name)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("consumer name must be 1 to %zu bytes long", longest_consumer_name));
    if (kind == StreamKind::append_only && view.options().kind != Kind::final)
        ereport(
            ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("cannot read materialized view \"%s\" as an append_only stream", view.name()),
            errdetail("A view that emits updates can retract a row."),
            errhint("Use \"retract\" or \"upsert\", or create the view with emit => 'final'."));
}

void subscribe(const Matview& view, Consumer consumer, bool with_contents) {
    const char* name = consumer.name;
    List* consumers = read_consumers(view);
    if (find_consumer(consumers, name) != nullptr)
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
                errmsg("consumer \"%s\" of materialized view \"%s\" already exists", name,
                       view.name()));
    RecordWriter writer(view, consumers, name);
    consumer.position = writer.last_number();
    if (with_contents) {
        ContentsTable contents(view, AccessShareLock);
        contents.for_each([&](TupleTableSlot* row) { writer.add(Operation::insert, row); });
        contents.close();
    }
    writer.close();
    save_consumer(view, consumer);
}

Consumer& latest_consumer(const Matview& view, const char* name) {
    Consumer* consumer = nullptr;
    with_latest_snapshot([&] { consumer = find_consumer(read_consumers(view), name); });
    if (consumer == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
                errmsg("consumer \"%s\" of materialized view \"%s\" does not exist", name,
                       view.name()));
    return *consumer;
}

bool may_select(Oid table) {
    bool missing = false;
    return pg_class_aclcheck_ext(table, GetUserId(), ACL_SELECT, &missing) == ACLCHECK_OK;
}

Matview& require_readable(Oid row_type) {
    const Oid table = get_typ_typrelid(row_type);
    Matview* view = OidIsValid(table) ? find_matview(table) : nullptr;
    if (view == nullptr)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("type %s is not the row type of a rowmatch materialized view",
                       format_type_be(row_type)),
                errhint("Name the view as in rowmatch.changes(NULL::my_view, 'my_consumer')."));
    if (!may_select(table))
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_MATVIEW, view->name());
    return *view;
}

// Locks the view's table, which may have been dropped since it was looked up.
void check_no_row_security(const Matview& view) {
    Relation table = try_table_open(view.table, AccessShareLock);
    if (table == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("relation with OID %u does not exist", view.table));
    if (table->rd_rel->relrowsecurity)
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("cannot read the changes of materialized view \"%s\"", view.name()),
                errdetail("The view has row-level security, which does not apply to changes."));
    table_close(table, NoLock);
}

void check_snapshot_sees(const Matview& view, Consumer& latest) {
    Consumer* seen = find_consumer(read_consumers(view), latest.name);
    if (seen == nullptr || seen->location != latest.location)
        ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
                errmsg("could not serialize access to consumer \"%s\"", latest.name),
                errdetail("Its position changed after this transaction took its snapshot."),
                errhint("The transaction might succeed if retried."));
}

// Returns the consumer's new position.
int64 deliver(const Matview& view, const Consumer& consumer, int64 max_rows,
              FunctionCallInfo fcinfo) {
    MemoryContext scratch = new_context();
    ContentsTable contents(view, AccessShareLock);
    RecordReader reader(view, consumer, RowExclusiveLock);
    for (int64 rows = 0; (rows < max_rows || reader.opens_pair()) && reader.next(); rows++) {
        in_scratch(scratch, [&] {
            return_row(fcinfo, {int8_value(reader.number()), text_value(reader.operation_name()),
                                value_of(reader.data(contents))});
            reader.release();
        });
    }
    reader.close();
    contents.close();
    MemoryContextDelete(scratch);
    return reader.number();
}

void unsubscribe(const Matview& view, const char* name) {
    const Consumer& consumer = latest_consumer(view, name);
    with_latest_snapshot([&] {
        RecordReader reader(view, consumer, RowExclusiveLock);
        while (reader.next())
            reader.release();
        reader.close();
    });
    delete_consumer(view, consumer);
    trim_records(view);
}

void consume(const Matview& view, Consumer& consumer, int64 max_rows, FunctionCallInfo fcinfo) {
    PushActiveSnapshot(GetTransactionSnapshot());
    check_snapshot_sees(view, consumer);
    const int64 position = deliver(view, consumer, max_rows, fcinfo);
    PopActiveSnapshot();
    if (std::exchange(consumer.position, position) != position)
        save_consumer(view, consumer);
    trim_records(view);
}

void check_reader(const Matview& view, const Consumer& consumer) {
    if (consumer.reader_name != nullptr && !has_privs_of_role(GetUserId(), view.owner) &&
        !(OidIsValid(consumer.reader) && has_privs_of_role(GetUserId(), consumer.reader)))
        ereport(
            ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
            errmsg("permission denied for consumer \"%s\"", consumer.name),
            errdetail("Only the view's owner and members of role \"%s\" may consume its changes.",
                      consumer.reader_name));
}

void check_changelog(const Matview& view) {
    check_contents_layout(view, stored_definition(view));
    check_not_overwritten(view, read_state(view));
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_subscribe) {
    require_argument(fcinfo, 0, "matview");
    const char* name = text_argument(fcinfo, 1, "consumer");
    const StreamKind kind = stream_kind_named(text_argument(fcinfo, 2, "kind"));
    const char* start = optional_text(fcinfo, 3);
    const bool with_contents =
        start == nullptr || choose("start", start, {"beginning", "now"}) == 0;
    Consumer consumer{name, kind, 0};
    if (is_given(fcinfo, 4)) {
        consumer.reader_name = NameStr(*PG_GETARG_NAME(4));
        consumer.reader = get_role_oid(consumer.reader_name, false);
    }
    const Matview& view = matview_to_change(PG_GETARG_OID(0), "rowmatch.subscribe");
    check_subscription(view, name, kind);
    check_changelog(view);
    if (changelog_tables(view) == NIL)
        create_changelog(view);
    as_role(view.owner,
            [&] { with_latest_snapshot([&] { subscribe(view, consumer, with_contents); }); });
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_unsubscribe) {
    require_argument(fcinfo, 0, "matview");
    const char* name = text_argument(fcinfo, 1, "consumer");
    // In this order, so that refreshes go on while it waits for a reader.
    lock_consumer(require_owned(PG_GETARG_OID(0)), name);
    const Matview& view = matview_to_change(PG_GETARG_OID(0), "rowmatch.unsubscribe");
    as_role(view.owner, [&] { unsubscribe(view, name); });
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_changes) {
    const char* name = text_argument(fcinfo, 1, "consumer");
    const int64 max_rows = PG_ARGISNULL(2) ? PG_INT64_MAX : PG_GETARG_INT64(2);
    if (max_rows < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"max_rows\" must not be negative"));
    PreventCommandIfReadOnly("rowmatch.changes");
    const Matview& view = migrated(require_readable(get_fn_expr_argtype(fcinfo->flinfo, 0)));
    check_no_row_security(view);
    check_changelog(view);
    InitMaterializedSRF(fcinfo, 0);
    check_reader(view,
                 latest_consumer(view, name));  // so that a stranger cannot queue for the lock
    lock_consumer(view, name);
    Consumer& consumer = latest_consumer(view, name);
    check_reader(view, consumer);
    // The owner may have put triggers or indexes on the changelog's tables.
    as_role(view.owner, [&] { consume(view, consumer, max_rows, fcinfo); });
    return 0;
}

// The side tables are moved, not copied. So their rows stay visible to just the snapshots that saw
// them before, and the cost does not depend on their size.
#include "views/lifecycle/migrate.h"

#include <algorithm>

#include "views/access/attempt.h"
#include "views/capture/buffer.h"
#include "views/capture/replace.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"
#include "views/catalog/format_1.h"
#include "views/catalog/locks.h"
#include "views/lifecycle/definition.h"
#include "views/lifecycle/storage.h"
#include "views/query/unused_columns.h"

extern "C" {
#include "catalog/pg_extension.h"
#include "commands/extension.h"
#include "commands/view.h"
#include "utils/ruleutils.h"
}

namespace rowmatch::views {
namespace {

void alter(Oid relation, const char* action) {
    run_statement(psprintf("ALTER TABLE %s %s", qualified_name(relation), action));
}

// The format had these in the watermark's table.
void read_watermark_options(const Matview& old, ViewOptions& options) {
    if (!OidIsValid(find_side_relation(old, "watermark")))
        return;
    List* columns = add_column(add_column(NIL, "lateness", TEXTOID), "max_ahead", TEXTOID);
    SideRelation table(old, {"watermark", columns});
    with_latest_snapshot([&] {
        table.for_each([&](TupleTableSlot* row) {
            options.lateness = column_of(row, 0).null ? nullptr : text_in(row, 0);
            options.max_ahead = column_of(row, 1).null ? nullptr : text_in(row, 1);
        });
    });
    table.close();
}

// Gives the columns their described names, and drops any others.
void adapt_columns(const Matview& old, Oid table, const SideTable& description) {
    Relation relation = table_open(table, AccessExclusiveLock);
    const char* problem = nullptr;
    const AttrNumber* numbers = find_columns(old, relation, description, &problem);
    TupleDesc stored = CreateTupleDescCopy(RelationGetDescr(relation));
    table_close(relation, NoLock);
    if (problem != nullptr)
        return;

    List* renames = NIL;
    const AttrNumber* end = numbers + list_length(description.columns);
    for (int i = 0; i < stored->natts; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(stored, i);
        const char* name = quote_identifier(NameStr(column->attname));
        const AttrNumber* found = std::find(numbers, end, column->attnum);
        if (found == end) {
            if (!column->attisdropped)
                alter(table, psprintf("DROP COLUMN %s", name));
            continue;
        }
        const char* wanted =
            list_nth_node(ColumnDef, description.columns, found - numbers)->colname;
        if (strcmp(NameStr(column->attname), wanted) != 0) {
            alter(table, psprintf("RENAME COLUMN %s TO moved_%d", name, i));
            renames = lappend(renames, psprintf("RENAME COLUMN moved_%d TO %s", i, wanted));
        }
    }
    for (const char* rename : each<char>(renames))
        alter(table, rename);
}

void hand_over(const Matview& view, Oid relation, const char* name) {
    deleteDependencyRecordsForClass(RelationRelationId, relation, ExtensionRelationId,
                                    DEPENDENCY_AUTO);
    if (const char* wanted = side_relation_name(view.id, name);
        strcmp(get_rel_name(relation), wanted) != 0)
        alter(relation, psprintf("RENAME TO %s", wanted));
    alter(relation, psprintf("SET SCHEMA %s", state_schema_name));
    alter(relation,
          psprintf("OWNER TO %s", quote_identifier(GetUserNameFromId(view.owner, false))));
}

void move_relations(const Matview& old, const List* tables) {
    set_setting("client_min_messages", "warning");
    for (const SideTable* description : each<SideTable>(tables)) {
        const Oid table = find_side_relation(old, description->name);
        if (!OidIsValid(table))
            continue;
        run_statement(psprintf("DROP POLICY IF EXISTS owner ON %s", qualified_name(table)));
        adapt_columns(old, table, *description);
        hand_over(old, table, description->name);
    }
    hand_over(old, find_side_relation(old, "definition"), "definition");

    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(old.table))) {
        if (trigger->function == extension_function("_guard"))
            drop_object(TriggerRelationId, trigger->oid);
    }
    format_1::delete_record(old.id);
}

// The format kept the domain of a column that can be NULL.
void drop_domains(Oid table, const List* columns) {
    AttrNumber number = 0;
    for (const ColumnDef* column : each<ColumnDef>(columns)) {
        const TypeName* wanted = column->typeName;
        const Oid type = get_atttype(table, ++number);
        if (!OidIsValid(type) || type == wanted->typeOid || getBaseType(type) != wanted->typeOid)
            continue;
        alter(
            table,
            psprintf("ALTER %s TYPE %s%s%s", quote_identifier(get_attname(table, number, false)),
                     format_type_with_typemod(wanted->typeOid, wanted->typemod),
                     OidIsValid(column->collOid) ? " COLLATE " : "",
                     OidIsValid(column->collOid) ? generate_collation_name(column->collOid) : ""));
    }
}

void drop_domains_of_contents(const Matview& view, const Query* definition) {
    if (const ErrorData* error =
            attempt([&] { drop_domains(view.table, nullable_content_columns(definition)); }))
        ereport(WARNING,
                errmsg("materialized view \"%s\" has a column that can be NULL, of a domain that "
                       "forbids it",
                       view.name()),
                errdetail("A dump may fail to restore its rows. Changing the type failed: %s.",
                          error->message),
                errhint("Give the column the domain's base type, with ALTER TABLE."));
}

// Today's descriptions only add tables, indexes, and columns at the end.
void complete_table(const Matview& view, const SideTable& wanted, const SideTable* old) {
    const Oid moved = find_side_relation(view, wanted.name);
    if (old == nullptr)
        create_side_table(view, wanted);
    if (old == nullptr || !OidIsValid(moved))
        return;
    add_table_columns(moved, list_copy_tail(wanted.columns, list_length(old->columns)));
    drop_domains(moved, wanted.columns);
    create_missing_indexes(view, wanted);
    protect_side_table(moved, wanted);
}

// Whether nothing that the query's text names has been renamed, as far as that shows.
bool still_reads(const Matview& view, const ViewOptions& options) {
    return attempt([&] {
               with_settings([&] {
                   apply_settings(view, options.settings);
                   set_setting("client_min_messages", "error");
                   analyze_definition(options.query);
               });
           }) == nullptr;
}

// The view is locked.
Matview& migrate(const Matview& old) {
    require_updated_extension();
    const ViewKind& kind = kind_of(old);
    const ViewQuery& view_query = query_of(old);
    ViewOptions options = old.options();
    ViewState state = read_state(old);
    if (kind.captures_changes())
        keep_writers_out(view_query);
    flush_changes();
    read_watermark_options(old, options);
    const List* old_tables = side_tables_of(old, kind, view_query);
    as_role(extension_owner(), [&] { move_relations(old, old_tables); });

    Matview& view = *make<Matview>(Matview{old.id, old.table, old.owner});
    as_role(view.owner, [&] {
        // query_of has spelt out a final view's layout.
        const Oid definition = find_side_relation(view, "definition");
        Query* query = copyObject(view_query.stored);
        if (options.kind != Kind::final)
            blank_unused_columns(query);
        StoreViewQuery(definition, query, true);
        revoke_from_others(definition);
        CommandCounterIncrement();
        options.names_digest = still_reads(view, options) ? digest_of_names(view) : 0;
        write_options(view, options);

        drop_domains_of_contents(view, query);
        for (const SideTable* table : each<SideTable>(side_tables_of(view, kind, view_query)))
            complete_table(view, *table, table_named(old_tables, table->name));
        save_state(view, state);
    });
    create_guard(view);
    return view;
}

}  // namespace

Matview& matview_to_change(Oid table, const char* command) {
    Matview& view = lock_matview(table, command);
    return view.is_format_1 ? migrate(view) : view;
}

const Matview& migrated(const Matview& view) {
    if (!view.is_format_1)
        return view;
    require_updated_extension();
    lock_changes(view.table);
    const Matview* now = find_matview(view.table);
    if (now == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("relation with OID %u does not exist", view.table));
    return now->is_format_1 ? migrate(*now) : *now;
}

void migrate_all() {
    if (!creating_extension)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("function rowmatch._migrate cannot be called directly"));
    // Or what this makes would belong to the extension, and be left out of dumps. After an error
    // the server clears the flag itself.
    creating_extension = false;
    for (const Matview* view : each<Matview>(format_1::all_matviews())) {
        if (const ErrorData* error = attempt([&] { migrated(*view); }))
            ereport(WARNING,
                    errmsg("could not migrate materialized view \"%s\": %s", view->name(),
                           error->message),
                    error->detail ? errdetail_internal("%s", error->detail) : 0,
                    error->hint ? errhint("%s", error->hint) : 0);
    }
    format_1::dump_records_if_any();
    creating_extension = true;
}

void drop_format_1_remains(int32 id) {
    drop_capture_triggers(id);
    for (const char* name : side_relation_names) {
        if (const Oid relation = format_1::find_side_relation(id, name))
            drop_object(RelationRelationId, relation);
    }
    format_1::delete_record(id);
    announce_options_changed();
}

void tie_format_1_to_extension() {
    const Oid extension = get_extension_oid("rowmatch", false);
    for (const Matview* view : each<Matview>(format_1::all_matviews())) {
        for (const char* name : side_relation_names) {
            const Oid relation = find_side_relation(*view, name);
            if (!OidIsValid(relation))
                continue;
            LockRelationOid(relation, AccessShareLock);
            if (find_side_relation(*view, name) == relation)
                depend(RelationRelationId, relation, ExtensionRelationId, extension,
                       DEPENDENCY_AUTO);
        }
    }
}

}  // namespace rowmatch::views

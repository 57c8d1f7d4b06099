#include "views/lifecycle/storage.h"

#include "views/access/attempt.h"
#include "views/capture/buffer.h"
#include "views/capture/replace.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"
#include "views/lifecycle/definition.h"
#include "views/lifecycle/dependencies.h"
#include "views/output/changelog.h"

namespace rowmatch::views {
namespace {

// A consumer that has missed records cannot be put right.
void mend_changelog(const Matview& view, bool is_overwritten) {
    const List* tables = changelog_tables(view);
    bool is_lost = tables != NIL && is_overwritten;
    for (const SideTable* table : each<SideTable>(tables))
        is_lost |= side_table_problem(view, *table) != nullptr;
    with_latest_snapshot(
        [&] { is_lost = is_lost || attempt([&] { read_consumers(view); }) != nullptr; });
    if (!is_lost)
        return;
    for (const SideTable* table : each<SideTable>(tables))
        replace_side_table(view, *table);
    ereport(WARNING, errmsg("the consumers of materialized view \"%s\" were lost", view.name()),
            errhint("Call rowmatch.subscribe for each of them again."));
}

bool mend_side_tables(const Matview& view, const ViewKind& kind, const ViewQuery& view_query) {
    const bool is_overwritten =
        side_table_problem(view, state_table()) == nullptr && read_state(view).is_overwritten;
    mend_changelog(view, is_overwritten);
    bool is_lost = is_overwritten;
    for (const SideTable* table : each<SideTable>(side_tables_of(view, kind, view_query))) {
        if (side_table_problem(view, *table) != nullptr) {
            if (kind.captures_changes())
                keep_writers_out(view_query);
            replace_side_table(view, *table);
            is_lost = true;
        } else if (const Oid oid = find_side_relation(view, table->name); !find_side_guard(oid)) {
            protect_side_table(oid, *table);
        }
    }
    return is_lost;
}

}  // namespace

void create_storage(const Matview& view, const ViewOptions& options, const Query* definition) {
    replace_definition(view, options, definition);
    as_role(view.owner, [&] {
        const ViewKind& kind = kind_of(view);
        const ViewQuery& view_query = query_of(view);
        for (const SideTable* table : each<SideTable>(
                 lcons(make<SideTable>(state_table()), kind.side_tables(view, view_query))))
            create_side_table(view, *table);
        if (kind.captures_changes())
            create_capture_triggers(view, view_query);
        create_guard(view);
    });
}

// A refresh, like logical replication, fires no statement trigger.
void create_guard(const Matview& view) {
    as_role(extension_owner(), [&] {
        create_trigger(view.table, guard_name(view.id), extension_function("_guard"), NIL,
                       TRIGGER_TYPE_BEFORE | TRIGGER_TYPE_EVENT_MASK);
    });
    tie_together(view);
}

void create_changelog(const Matview& view) {
    as_role(view.owner, [&] {
        create_side_table(view, changelog_table(view));
        create_side_table(view, consumers_table(view));
    });
    tie_together(view);
}

void drop_storage(const Matview& view) {
    flush_changes();
    drop_capture_triggers(view.id);
    for (const char* name : side_relation_names) {
        const bool stays = strcmp(name, "changelog") == 0 || strcmp(name, "consumers") == 0;
        if (const Oid relation = stays ? InvalidOid : find_side_relation(view, name))
            drop_object(RelationRelationId, relation);
    }
}

void add_and_drop_side_tables(const Matview& view) {
    const List* tables = side_tables_of(view, kind_of(view), query_of(view));
    as_role(view.owner, [&] {
        for (const char* name : side_relation_names) {
            const SideTable* wanted = table_named(tables, name);
            const Oid relation = find_side_relation(view, name);
            if (wanted != nullptr && !OidIsValid(relation))
                create_side_table(view, *wanted);
            else if (wanted == nullptr && get_rel_relkind(relation) == RELKIND_RELATION &&
                     strcmp(name, "log") != 0)
                drop_object(RelationRelationId, relation);
        }
    });
}

bool mend_storage(const Matview& view) {
    const ViewKind& kind = kind_of(view);
    const ViewQuery& view_query = query_of(view);
    bool is_lost = false;
    as_role(view.owner, [&] {
        is_lost = mend_side_tables(view, kind, view_query);
        if (kind.captures_changes() && lacks_capture_triggers(view, view_query)) {
            check_capture_privileges(view_query);
            create_capture_triggers(view, view_query);
        }
    });
    if (find_guard(view) == nullptr)
        create_guard(view);
    tie_together(view);
    return is_lost;
}

void reset_matview(const Matview& view) {
    with_refresh_context(view, Purpose::reset, [&](RefreshContext& refresh) {
        SideRelation state(view, state_table());
        state.remove_all();
        state.close();
        see_own_writes();
        refresh.state = {};
        refresh.kind.reset(refresh);
        refresh.save_refreshed();
    });
}

}  // namespace rowmatch::views

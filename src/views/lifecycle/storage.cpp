#include "views/lifecycle/storage.h"

#include "views/access/attempt.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"
#include "views/lifecycle/dependencies.h"
#include "views/output/changelog.h"

namespace rowmatch::views {
namespace {

void replace_side_table(const Matview& view, const SideTable& description) {
    if (const Oid old = find_side_relation(view, description.name))
        drop_object(RelationRelationId, old);
    create_side_table(view, description);
}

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
            keep_writers_out(kind, view_query);
            replace_side_table(view, *table);
            is_lost = true;
        } else if (const Oid oid = find_side_relation(view, table->name); !find_side_guard(oid)) {
            protect_side_table(oid, *table);
        }
    }
    return is_lost;
}

}  // namespace

void keep_writers_out(const ViewKind& kind, const ViewQuery& view_query) {
    for (const Branch* branch : each<Branch>(kind.captures_changes() ? view_query.branches : NIL))
        LockRelationOid(branch->table, ShareRowExclusiveLock);
}

void create_storage(const Matview& view, const ViewOptions& options, const Query* definition) {
    as_role(view.owner, [&] {
        write_options(view, options);
        define_view(new_side_relation(view, "definition"), definition);
        for (const char* name : {"options", "definition"})
            revoke_from_others(find_side_relation(view, name));

        const ViewKind& kind = kind_of(view);
        const ViewQuery& view_query = query_of(view);
        for (const SideTable* table : each<SideTable>(side_tables_of(view, kind, view_query)))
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
        create_side_table(view, consumers_table());
    });
    tie_together(view);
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

#include "views/lifecycle/dependencies.h"

#include <string_view>

#include "views/access/attempt.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/capture/replace.h"
#include "views/capture/trigger.h"
#include "views/catalog/extension.h"

extern "C" {
#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_rewrite.h"
#include "commands/tablecmds.h"
#include "rewrite/rewriteSupport.h"
}

namespace rowmatch::views {
namespace {

// Whoever owns it.
Oid relation_named(int32 id, const char* name) {
    return get_relname_relid(side_relation_name(id, name), state_schema());
}

// InvalidOid unless the definition uses a function or a type in a temporary schema.
Oid temporary_schema_of(Oid definition) {
    const Oid rule = get_rewrite_oid(definition, ViewSelectRuleName, true);
    for (const auto* on : each<FormData_pg_depend>(dependencies_of(RewriteRelationId, rule))) {
        const ObjectAddress object{on->refclassid, on->refobjid, 0};
        const Oid schema =
            is_objectclass_supported(object.classId) ? get_object_namespace(&object) : InvalidOid;
        if (OidIsValid(schema) && isAnyTempNamespace(schema))
            return schema;
    }
    return InvalidOid;
}

// The end of a session takes such a definition along, and fires no event trigger.
void tie_to_temporary_schema(const Matview& view, Oid definition, const List* sources) {
    const Oid schema = temporary_schema_of(definition);
    const auto tie = [&](Oid catalog, Oid object) {
        if (deleteDependencyRecordsForClass(catalog, object, NamespaceRelationId, DEPENDENCY_AUTO) >
            0)
            CommandCounterIncrement();
        if (OidIsValid(schema) && OidIsValid(object))
            depend(catalog, object, NamespaceRelationId, schema, DEPENDENCY_AUTO);
    };
    tie(RelationRelationId, view.table);
    tie(RelationRelationId, find_side_relation(view, "log"));
    const char* prefix = psprintf("rowmatch_%d_", view.id);
    for (int i = 0; i < list_length(sources); i++) {
        for (const StoredTrigger* trigger :
             each<StoredTrigger>(triggers_on(list_nth_oid(sources, i)))) {
            if (!trigger->is_clone && std::string_view(trigger->name).starts_with(prefix))
                tie(TriggerRelationId, trigger->oid);
        }
    }
}

}  // namespace

bool is_tied(const Matview& view) {
    return table_tied_to(relation_named(view.id, "definition")) == view.table;
}

void tie_together(const Matview& view) {
    if (view.is_format_1 || !OidIsValid(find_side_relation(view, "definition")))
        return;
    for (const char* name : side_relation_names) {
        // DROP locks the dependents before it waits for the sources' writers, and they need the log
        // in order to commit.
        const Oid relation = strcmp(name, "log") != 0 ? find_side_relation(view, name) : InvalidOid;
        if (!OidIsValid(relation))
            continue;
        LockRelationOid(relation, AccessShareLock);
        if (find_side_relation(view, name) == relation)
            depend(RelationRelationId, relation, RelationRelationId, view.table, DEPENDENCY_AUTO);
    }

    const Oid definition = find_side_relation(view, "definition");
    Query* query = stored_query(definition);
    if (query == nullptr)
        return;
    depend(RelationRelationId, definition, ProcedureRelationId, extension_function("_guard"),
           DEPENDENCY_NORMAL);
    const List* sources = list_delete_oid(relations_in(query), definition);
    for (int i = 0; i < list_length(sources); i++)
        depend(RelationRelationId, view.table, RelationRelationId, list_nth_oid(sources, i),
               DEPENDENCY_NORMAL);
    tie_to_temporary_schema(view, definition, sources);
}

// Only a tie shows that the relations were the old owner's, and not planted by a third role.
void follow_owner(const Matview& view) {
    const Oid old_owner = owner_of(relation_named(view.id, "definition"));
    if (view.is_format_1 || old_owner == view.owner || !is_tied(view))
        return;
    // If it is too damaged, rowmatch.reset will give it other logs.
    const Matview& before = *make<Matview>(Matview{view.id, view.table, old_owner});
    const bool has_left =
        attempt([&] { prepare_to_leave_logs(before, query_of(before)); }) == nullptr;
    for (const char* name : side_relation_names) {
        const Oid relation = relation_named(view.id, name);
        if (owner_of(relation) == old_owner)
            ATExecChangeOwner(relation, view.owner, true, AccessExclusiveLock);
    }
    CommandCounterIncrement();
    if (has_left)
        attempt([&] { choose_shared_logs_again(view, query_of(view)); });
}

void drop_remains(int32 id, bool was_tied) {
    drop_capture_triggers(id);
    for (const char* name : side_relation_names) {
        const Oid relation = relation_named(id, name);
        if (OidIsValid(relation) &&
            (was_tied || has_privs_of_role(GetUserId(), owner_of(relation))))
            drop_object(RelationRelationId, relation);
    }
    announce_options_changed();
}

}  // namespace rowmatch::views

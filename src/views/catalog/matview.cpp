#include "views/catalog/matview.h"

#include <charconv>
#include <string_view>

#include "views/access/stored_query.h"
#include "views/catalog/extension.h"
#include "views/catalog/format_1.h"

extern "C" {
#include "catalog/pg_proc.h"
#include "commands/sequence.h"
#include "commands/trigger.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* guard_prefix = "rowmatch_guard";

Oid definition_of(int32 id) {
    return get_relname_relid(side_relation_name(id, "definition"), state_schema());
}

// 0 unless the relation is a definition.
int32 id_of_definition(Oid relation) {
    const char* name = get_rel_name(relation);
    return name != nullptr && get_rel_namespace(relation) == state_schema()
               ? id_in_name(name, "definition")
               : 0;
}

Matview* new_matview(int32 id, Oid table) {
    const Oid owner = owner_of(table);
    return OidIsValid(owner) ? make<Matview>(Matview{id, table, owner}) : nullptr;
}

Matview* guarded_by(const StoredTrigger& trigger) {
    const int32 id = id_in_name(trigger.name, guard_prefix);
    if (id == 0 || trigger.function != extension_function("_guard"))
        return nullptr;
    const Oid tied = table_tied_to(definition_of(id));
    return !OidIsValid(tied) || tied == trigger.table ? new_matview(id, trigger.table) : nullptr;
}

// A partial restore can leave any of a view's objects without the others.
List* ids_of_triggers() {
    List* ids = NIL;
    for (const auto* trigger : each<StoredTrigger>(triggers_calling(extension_function("_guard"))))
        ids = lappend_int(ids, id_in_name(trigger->name, guard_prefix));
    for (const auto* trigger :
         each<StoredTrigger>(triggers_calling(extension_function("_capture")))) {
        if (!trigger->is_clone && trigger->arguments != NIL)
            ids = lappend_int(ids, atoi(static_cast<char*>(linitial(trigger->arguments))));
    }
    return ids;
}

bool names_relation(int32 id) {
    for (const char* name : side_relation_names) {
        for (const Oid schema : {state_schema(), extension_schema()}) {
            if (OidIsValid(get_relname_relid(side_relation_name(id, name), schema)))
                return true;
        }
    }
    return false;
}

}  // namespace

const ViewOptions& Matview::options() const {
    if (known_options == nullptr)
        in_context(GetMemoryChunkContext(const_cast<Matview*>(this)), [&] {
            known_options = is_format_1 ? format_1::read_options(*this) : read_options(*this);
        });
    return *known_options;
}

Oid table_tied_to(Oid definition) {
    for (const auto* on :
         each<FormData_pg_depend>(dependencies_of(RelationRelationId, definition))) {
        if (on->refclassid == RelationRelationId && on->deptype == DEPENDENCY_AUTO)
            return on->refobjid;
    }
    return InvalidOid;
}

Matview* find_matview(Oid table) {
    if (get_rel_relkind(table) == RELKIND_PARTITIONED_TABLE)
        return nullptr;  // without going through all that depends on it
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(table))) {
        if (Matview* view = guarded_by(*trigger))
            return view;
    }
    for (const auto* dependent :
         each<FormData_pg_depend>(dependents_of(RelationRelationId, table))) {
        if (dependent->classid != RelationRelationId || dependent->deptype != DEPENDENCY_AUTO)
            continue;
        if (const int32 id = id_of_definition(dependent->objid))
            return new_matview(id, table);
    }
    for (Matview* view : each<Matview>(format_1::all_matviews())) {
        if (view->table == table)
            return view;
    }
    return nullptr;
}

Matview* find_matview_by_id(int32 id) {
    const Oid definition = definition_of(id);
    if (const Oid table = table_tied_to(definition))
        return new_matview(id, table);
    Matview* found = nullptr;
    for (Matview* view : each<Matview>(all_matviews())) {
        if (view->id == id &&
            (found == nullptr || view->is_format_1 || view->owner == owner_of(definition)))
            found = view;
    }
    return found;
}

List* all_matviews() {
    const Oid guard = extension_function("_guard");
    List* views = NIL;
    // A tied definition depends on the function too.
    for (const auto* dependent :
         each<FormData_pg_depend>(dependents_of(ProcedureRelationId, guard))) {
        const int32 id =
            dependent->classid == RelationRelationId ? id_of_definition(dependent->objid) : 0;
        if (Matview* view = id != 0 ? new_matview(id, table_tied_to(dependent->objid)) : nullptr)
            views = lappend(views, view);
    }
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_calling(guard))) {
        Matview* view = guarded_by(*trigger);
        if (view != nullptr && !OidIsValid(table_tied_to(definition_of(view->id))))
            views = lappend(views, view);
    }
    return sorted_by_id(list_concat(views, format_1::all_matviews()));
}

List* sorted_by_id(const List* unsorted) {
    List* views = list_copy(unsorted);
    list_sort(views, [](const ListCell* left, const ListCell* right) {
        const int32 a = static_cast<const Matview*>(lfirst(left))->id;
        const int32 b = static_cast<const Matview*>(lfirst(right))->id;
        return (a > b) - (a < b);
    });
    return views;
}

Matview& require_owned(Oid table) {
    const char* name = get_rel_name(table);
    if (name == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("relation with OID %u does not exist", table));
    Matview* view = find_matview(table);
    if (view == nullptr)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("\"%s\" is not a rowmatch materialized view", name));
    if (!has_privs_of_role(GetUserId(), view->owner))
        aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_MATVIEW, name);
    return *view;
}

Matview& owned_matview(Oid table, LOCKMODE mode) {
    require_owned(table);  // so that a stranger cannot queue for the lock
    LockRelationOid(table, mode);
    return require_owned(table);
}

// A dump does not carry the sequence, which only a superuser could restore.
int32 next_matview_id() {
    const List* used = ids_of_triggers();
    for (;;) {
        const auto id =
            static_cast<int32>(nextval_internal(extension_relation("_matview_id"), false));
        if (!list_member_int(used, id) && !names_relation(id))
            return id;
    }
}

char* guard_name(int32 id) {
    return side_relation_name(id, guard_prefix);
}

const StoredTrigger* find_guard(const Matview& view) {
    for (const StoredTrigger* trigger : each<StoredTrigger>(triggers_on(view.table))) {
        if (id_in_name(trigger->name, guard_prefix) == view.id &&
            trigger->function == extension_function("_guard") &&
            trigger->firing == TRIGGER_FIRES_ALWAYS)
            return trigger;
    }
    return nullptr;
}

int32 id_in_name(const char* name, const char* prefix) {
    const std::string_view text = name;
    int32 id = 0;
    std::from_chars(text.begin() + text.rfind('_') + 1, text.end(), id);
    return id > 0 && text == side_relation_name(id, prefix) ? id : 0;
}

char* side_relation_name(int32 id, const char* name) {
    return psprintf("%s_%d", name, id);
}

RangeVar* new_side_relation(const Matview& view, const char* name) {
    return makeRangeVar(pstrdup(state_schema_name), side_relation_name(view.id, name), -1);
}

Oid find_side_relation(const Matview& view, const char* name) {
    if (view.is_format_1)
        return format_1::find_side_relation(view.id, name);
    const Oid oid = get_relname_relid(side_relation_name(view.id, name), state_schema());
    return owner_of(oid) == view.owner ? oid : InvalidOid;
}

Query* stored_definition(const Matview& view) {
    Query* query = stored_query(find_side_relation(view, "definition"));
    if (query == nullptr)
        raise_damaged(view, Damage::to_definition, missing_relation_problem(view, "definition"));
    return query;
}

void raise_damaged(const Matview& view, Damage damage, const char* problem) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("materialized view \"%s\" is damaged", view.name() ? view.name() : ""),
            errdetail_internal("%s", problem),
            damage == Damage::to_state
                ? errhint("Call rowmatch.reset to compute it again from its sources.")
                : errhint("Drop the view and create it again."));
}

char* missing_relation_problem(const Matview& view, const char* name) {
    return psprintf("Relation \"%s.%s\" is missing, or does not belong to the view's owner.",
                    view.is_format_1 ? "rowmatch" : state_schema_name,
                    side_relation_name(view.id, name));
}

}  // namespace rowmatch::views

#include "views/catalog/stream_kind.h"

#include <algorithm>

#include "views/access/attempt.h"
#include "views/access/objects.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/catalog/extension.h"
#include "views/catalog/matview.h"

namespace rowmatch::views {
namespace {

constexpr const char* kind_names[] = {"append_only", "retract", "upsert"};

// Adds each relation that the query reads, and what the plain views among them read.
List* add_relations(List* relations, const Query* query) {
    check_stack_depth();
    const List* named = relations_in(query);
    for (int i = 0; i < list_length(named); i++) {
        const Oid oid = list_nth_oid(named, i);
        if (list_member_oid(relations, oid))
            continue;
        relations = lappend_oid(relations, oid);
        LockRelationOid(oid, AccessShareLock);
        if (get_rel_relkind(oid) == RELKIND_VIEW)
            relations = add_relations(relations, stored_query(oid));
    }
    return relations;
}

// The oids of the tables that the query reads.
List* tables_of(const Query* query) {
    List* tables = NIL;
    List* relations = add_relations(NIL, query);
    for (int i = 0; i < list_length(relations); i++) {
        const char relkind = get_rel_relkind(list_nth_oid(relations, i));
        if (relkind != '\0' && relkind != RELKIND_VIEW)
            tables = lappend_oid(tables, list_nth_oid(relations, i));
    }
    return tables;
}

}  // namespace

const char* name_of(StreamKind kind) {
    return kind_names[static_cast<int>(kind)];
}

StreamKind stream_kind_named(const char* name) {
    for (size_t i = 0; i < std::size(kind_names); i++) {
        if (strcmp(name, kind_names[i]) == 0)
            return static_cast<StreamKind>(i);
    }
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("invalid stream kind \"%s\"", name),
            errhint("Use \"append_only\", \"retract\" or \"upsert\"."));
}

Declaration Declaration::of(const Trigger& trigger) {
    Declaration declaration{trigger.tgoid, stream_kind_named(trigger.tgargs[0])};
    for (int i = 1; i < trigger.tgnargs; i++)
        declaration.mutable_columns = lappend(declaration.mutable_columns, trigger.tgargs[i]);
    return declaration;
}

bool Declaration::is_mutable(const char* column) const {
    for (const char* name : each<char>(mutable_columns)) {
        if (strcmp(name, column) == 0)
            return true;
    }
    return false;
}

// Through the relation cache, since every query asks, and a table may have many triggers.
Declaration declaration_of(Oid table) {
    Relation relation = table_open(table, AccessShareLock);
    const Oid function = extension_function("_stream");
    const TriggerDesc* triggers = relation->trigdesc;
    Declaration found;
    for (int i = 0; triggers != nullptr && i < triggers->numtriggers; i++) {
        if (triggers->triggers[i].tgfoid == function && triggers->triggers[i].tgnargs > 0)
            found = Declaration::of(triggers->triggers[i]);
    }
    ListCell* name = nullptr;
    foreach (name, found.mutable_columns)
        lfirst(name) = pstrdup(static_cast<char*>(lfirst(name)));
    table_close(relation, NoLock);
    return found;
}

List* relations_beneath(const Query* query) {
    List* relations = add_relations(NIL, query);
    for (int i = 0; i < list_length(relations); i++) {
        const Matview* view = find_matview(list_nth_oid(relations, i));
        if (const Query* definition =
                view ? stored_query(find_side_relation(*view, "definition")) : nullptr)
            relations = add_relations(relations, definition);
    }
    return relations;
}

StreamKind table_kind(Oid table) {
    if (const Matview* view = find_matview(table)) {
        bool is_final = false;  // as good as any, if the view is too damaged to change
        attempt([&] { is_final = view->options().kind == Kind::final; });
        return is_final ? StreamKind::append_only : StreamKind::retract;
    }
    return declaration_of(table).kind;
}

StreamKind input_kind(const Query* query) {
    StreamKind kind = StreamKind::append_only;
    const List* tables = tables_of(query);
    for (int i = 0; i < list_length(tables); i++)
        kind = std::max(kind, table_kind(list_nth_oid(tables, i)));
    return kind;
}

void refuse_upsert_input(const Query* query) {
    const List* tables = tables_of(query);
    for (int i = 0; i < list_length(tables); i++) {
        const Oid table = list_nth_oid(tables, i);
        if (declaration_of(table).kind == StreamKind::upsert)
            ereport(
                ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot match over upsert stream \"%s\"", get_rel_name(table)),
                errdetail("Its rows are records of changes, and do not say what each replaces."),
                errhint("Convert it with rowmatch.to_retract, and match over the result."));
    }
}

}  // namespace rowmatch::views

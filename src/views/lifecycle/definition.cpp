#include "views/lifecycle/definition.h"

#include "pg/lower/lower.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/catalog/stream_kind.h"
#include "views/lifecycle/create.h"
#include "views/lifecycle/dependencies.h"
#include "views/lifecycle/kinds.h"
#include "views/query/conversion.h"
#include "views/query/plain_views.h"
#include "views/query/unused_columns.h"

extern "C" {
#include "catalog/objectaddress.h"
#include "catalog/pg_rewrite.h"
#include "commands/tablecmds.h"
#include "commands/view.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteHandler.h"
#include "rewrite/rewriteSupport.h"
#include "utils/ruleutils.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* keep_columns_hint =
    "A new query must keep each column of the view, with its name and type. To remove or retype "
    "one, drop the view and create it again.";

TargetEntry* take_output(List** outputs, const char* name) {
    for (TargetEntry* output : each<TargetEntry>(*outputs)) {
        if (strcmp(output->resname, name) == 0) {
            *outputs = list_delete_ptr(*outputs, output);
            return output;
        }
    }
    return nullptr;
}

// A column that its owner has renamed may go by either name.
List* outputs_in_table_order(const Matview& view, const Query* query) {
    List* left = NIL;
    for (TargetEntry* output : each<TargetEntry>(query->targetList)) {
        if (!output->resjunk)
            left = lappend(left, output);
    }
    const List* wanted = output_columns(query);
    const Oid definition = find_side_relation(view, "definition");
    List* ordered = NIL;
    ContentsTable table(view, AccessShareLock);
    for (int i = 0; i < table.descriptor()->natts - row_key_columns; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(table.descriptor(), i);
        const char* name = NameStr(column->attname);
        TargetEntry* output = take_output(&left, name);
        if (const char* given = get_attname(definition, static_cast<AttrNumber>(i + 1), true);
            output == nullptr && given != nullptr)
            output = take_output(&left, given);
        if (output == nullptr)
            ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
                    errmsg("cannot drop column \"%s\" from materialized view \"%s\"", name,
                           view.name()),
                    errhint("%s", keep_columns_hint));
        const auto* now = list_nth_node(ColumnDef, wanted, output->resno - 1);
        if (!column_holds(*column, *now) || column->attcollation != now->collOid)
            ereport(
                ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
                errmsg("cannot change the type of column \"%s\" of materialized view \"%s\"", name,
                       view.name()),
                errdetail("It is %s, and the query gives %s or another collation.",
                          format_type_with_typemod(column->atttypid, column->atttypmod),
                          format_type_with_typemod(now->typeName->typeOid, now->typeName->typemod)),
                errhint("%s", keep_columns_hint));
        ordered = lappend(ordered, output);
    }
    table.close();
    return list_concat(ordered, left);
}

// As SELECT outputs FROM (query), unless they are in order already.
const Query* select_outputs(Query* query, const List* outputs) {
    Query* outer = select_from(subquery_entry(query, "query"));
    bool in_order = true;
    for (TargetEntry* output : each<TargetEntry>(outputs)) {
        TargetEntry* added = append_output(outer, as_node(makeVarFromTargetEntry(1, output)));
        added->resname = output->resname;
        in_order &= added->resno == output->resno;
    }
    return in_order ? query : outer;
}

// In place, since the sources' writers read it without a lock.
void store_definition(Oid stored, const Query* definition) {
    Query* query = copyObject(definition);
    List* additions = NIL;
    for (ColumnDef* column : each<ColumnDef>(output_columns(query))) {
        const auto number = static_cast<AttrNumber>(list_length(additions) + 1);
        AlterTableCmd* command = makeNode(AlterTableCmd);
        command->subtype = AT_AddColumnToView;
        command->def = as_node(column);
        char* name = get_attname(stored, number, true);
        additions = lappend(additions, name == nullptr ? command : nullptr);
        if (name != nullptr)
            get_tle_by_resno(query->targetList, number)->resname = name;
    }
    while (additions != NIL && linitial(additions) == nullptr)
        additions = list_delete_first(additions);
    if (additions != NIL)
        AlterTableInternal(stored, additions, true);
    CommandCounterIncrement();
    StoreViewQuery(stored, query, true);
    CommandCounterIncrement();
}

// As CREATE VIEW does, and so a restore would.
void check_collations(const Query* query) {
    for (const ColumnDef* column : each<ColumnDef>(output_columns(query))) {
        if (type_is_collatable(column->typeName->typeOid) && !OidIsValid(column->collOid))
            ereport(ERROR, errcode(ERRCODE_INDETERMINATE_COLLATION),
                    errmsg("could not determine which collation to use for view column \"%s\"",
                           column->colname),
                    errhint("Use the COLLATE clause to set the collation explicitly."));
    }
}

// With every name qualified, whatever the caller's search_path.
const char* text_of(const Query* query) {
    const char* text = nullptr;
    with_settings([&] {
        set_setting("search_path", "");
        text = pg_get_querydef(copyObject(query), false);
    });
    return text;
}

// Of their texts, which a restore leaves as they are.
int64 digest_of_views(const List* views) {
    Digest digest;
    for (int i = 0; i < list_length(views); i++)
        digest.add(text_of(stored_query(list_nth_oid(views, i))));
    return views != NIL ? static_cast<int64>(digest.hash() | 1) : 0;
}

}  // namespace

Query* analyze_definition(const char* sql) {
    Query* query = analyze_query(sql);
    if (query->hasModifyingCTE)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("materialized views must not use data-modifying statements in WITH"));
    if (isQueryUsingTempRelation(query))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("materialized views must not use temporary tables or views"));
    if (!converts_upserts(query))
        refuse_upsert_input(query);
    blank_unused_columns(query);
    return query;
}

const Query* define(const Matview& view, const Query* query, ViewOptions& options) {
    if (list_member_oid(relations_beneath(query), view.table))
        ereport(ERROR, errcode(ERRCODE_INVALID_RECURSION),
                errmsg("materialized view \"%s\" cannot read itself", view.name()));
    check_collations(query);
    options.settings = settings_to_fix();
    const Query* definition = nullptr;
    // It is the owner's privileges that count, whoever of its members is asking.
    as_role(view.owner, [&] {
        apply_settings(view, options.settings);
        List* plain_views = NIL;
        Query* expanded = expand_plain_views(query, &plain_views);
        options.views_digest = digest_of_views(plain_views);
        if (expanded != nullptr)
            blank_unused_columns(expanded);
        ViewQuery* view_query = analyze_view_query(expanded != nullptr ? expanded : query);
        if (options.kind == Kind::final)
            view_query = &for_final_view(*view_query);
        view_query->reads_plain_views = expanded != nullptr;
        if (options.kind != Kind::final)
            options.kind =
                incremental_obstacle(*view_query) == nullptr ? Kind::updates : Kind::recomputed;

        definition = implementation_of(options.kind).define(view, *view_query, options);
        check_options(view, *view_query, options);
        if (expanded != nullptr)
            definition =
                options.kind == Kind::recomputed ? query : keeping_as_written(definition, query);
    });
    return definition;
}

Query* query_to_define_again(const Matview& view) {
    Query* written =
        view.options().views_digest != 0 ? as_written(stored_definition(view)) : nullptr;
    if (written == nullptr)
        return nullptr;
    AcquireRewriteLocks(written, true, false);
    List* plain_views = NIL;
    expand_plain_views(written, &plain_views);
    return digest_of_views(plain_views) != view.options().views_digest ? written : nullptr;
}

const Query* define_for_table(const Matview& view, ViewOptions& options) {
    Query* query = analyze_definition(options.query);
    return define(view, select_outputs(query, outputs_in_table_order(view, query)), options);
}

bool same_definition(const Query* a, const Query* b) {
    return strcmp(text_of(a), text_of(b)) == 0;
}

void replace_definition(const Matview& view, ViewOptions options, const Query* definition) {
    as_role(view.owner, [&] {
        if (const Oid stored = find_side_relation(view, "definition"))
            store_definition(stored, definition);
        else
            revoke_from_others(define_view(new_side_relation(view, "definition"), definition));
        options.names_digest = digest_of_names(view);
        write_options(view, options);
    });
    deleteDependencyRecordsForClass(RelationRelationId, view.table, RelationRelationId,
                                    DEPENDENCY_NORMAL);
    CommandCounterIncrement();
    tie_together(view);
}

// A sum, since a restore changes the order of the dependencies.
int64 digest_of_names(const Matview& view) {
    const Oid definition = find_side_relation(view, "definition");
    uint64 sum = 0;
    Digest digest;
    for (const auto* on : each<FormData_pg_depend>(dependencies_of(
             RewriteRelationId, get_rewrite_oid(definition, ViewSelectRuleName, true)))) {
        const ObjectAddress object{on->refclassid, on->refobjid, on->refobjsubid};
        const char* name = on->refobjid != definition ? getObjectIdentity(&object, true) : nullptr;
        if (name != nullptr) {
            digest.reset();
            digest.add(name);
            sum += digest.hash();
        }
    }
    return static_cast<int64>(sum);
}

const char* runnable_text(const Matview& view) {
    const ViewOptions& options = view.options();
    const Query* stored = stored_definition(view);
    return view.is_format_1 || options.names_digest == digest_of_names(view)
               ? options.query
               : text_of(as_written(stored) != nullptr ? as_written(stored) : stored);
}

}  // namespace rowmatch::views

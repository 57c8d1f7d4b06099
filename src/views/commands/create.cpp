// rowmatch.create_matview
#include "pg/lower/lower.h"
#include "views/catalog/stream_kind.h"
#include "views/final/final_view.h"
#include "views/lifecycle/storage.h"
#include "views/query/conversion.h"
#include "views/query/indexes.h"
#include "views/updates/updates_view.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "catalog/namespace.h"
#include "parser/parse_relation.h"
#include "tcop/utility.h"
#include "utils/varlena.h"
}

namespace rowmatch::views {
namespace {

enum Argument {
    name_arg,
    query_arg,
    emit_arg,
    lateness_arg,
    max_ahead_arg,
    background_arg,
    populate_arg
};

void check_options(FunctionCallInfo fcinfo) {
    constexpr std::pair<Argument, const char*> required[] = {{name_arg, "name"},
                                                             {query_arg, "query"},
                                                             {emit_arg, "emit"},
                                                             {background_arg, "background"},
                                                             {populate_arg, "populate"}};
    for (const auto& [argument, name] : required) {
        if (PG_ARGISNULL(argument))
            ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                    errmsg("argument \"%s\" must not be null", name));
    }
    const char* emit = text_to_cstring(PG_GETARG_TEXT_PP(emit_arg));
    const bool is_final = strcmp(emit, "final") == 0;
    if (!is_final && strcmp(emit, "updates") != 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("invalid value for argument \"emit\": \"%s\"", emit),
                errhint("Use \"updates\" or \"final\"."));
    if (PG_GETARG_BOOL(background_arg))
        require_background();
    if (!is_final && (!PG_ARGISNULL(lateness_arg) || !PG_ARGISNULL(max_ahead_arg)))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("cannot set \"lateness\" or \"max_ahead\" for a view that emits updates"),
                errdetail("Such a view takes in a row however late it is."));
}

// Null for a view that emits updates.
const FinalOptions* final_options(FunctionCallInfo fcinfo) {
    const auto text_of = [&](Argument argument) {
        return PG_ARGISNULL(argument) ? nullptr : text_to_cstring(PG_GETARG_TEXT_PP(argument));
    };
    if (strcmp(text_of(emit_arg), "final") != 0)
        return nullptr;
    return make<FinalOptions>(FinalOptions{text_of(lateness_arg), text_of(max_ahead_arg)});
}

void check_transaction() {
    PreventCommandIfReadOnly("rowmatch.create_matview");
    if (IsolationUsesXactSnapshot())
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot create a materialized view at this isolation level"),
                errdetail("Rows committed since the transaction's snapshot would be missed."),
                errhint("Use READ COMMITTED."));
}

void check_query(Query* query) {
    if (query->hasModifyingCTE)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("materialized views must not use data-modifying statements in WITH"));
    if (isQueryUsingTempRelation(query))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("materialized views must not use temporary tables or views"));
}

RangeVar* parse_name(text* name) {
    RangeVar* parsed = makeRangeVarFromNameList(textToQualifiedNameList(name));
    if (isAnyTempNamespace(RangeVarGetCreationNamespace(parsed)))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("materialized views cannot be temporary"));
    return parsed;
}

const char* incremental_obstacle(const ViewQuery& view_query) {
    if (view_query.obstacle != nullptr)
        return view_query.obstacle;
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        if (const char* obstacle = capture_obstacle(*branch))
            return obstacle;
    }
    return instability(as_node(view_query.query));
}

void check_source_privileges(const ViewQuery& view_query) {
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        for (AclMode mode : {ACL_SELECT, ACL_TRIGGER}) {
            if (pg_class_aclcheck(branch->table, GetUserId(), mode) != ACLCHECK_OK)
                ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                        errmsg("permission denied for table %s", get_rel_name(branch->table)),
                        errdetail("A materialized view needs the SELECT and TRIGGER privileges on "
                                  "its sources."));
        }
    }
}

void advise_indexes(const ViewQuery& view_query) {
    List* statements = NIL;
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        if (has_index(*branch))
            continue;
        String* statement = makeString(index_statement(view_query, *branch));
        if (list_member(statements, statement))
            continue;
        statements = lappend(statements, statement);
        ereport(NOTICE,
                errmsg("each refresh will scan table \"%s\", which has no index on the partition "
                       "and order keys",
                       get_rel_name(branch->table)),
                errhint("%s", strVal(statement)));
    }
}

Query* checked_final_definition(const Query* query) {
    const ViewQuery& view_query = *analyze_view_query(query, InvalidOid);
    if (const char* obstacle = incremental_obstacle(view_query))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot emit final matches for a query that is not incremental"),
                errdetail_internal("%s", obstacle));
    check_source_privileges(view_query);
    // As the triggers will, but before the sources' kinds are relied on.
    for (const Branch* branch : each<Branch>(view_query.branches))
        LockRelationOid(branch->table, ShareRowExclusiveLock);
    return final_definition(view_query);
}

Oid create_matview(RangeVar* name, const char* sql, const FinalOptions* final, bool with_data) {
    Query* query = analyze_query(sql);
    check_query(query);
    if (!converts_upserts(query))
        refuse_upsert_input(query);
    if (final != nullptr)
        query = checked_final_definition(query);

    Matview view;
    view.emits_final = final != nullptr;
    view.table = create_contents(name, query);
    view.id = next_matview_id();
    view.settings = settings_to_fix();
    const Oid definition = create_definition(view, query);
    const ViewQuery& view_query = *analyze_view_query(stored_query(definition), definition);
    const char* obstacle = incremental_obstacle(view_query);
    view.incremental = obstacle == nullptr;
    insert_matview(view, sql);

    if (final != nullptr) {
        create_final_state(view, view_query, *final);
    } else if (view.incremental) {
        check_source_privileges(view_query);
        advise_indexes(view_query);
        create_side_tables(view, view_query);
    } else {
        ereport(NOTICE,
                errmsg("each refresh will recompute all of materialized view \"%s\"", view.name()),
                errdetail("The query cannot be maintained incrementally. %s", obstacle));
    }
    create_triggers(view, view_query);

    const bool loads_in_bulk = view.incremental && !view.emits_final;
    if (with_data && loads_in_bulk)
        with_refresh_context(view, true, populate);
    add_primary_key(view);
    if (with_data && !loads_in_bulk)
        with_refresh_context(view, true, [](RefreshContext& refresh) { refresh_view(refresh); });
    return view.table;
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_create_matview) {
    check_options(fcinfo);
    check_transaction();
    const Oid table = create_matview(parse_name(PG_GETARG_TEXT_PP(name_arg)),
                                     text_to_cstring(PG_GETARG_TEXT_PP(query_arg)),
                                     final_options(fcinfo), PG_GETARG_BOOL(populate_arg));
    if (PG_GETARG_BOOL(background_arg))
        add_background_view(*find_matview(table));
    PG_RETURN_OID(table);
}

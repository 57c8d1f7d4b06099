// STABLE does not say what a function depends on: now() and timestamptz + interval both have that
// label. So the built-in functions that depend only on settings are recognised here, and any other
// function must be IMMUTABLE.
#include "views/query/stability.h"

#include <algorithm>
#include <string_view>

#include "pg/markers.h"
#include "views/access/role.h"
#include "views/access/trees.h"

extern "C" {
#include "access/transam.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* fixed_settings[] = {
    "TimeZone",     "DateStyle",          "IntervalStyle", "timezone_abbreviations",
    "bytea_output", "extra_float_digits", "array_nulls",   "default_text_search_config",
    "lc_monetary",  "lc_numeric",         "lc_time",       "quote_all_identifiers",
    "xmlbinary",    "xmloption",
};

// Prefixes of names.
constexpr std::string_view formatting_functions[] = {
    "anytextcat",
    "array_in",
    "array_out",
    "array_to_json",
    "array_to_string",
    "cash_",
    "concat",
    "convert",
    "enum_in",
    "enum_out",
    "format",
    "json_agg",
    "json_build_",
    "json_object_agg",
    "jsonb_agg",
    "jsonb_build_",
    "jsonb_object_agg",
    "money",
    "numeric",
    "phraseto_tsquery",
    "plainto_tsquery",
    "quote_",
    "range_in",
    "range_out",
    "record_in",
    "record_out",
    "row_to_json",
    "textanycat",
    "to_char",
    "to_date",
    "to_json",
    "to_number",
    "to_timestamp",
    "to_ts",
    "ts_match_",
    "make_timestamptz",
    "websearch_to_tsquery",
};

bool is_time_type(Oid type) {
    return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID || type == TIMEOID ||
           type == INTERVALOID;
}

bool depends_only_on_settings(const FormData_pg_proc* function) {
    if (function->oid >= FirstGenbkiObjectId)
        return false;
    const std::string_view name = NameStr(function->proname);
    if (name == "format_type" || name == "timetz")
        return false;
    const Oid* arguments = function->proargtypes.values;
    return std::any_of(arguments, arguments + function->pronargs, is_time_type) ||
           (function->pronargs > 0 && arguments[0] == CSTRINGOID &&
            is_time_type(function->prorettype)) ||
           std::any_of(std::begin(formatting_functions), std::end(formatting_functions),
                       [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_unstable(Oid oid, void* reason) {
    HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(oid));
    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for function %u", oid);
    const auto* function = reinterpret_cast<Form_pg_proc>(GETSTRUCT(tuple));
    // age(t) counts from today.
    const bool reads_clock = function->pronargs == 1 && function->oid < FirstGenbkiObjectId &&
                             strcmp(NameStr(function->proname), "age") == 0;
    const bool stable = function->provolatile == PROVOLATILE_IMMUTABLE ||
                        (function->provolatile == PROVOLATILE_STABLE && !reads_clock &&
                         depends_only_on_settings(function));
    if (!stable)
        *static_cast<const char**>(reason) =
            psprintf("It calls function %s, which is not immutable.", NameStr(function->proname));
    ReleaseSysCache(tuple);
    return !stable;
}

// RefreshContext runs as the view's owner, and notices a new one.
bool is_owner_name(const SQLValueFunction* call) {
    return call->op == SVFOP_CURRENT_USER || call->op == SVFOP_CURRENT_ROLE ||
           call->op == SVFOP_USER;
}

// With the temporary schema last, so that it hides nothing.
char* resolved_search_path() {
    StringInfoData path;
    initStringInfo(&path);
    ListCell* cell = nullptr;
    List* schemas = fetch_search_path(false);
    foreach (cell, schemas) {
        if (!isAnyTempNamespace(lfirst_oid(cell)))
            appendStringInfo(&path, "%s, ", quote_identifier(get_namespace_name(lfirst_oid(cell))));
    }
    appendStringInfoString(&path, "pg_temp");
    return path.data;
}

bool reads_setting(const Matview& view, std::string_view name) {
    bool (*is_reader)(Oid, void*) = [](Oid function, void*) {
        return func_volatile(function) != PROVOLATILE_IMMUTABLE;
    };
    if (name == "default_text_search_config")
        is_reader = [](Oid function, void*) {
            return func_volatile(function) != PROVOLATILE_IMMUTABLE &&
                   (function >= FirstGenbkiObjectId || is_text_search_function(function));
        };
    return find_node(as_node(stored_definition(view)), [&](Node* node, int) {
        return marker_of(node) == Marker::none && check_functions_in_node(node, is_reader, nullptr);
    });
}

}  // namespace

bool is_text_search_function(Oid function) {
    if (function >= FirstGenbkiObjectId)
        return false;
    const std::string_view name = get_func_name(function);
    return name.starts_with("ts_") || name.find("to_ts") != std::string_view::npos;
}

const char* instability(Node* tree) {
    const char* reason = nullptr;
    find_node(tree, [&](Node* node, int) {
        if (IsA(node, SQLValueFunction) && !is_owner_name(castNode(SQLValueFunction, node)))
            reason = "It reads the current time or session.";
        else if (IsA(node, Var) && castNode(Var, node)->varattno < 0)
            reason = "It reads a system column.";
        else if (marker_of(node) == Marker::none)
            check_functions_in_node(node, is_unstable, &reason);
        return reason != nullptr;
    });
    return reason;
}

List* settings_to_fix() {
    List* settings = list_make1(psprintf("search_path=%s", resolved_search_path()));
    for (const char* name : fixed_settings)
        settings = lappend(settings, psprintf("%s=%s", name, GetConfigOption(name, false, false)));
    return settings;
}

List* with_present_search_path(const List* settings) {
    return lcons(linitial(settings_to_fix()), list_copy_tail(settings, 1));
}

void apply_settings(const Matview& view, const List* settings) {
    for (const char* setting : each<char>(settings)) {
        // Not ParseLongOption, whose results come from malloc on some servers.
        const char* equals = strchr(setting, '=');
        if (equals == nullptr)
            continue;
        const char* name = pnstrdup(setting, equals - setting);
        const char* value = equals + 1;
        if (strcmp(GetConfigOption(name, false, false), value) != 0 &&
            set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true,
                              DEBUG5, false) == 0 &&
            reads_setting(view, name))
            ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("materialized view \"%s\" needs parameter \"%s\" to be \"%s\", which "
                           "is no longer valid",
                           view.name(), name, value),
                    errhint("Bring back what it names, or create the view again."));
    }
    set_setting("row_security", "on");
    set_setting("rowmatch.invalid_skip", "degrade");
}

}  // namespace rowmatch::views

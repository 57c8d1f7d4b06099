#include "pg/markers.h"

#include "pg/pointer_list.h"

extern "C" {
#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/namespace.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/inval.h"
#include "utils/syscache.h"
}

namespace rowmatch {
namespace {

struct MarkerFunction {
    Marker marker;
    const char* name;
    int arguments;
    Oid oid;
};

MarkerFunction functions[] = {
    {Marker::matched, "_matched", 3, InvalidOid},
    {Marker::matched_within, "_matched", 4, InvalidOid},
    {Marker::measure, "_measure", 1, InvalidOid},
    {Marker::define, "_define", 2, InvalidOid},
    {Marker::navigate, "_navigate", 5, InvalidOid},
    {Marker::aggregate, "_aggregate", 3, InvalidOid},
    {Marker::classifier, "_classifier", 0, InvalidOid},
    {Marker::classifier, "_classifier", 1, InvalidOid},
    {Marker::match_number, "_match_number", 0, InvalidOid},
    {Marker::match_number, "_match_number", 1, InvalidOid},
    {Marker::row_number, "_match_row_number", 0, InvalidOid},
    {Marker::row_number, "_match_row_number", 1, InvalidOid},
    {Marker::planned_aggregate, "_planned_aggregate", 2, InvalidOid},
    {Marker::operand, "_operand", 1, InvalidOid},
    {Marker::none, "_trace", 2, InvalidOid},
};

// The oids are current while these two are equal.
uint64 invalidations = 1;
uint64 looked_up_at = 0;

// Only a superuser can create a C function, so the schema's owner cannot plant a look-alike.
Oid look_up(const MarkerFunction& function, Oid schema) {
    CatCList* candidates = SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum(function.name));
    Oid oid = InvalidOid;
    for (int i = 0; i < candidates->n_members; i++) {
        const auto* form =
            reinterpret_cast<Form_pg_proc>(GETSTRUCT(&candidates->members[i]->tuple));
        if (form->pronamespace == schema && form->pronargs == function.arguments &&
            form->prolang == ClanguageId)
            oid = form->oid;
    }
    ReleaseSysCacheList(candidates);
    return oid;
}

void refresh_oids() {
    static bool registered = false;
    if (!registered) {
        auto invalidate = [](Datum, int, uint32) { invalidations++; };
        CacheRegisterSyscacheCallback(PROCOID, invalidate, 0);
        CacheRegisterSyscacheCallback(NAMESPACEOID, invalidate, 0);
        registered = true;
    }
    if (looked_up_at == invalidations)
        return;
    // An invalidation during the lookups is left for the next call. Under debug_discard_caches
    // there always is one.
    const uint64 began_at = invalidations;
    const Oid schema = get_namespace_oid("rowmatch", true);
    for (MarkerFunction& function : functions)
        function.oid = look_up(function, schema);
    looked_up_at = began_at;
}

Oid find_oid(Marker marker, int min_arguments) {
    refresh_oids();
    for (const MarkerFunction& function : functions) {
        if (function.marker == marker && function.arguments >= min_arguments &&
            OidIsValid(function.oid))
            return function.oid;
    }
    if (marker == Marker::row_number)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("MATCH_ROW_NUMBER needs a later version of extension \"rowmatch\""),
                errhint("Run ALTER EXTENSION rowmatch UPDATE."));
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
            errmsg("extension \"rowmatch\" is not installed in schema \"rowmatch\""));
}

}  // namespace

Oid marker_oid(Marker marker) {
    return find_oid(marker, 0);
}

Oid anchored_marker_oid(Marker marker) {
    return find_oid(marker, 1);
}

Oid trace_function_oid() {
    return find_oid(Marker::none, 0);
}

Marker marker_of(const Node* node) {
    Oid oid = InvalidOid;
    if (node != nullptr && IsA(node, FuncExpr))
        oid = reinterpret_cast<const FuncExpr*>(node)->funcid;
    else if (node != nullptr && IsA(node, WindowFunc))
        oid = reinterpret_cast<const WindowFunc*>(node)->winfnoid;
    if (oid < FirstNormalObjectId)
        return Marker::none;

    refresh_oids();
    for (const MarkerFunction& function : functions) {
        if (function.oid == oid)
            return function.marker;
    }
    return Marker::none;
}

char* marker_text(const Node* argument) {
    const auto* constant = reinterpret_cast<const Const*>(argument);
    if (!IsA(argument, Const) || constant->consttype != TEXTOID || constant->constisnull)
        raise_misplaced_marker();
    return TextDatumGetCString(constant->constvalue);
}

List* definitions_in(Node* conditions) {
    if (IsA(conditions, Const) && castNode(Const, conditions)->constisnull)
        return NIL;
    if (!IsA(conditions, ArrayExpr))
        raise_misplaced_marker();
    List* definitions = castNode(ArrayExpr, conditions)->elements;
    for (const Node* item : PointerList<Node>(definitions)) {
        if (marker_of(item) != Marker::define)
            raise_misplaced_marker();
    }
    return definitions;
}

Node* condition_in(Node* conditions, const char* variable) {
    for (const FuncExpr* definition : PointerList<FuncExpr>(definitions_in(conditions))) {
        const PointerList<Node> arguments(definition->args);
        if (strcmp(marker_text(arguments[0]), variable) == 0)
            return arguments[1];
    }
    return nullptr;
}

void raise_misplaced_marker() {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot call a row pattern marker function directly"),
            errhint("Write a MATCH_RECOGNIZE clause and pass it to rowmatch.query."));
}

}  // namespace rowmatch

ROWMATCH_FUNCTION(rowmatch_marker) {
    rowmatch::raise_misplaced_marker();
}

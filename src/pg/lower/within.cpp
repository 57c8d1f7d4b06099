#include "pg/lower/within.h"

#include "pg/values.h"

extern "C" {
#include "access/htup_details.h"
#include "access/nbtree.h"
#include "catalog/pg_amproc.h"
#include "catalog/pg_type.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace rowmatch {
namespace {

// The offset types of the in_range functions that go with a sort operator.
List* offset_types(Oid sort_operator) {
    Oid family = InvalidOid;
    Oid key_type = InvalidOid;
    OrderingKind ordering{};
    if (!get_ordering_op_properties(sort_operator, &family, &key_type, &ordering))
        elog(ERROR, "operator %u is not a valid ordering operator", sort_operator);

    List* types = NIL;
    CatCList* functions =
        SearchSysCacheList2(AMPROCNUM, ObjectIdGetDatum(family), ObjectIdGetDatum(key_type));
    for (int i = 0; i < functions->n_members; i++) {
        const auto* form =
            reinterpret_cast<Form_pg_amproc>(GETSTRUCT(&functions->members[i]->tuple));
        if (form->amprocnum == BTINRANGE_PROC)
            types = lappend_oid(types, form->amprocrighttype);
    }
    ReleaseCatCacheList(functions);
    return types;
}

// The bound's own type is best, then the key's.
Oid choose_type(List* types, Oid bound_type, Oid key_type) {
    bound_type = getBaseType(bound_type);
    if (list_member_oid(types, bound_type))
        return bound_type;
    Oid chosen = InvalidOid;
    ListCell* cell;
    foreach (cell, types) {
        const Oid type = lfirst_oid(cell);
        if (can_coerce_type(1, &bound_type, &type, COERCION_IMPLICIT) &&
            (!OidIsValid(chosen) || type == getBaseType(key_type)))
            chosen = type;
    }
    return chosen;
}

// The scan checks every bound; this is to report the plain cases with a position.
bool is_negative_constant(Node* bound) {
    Node* literal = strip_implicit_coercions(bound);
    if (!IsA(literal, Const))
        return false;
    const Const* constant = castNode(Const, literal);
    return is_negative(constant->constvalue, constant->consttype);
}

}  // namespace

Node* lower_within(ExpressionScope& scope, Node* raw, Oid key_type, Oid sort_operator) {
    Node* bound = lower_constant(scope, raw, "WITHIN bound");
    const int location = exprLocation(bound);
    List* types = offset_types(sort_operator);
    if (types == NIL)
        ereport(
            ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("cannot use WITHIN with an ORDER BY key of type %s", format_type_be(key_type)),
            errhint("Order by a number, date, time or timestamp first."),
            parser_errposition(scope.pstate, location));

    const Oid type = choose_type(types, exprType(bound), key_type);
    if (!OidIsValid(type))
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("cannot use a WITHIN bound of type %s with an ORDER BY key of type %s",
                       format_type_be(exprType(bound)), format_type_be(key_type)),
                errhint("Give a bound of type %s.",
                        format_type_be(choose_type(types, UNKNOWNOID, key_type))),
                parser_errposition(scope.pstate, location));

    bound = coerce_to_specific_type(scope.pstate, bound, type, "WITHIN");
    if (is_negative_constant(bound))
        ereport(ERROR, errcode(ERRCODE_INVALID_PRECEDING_OR_FOLLOWING_SIZE),
                errmsg("WITHIN bound must not be negative"),
                parser_errposition(scope.pstate, location));
    return bound;
}

}  // namespace rowmatch

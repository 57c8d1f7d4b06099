// rowmatch.to_retract
#include <algorithm>

#include "views/commands/arguments.h"
#include "views/lifecycle/create.h"
#include "views/query/conversion.h"

extern "C" {
#include "catalog/namespace.h"
#include "utils/array.h"
#include "utils/varlena.h"
}

namespace rowmatch::views {
namespace {

// With the letters that change data capture tools write: create, read, update and so on.
constexpr const char* upsert_words[] = {"insert", "update", "upsert", "i", "u", "c", "r"};
constexpr const char* delete_words[] = {"delete", "d"};

List* key_columns(ArrayType* array) {
    if (ARR_NDIM(array) != 1 || array_contains_nulls(array))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"key\" must list one or more columns"));
    return names_in(PointerGetDatum(array), "key");
}

// Without the padding of char(n).
char* word_of(Datum value, Oid type) {
    char* word = value_text(value_of(value), type);
    for (size_t length = strlen(word); length > 0 && word[length - 1] == ' '; length--)
        word[length - 1] = '\0';
    return word;
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_to_retract) {
    require_all_arguments(fcinfo, "rowmatch.to_retract");
    const Oid log = PG_GETARG_OID(1);
    if (get_rel_name(log) == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("relation with OID %u does not exist", log));
    const char* query = conversion_query(log, key_columns(PG_GETARG_ARRAYTYPE_P(2)),
                                         NameStr(*PG_GETARG_NAME(3)), NameStr(*PG_GETARG_NAME(4)));
    RangeVar* name = makeRangeVarFromNameList(textToQualifiedNameList(PG_GETARG_TEXT_PP(0)));
    PG_RETURN_OID(create_matview(name, {.query = query, .kind = Kind::updates}, true));
}

ROWMATCH_FUNCTION(rowmatch_is_upsert) {
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_GETARG_BOOL(1))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("record of an upsert log has a null operation or sequence"));
    const char* word = word_of(PG_GETARG_DATUM(0), get_fn_expr_argtype(fcinfo->flinfo, 0));
    const auto is_word = [&](const char* known) { return pg_strcasecmp(word, known) == 0; };
    if (std::ranges::any_of(upsert_words, is_word))
        PG_RETURN_BOOL(true);
    if (std::ranges::any_of(delete_words, is_word))
        PG_RETURN_BOOL(false);
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("unrecognized operation \"%s\" in an upsert log", word),
            errhint("Use \"insert\" or \"delete\"."));
}

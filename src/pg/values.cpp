#include "pg/values.h"

#include <string_view>

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "parser/parse_coerce.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace rowmatch {
namespace {

// Empty unless it is a number.
std::string_view number_text(Datum value, Oid type) {
    return TypeCategory(type) == TYPCATEGORY_NUMERIC ? value_text({value, false}, type) : "";
}

}  // namespace

Const* make_constant(Oid type, Datum value, bool is_null) {
    int16 length = 0;
    bool by_value = false;
    get_typlenbyval(type, &length, &by_value);
    return makeConst(type, -1, get_typcollation(type), length, is_null ? 0 : value, is_null,
                     by_value);
}

List* array_elements(const Const* array, int limit) {
    if (array->constisnull)
        return NIL;
    ArrayType* values = DatumGetArrayTypeP(array->constvalue);
    if (ArrayGetNItems(ARR_NDIM(values), ARR_DIMS(values)) > limit)
        return NIL;
    List* elements = NIL;
    ArrayIterator iterator = array_create_iterator(values, 0, nullptr);
    for (NullableDatum item{}; array_iterate(iterator, &item.value, &item.isnull);)
        elements = lappend(elements, make_constant(ARR_ELEMTYPE(values), item.value, item.isnull));
    return elements;
}

char* value_text(NullableDatum value, Oid type) {
    if (value.isnull)
        return nullptr;
    Oid output = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(type, &output, &is_varlena);
    return OidOutputFunctionCall(output, value.value);
}

bool is_negative(Datum value, Oid type) {
    if (type == INTERVALOID) {
        Interval zero{};
        return DatumGetBool(DirectFunctionCall2(interval_lt, value, IntervalPGetDatum(&zero)));
    }
    const std::string_view text = number_text(value, type);
    return text.starts_with('-') && text != "-0";
}

bool is_nan(Datum value, Oid type) {
    return number_text(value, type) == "NaN";
}

}  // namespace rowmatch

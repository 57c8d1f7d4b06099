// Reading the arguments of a function that SQL calls, and returning its rows.
#pragma once

#include <initializer_list>

#include "views/access/values.h"

extern "C" {
#include "funcapi.h"
}

namespace rowmatch::views {

inline void require_argument(FunctionCallInfo fcinfo, int number, const char* name) {
    if (PG_ARGISNULL(number))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("argument \"%s\" must not be null", name));
}

inline void require_all_arguments(FunctionCallInfo fcinfo, const char* function) {
    for (int i = 0; i < PG_NARGS(); i++) {
        if (PG_ARGISNULL(i))
            ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                    errmsg("the arguments of %s must not be null", function));
    }
}

// Null for NULL.
inline const char* optional_text(FunctionCallInfo fcinfo, int number) {
    return PG_ARGISNULL(number) ? nullptr : text_to_cstring(PG_GETARG_TEXT_PP(number));
}

inline const char* text_argument(FunctionCallInfo fcinfo, int number, const char* name) {
    require_argument(fcinfo, number, name);
    return optional_text(fcinfo, number);
}

// After InitMaterializedSRF. An older script may declare fewer columns, and gets the first ones.
inline void return_row(FunctionCallInfo fcinfo, std::initializer_list<Value> values) {
    const auto& result = *reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    auto* datums = make_array<Datum>(static_cast<int>(values.size()));
    auto* nulls = make_array<bool>(static_cast<int>(values.size()));
    int column = 0;
    for (const Value& value : values) {
        datums[column] = value.datum;
        nulls[column++] = value.null;
    }
    tuplestore_putvalues(result.setResult, result.setDesc, datums, nulls);
}

}  // namespace rowmatch::views

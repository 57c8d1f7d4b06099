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

// Whether it is not NULL, and the function as declared has it at all.
inline bool is_given(FunctionCallInfo fcinfo, int number) {
    return number < PG_NARGS() && !PG_ARGISNULL(number);
}

// Null if it is not given.
inline const char* optional_text(FunctionCallInfo fcinfo, int number) {
    return is_given(fcinfo, number) ? text_to_cstring(PG_GETARG_TEXT_PP(number)) : nullptr;
}

inline const char* text_argument(FunctionCallInfo fcinfo, int number, const char* name) {
    require_argument(fcinfo, number, name);
    return optional_text(fcinfo, number);
}

// A name[] as a List of C strings. Raises if it has a NULL.
List* names_in(Datum array, const char* argument);

// In lower case, and without the spaces around it.
const char* as_keyword(const char* text);

// Which of the keywords the text of that argument is, from 0. Raises if none.
int choose(const char* name, const char* text, std::initializer_list<const char*> accepted);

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

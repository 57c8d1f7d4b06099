// Datums of any type as constants and as text. Server code.
#pragma once

#include "pg/server.h"

extern "C" {
#include "nodes/primnodes.h"
}

namespace rowmatch {

Const* make_constant(Oid type, Datum value, bool is_null);

// The elements of an array, as Consts. NIL if it is null or has more than `limit` of them.
List* array_elements(const Const* array, int limit);

// Null for NULL.
char* value_text(NullableDatum value, Oid type);

// These are false for a type that is neither a number nor an interval.
bool is_negative(Datum value, Oid type);
bool is_nan(Datum value, Oid type);

}  // namespace rowmatch

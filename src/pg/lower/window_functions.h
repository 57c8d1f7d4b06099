// What a function over a window with a row pattern becomes. Its frame is the match. Server code.
#pragma once

#include "pg/lower/analysis.h"

namespace rowmatch {

// False for row_number, lag and the like, which see the whole partition whatever the frame.
bool reads_frame(const WindowFunc* function);

// The argument of _measure that computes `call`, which is such a WindowFunc, perhaps wrapped.
Node* frame_function_as_measure(Node* call);

// For nth_value(x, n) where n is not the same on every row: (array_agg(x) OVER w)[n]. Else null.
Node* nth_value_as_subscript(const WindowFunc* function);

}  // namespace rowmatch

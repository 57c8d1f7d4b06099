// Operations on the window's strings that both evaluators share.
#pragma once

#include <string_view>

#include "core/eval/expression.h"
#include "core/rows/window.h"

namespace rowmatch {

inline constexpr int max_numeric_scale = 18;

// 10 ^ exponent, for exponents up to max_numeric_scale.
int64_t power_of_ten(int exponent);

// The value times 10 ^ scale, given the bytes of a PostgreSQL numeric after its length header.
// Unsure if that is not an integer, does not fit, or is NaN or infinite.
Value decode_numeric(std::string_view bytes, int scale);
Value decode_numeric(Window& window, Word word, int scale);

// The same for the lanes in `wanted`. Returns those that are unsure. `values` may be `words`.
uint64_t decode_numerics(Window& window, const Word* words, uint64_t wanted, int scale,
                         Word* values);

// For string_is, like and the operations on jsonb, which is `word`. It leaves out the negation.
Value read_string(Window& window, const ExpressionNode& node, Word word);

bool long_strings_equal(Window& window, Word a, Word b);

inline bool strings_equal(Window& window, Word a, Word b) {
    return a == b || (!is_inline(a | b) && long_strings_equal(window, a, b));
}

}  // namespace rowmatch

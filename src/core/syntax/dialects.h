// Other systems' habits, anywhere in the text: interval literals, which are rewritten, and calls
// that PostgreSQL will refuse, for which there is advice.
#pragma once

#include <vector>

#include "core/syntax/expression_edits.h"
#include "core/syntax/statement.h"
#include "core/syntax/tokens.h"

namespace rowmatch {

// The edit for an interval literal that begins at token `i`, if it is not as PostgreSQL writes it.
Edit find_interval_edit(const Tokens& tokens, size_t i);

std::vector<Advice> find_advice(const Tokens& tokens);

}  // namespace rowmatch

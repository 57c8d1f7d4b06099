// What must change in an expression of MEASURES or DEFINE before the server's grammar accepts it:
// RUNNING and FINAL, count(A.*), CLASSIFIER(A), and variables named like reserved words.
#pragma once

#include <string>

#include "core/pattern.h"
#include "core/syntax/statement.h"
#include "core/syntax/tokens.h"

namespace rowmatch {

struct Edit {
    size_t end;               // the first token that is not replaced
    size_t name;              // the token that the replacement stands for
    std::string replacement;  // empty if nothing is to be done
    Annotation annotation;    // but for its offset
};

// The name at token `i`, in a form that is no keyword.
std::string as_plain_name(const Tokens& tokens, size_t i);

// The edit that begins at `expression.begin`. Throws Error.
Edit find_edit(const Tokens& tokens, TokenRange expression, const PatternSpec& spec,
               bool in_subquery);

}  // namespace rowmatch

// Characters that come with text pasted from a web page or a word processor. The server would take
// each of them for a letter.
#pragma once

#include <cstddef>
#include <string_view>

#include "core/syntax/lexer.h"

namespace rowmatch {

// The bytes in the space outside ASCII that `text` begins with, or 0. A joiner is a space unless it
// is `in_word`, where some scripts need it.
size_t wide_space_length(std::string_view text, LexerOptions options, bool in_word);

// Throws an Error at `position` if `text` begins with what only looks like SQL's punctuation: a
// curly quote, a dash, a full-width sign, or a name in backticks.
void check_not_lookalike(std::string_view text, LexerOptions options, int position);

}  // namespace rowmatch

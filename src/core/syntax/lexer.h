// Splits SQL text where PostgreSQL would, so that nothing inside a comment, a string or a quoted
// name is taken for syntax. Operators come one character to a token, as patterns need them.
// Unlike PostgreSQL, it takes Unicode's spaces for spaces, and $$ in a PATTERN for two anchors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowmatch {

struct LexerOptions {
    bool standard_conforming_strings = true;
    bool utf8 = true;    // else bytes above 127 are letters without case
    bool latin = false;  // one byte to a character, and 0xA0 is the no-break space
};

struct Token {
    enum class Kind : uint8_t { word, quoted_name, string, number, parameter, symbol, end };

    Kind kind;
    int begin;  // byte offsets
    int end;
};

// The last token is of kind `end`. Throws Error.
std::vector<Token> tokenize(std::string_view text, LexerOptions options);

// The variable that a word (folded to upper case) or a quoted name stands for. Throws Error.
std::string variable_name(std::string_view text, Token token, LexerOptions options);

std::string quote_name(std::string_view name);

}  // namespace rowmatch

// What names need of Unicode.
#pragma once

#include <string>
#include <string_view>

namespace rowmatch {

// Folds ASCII and, if `utf8`, the Latin, Greek, Cyrillic and Armenian alphabets. It follows no
// locale, so that CLASSIFIER gives the same answer on every server.
std::string to_upper(std::string_view text, bool utf8);

// Folds ASCII only, as the server does with a name that is not quoted.
std::string to_lower(std::string_view text);

// Decodes the inside of U&"...". Throws an Error at `position`.
std::string decode_unicode_escapes(std::string_view text, char escape, bool utf8, int position);

}  // namespace rowmatch

// SQL's LIKE, for a pattern that is known beforehand.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rowmatch {

// Resolves a pattern's escapes, for is_like. Nothing if it ends with an escape, which is an error.
std::optional<std::string> prepare_like(std::string_view pattern);

// Characters are those of UTF-8 if `utf8`, and otherwise bytes.
bool is_like(std::string_view text, std::string_view prepared, bool utf8);

}  // namespace rowmatch

// The text form of a PatternSpec, which views store (docs/lowering.md). All of these throw Error.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/pattern.h"

namespace rowmatch {

std::string format_spec(const PatternSpec& spec);

// Checks all that the parser of the clause checks, since the text can be forged.
PatternSpec parse_spec(std::string_view text);

// Replaces each $n bound by values[n - 1] and checks the quantifiers that result.
void bind_bounds(PatternSpec& spec, std::span<const int64_t> values);

// For people: names are quoted only where they must be. "DOWN+ UP+", "TO LAST UP", "ONE ROW".
std::string describe_pattern(const PatternSpec& spec);
std::string describe_skip(const PatternSpec& spec);
std::string describe_rows_per_match(const PatternSpec& spec);

}  // namespace rowmatch

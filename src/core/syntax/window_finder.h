// Finds the windows of a statement that have a row pattern, and the uses of their measures.
#pragma once

#include <set>
#include <vector>

#include "core/syntax/tokens.h"

namespace rowmatch {

struct Windows {
    std::vector<TokenRange> definitions;  // inside their parentheses
    std::set<size_t> measure_uses;        // the name in "name OVER w"
};

Windows find_windows(const Tokens& tokens);

}  // namespace rowmatch

// A window is defined after OVER, or after "name AS" in a WINDOW clause. It has a row pattern if
// PATTERN or DEFINE stands in it where no expression could go on. Which window a name means is left
// for analysis, which knows the scopes.
#include "core/syntax/window_finder.h"

#include <string>

#include "core/syntax/clause_parser.h"
#include "core/syntax/unicode.h"

namespace rowmatch {
namespace {

bool has_pattern(const Tokens& tokens, size_t open) {
    for (size_t i = open + 1; i + 1 < tokens.after(open); i = tokens.after(i)) {
        const bool begins_part =
            tokens.is(i, "PATTERN (") || (tokens.is(i, "DEFINE") && tokens.is(i + 2, "AS"));
        if (begins_part && !tokens.is(i - 1, "BY") &&
            (i == open + 1 || ends_operand(tokens, i - 1)))
            return true;
    }
    return false;
}

}  // namespace

Windows find_windows(const Tokens& tokens) {
    Windows found;
    std::set<std::string> names;
    auto add = [&](size_t open) {
        const bool added = has_pattern(tokens, open);
        if (added)
            found.definitions.push_back({open + 1, tokens.after(open) - 1});
        return added;
    };
    for (size_t i = 0; i < tokens.size(); i++) {
        if (!tokens.is(i, "WINDOW") || tokens.is_label(i))
            continue;
        for (size_t name = i + 1; tokens.is_name(name) && tokens.is(name + 1, "AS (");) {
            if (add(name + 2))
                names.insert(to_upper(tokens.variable(name), tokens.options().utf8));
            const size_t end = tokens.after(name + 2);
            name = tokens.is(end, ",") ? end + 1 : tokens.size();
        }
    }
    for (size_t i = 0; i < tokens.size(); i++) {
        if (!tokens.is(i, "OVER") || tokens.is_label(i))
            continue;
        const bool is_pattern =
            tokens.is(i + 1, "(")
                ? add(i + 1)
                : tokens.is_name(i + 1) &&
                      names.contains(to_upper(tokens.variable(i + 1), tokens.options().utf8));
        if (is_pattern && tokens.is_name(i - 1) && !tokens.is(i - 1, "NULLS") &&
            !tokens.is(i - 2, "."))
            found.measure_uses.insert(i - 1);
    }
    return found;
}

}  // namespace rowmatch

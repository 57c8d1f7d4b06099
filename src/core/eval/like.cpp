// The pieces between one % and the next each take the first place where they fit, since a later
// place would only leave less text for the rest. So on a mismatch only the latest % takes one more
// character: 'a%b_d' against 'abxbcd' fails at "bxb", and goes on from the x. The cost is at most
// the text's length times the pattern's.
//
// Text has no zero bytes, so a prepared pattern spells its wildcards as a zero and then % or _.
#include "core/eval/like.h"

namespace rowmatch {
namespace {

constexpr size_t none = std::string_view::npos;

size_t next_character(std::string_view text, size_t at, bool utf8) {
    for (at++; utf8 && at < text.size() && (text[at] & 0xC0) == 0x80;)
        at++;
    return at;
}

}  // namespace

std::optional<std::string> prepare_like(std::string_view pattern) {
    std::string prepared;
    for (size_t i = 0; i < pattern.size(); i++) {
        if (pattern[i] == '%' || pattern[i] == '_')
            prepared += '\0';
        else if (pattern[i] == '\\' && ++i == pattern.size())
            return {};
        prepared += pattern[i];
    }
    return prepared;
}

bool is_like(std::string_view text, std::string_view prepared, bool utf8) {
    size_t at = 0;
    size_t place = 0;
    size_t piece = none;  // where the pattern goes on after its latest %
    size_t piece_at = 0;  // and where in the text that piece is being tried
    for (;;) {
        const bool more = place < prepared.size();
        const char wildcard = more && prepared[place] == '\0' ? prepared[place + 1] : '\0';
        if (wildcard == '%') {
            piece = place += 2;
            piece_at = at;
            if (piece == prepared.size())
                return true;
        } else if (at == text.size()) {
            return !more;
        } else if (wildcard == '_') {
            at = next_character(text, at, utf8);
            place += 2;
        } else if (more && prepared[place] == text[at]) {
            at++;
            place++;
        } else {
            if (piece == none)
                return false;
            piece_at = prepared[piece] == '\0' ? next_character(text, piece_at, utf8)
                                               : text.find(prepared[piece], piece_at + 1);
            if (piece_at == none)
                return false;
            at = piece_at;
            place = piece;
        }
    }
}

}  // namespace rowmatch

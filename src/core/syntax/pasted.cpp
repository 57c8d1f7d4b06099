#include "core/syntax/pasted.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "core/error.h"

namespace rowmatch {
namespace {

struct Character {
    char32_t code = 0;
    size_t length = 0;
};

// All the characters of interest take two or three bytes. Any other gives code 0.
Character decode(std::string_view text) {
    auto byte = [&](size_t i) {
        return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
    };
    if ((byte(1) & 0xC0) != 0x80)
        return {};
    if ((byte(0) & 0xE0) == 0xC0)
        return {(byte(0) & 0x1F) << 6 | (byte(1) & 0x3F), 2};
    if ((byte(0) & 0xF0) == 0xE0 && (byte(2) & 0xC0) == 0x80)
        return {(byte(0) & 0x0F) << 12 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F), 3};
    return {};
}

// Unicode's white space, and the marks that take no room.
bool is_space(char32_t code) {
    constexpr std::u32string_view others = U"\x85\xA0\x1680\x180E\x205F\x3000\xFEFF";
    return (code >= 0x2000 && code <= 0x200F) || (code >= 0x2028 && code <= 0x202F) ||
           (code >= 0x2060 && code <= 0x2069) || others.find(code) != std::u32string_view::npos;
}

// What was meant, or nothing.
std::string plain_form(char32_t code) {
    constexpr char32_t full_width = 0xFF01 - '!';
    if (code >= 0x2018 && code <= 0x201F)
        return code < 0x201C ? "'" : "\"";
    if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
        return "-";
    if (code >= 0xFF01 && code <= 0xFF5E && code - full_width != '_' &&
        std::ispunct(static_cast<int>(code - full_width)) != 0)
        return {static_cast<char>(code - full_width)};
    switch (code) {
        case 0x2217:
            return "*";
        case 0x2223:
            return "|";
        case 0x2260:
            return "<>";
        case 0x2264:
            return "<=";
        case 0x2265:
            return ">=";
        default:
            return {};
    }
}

// A backtick can also be part of an operator's name.
void check_not_backticks(std::string_view text, int position) {
    auto in_name = [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) != 0 || c == '_' || c == '$' || c == '-' || c == '.' ||
               c == ' ';
    };
    const auto end = std::find_if_not(text.begin() + 1, text.end(), in_name);
    const std::string_view name(text.begin() + 1, end);
    if (end == text.end() || *end != '`' || name.empty() || name.front() == ' ')
        return;
    throw Error(sqlstate::syntax_error, "backticks do not quote a name", position,
                "Use double quotes, in which letter case matters: " + quote_name(name) + ".");
}

}  // namespace

size_t wide_space_length(std::string_view text, LexerOptions options, bool in_word) {
    if (!options.utf8)
        return options.latin && text.starts_with('\xA0') ? 1 : 0;
    const auto [code, length] = decode(text);
    const bool joiner = code == 0x200C || code == 0x200D;
    return is_space(code) && !(joiner && in_word) ? length : 0;
}

void check_not_lookalike(std::string_view text, LexerOptions options, int position) {
    if (text.starts_with('`'))
        return check_not_backticks(text, position);
    const auto [code, length] = options.utf8 ? decode(text) : Character{};
    const std::string plain = plain_form(code);
    if (plain.empty())
        return;
    const bool quote = code >= 0x2018 && code <= 0x201F;
    throw Error(sqlstate::syntax_error,
                "syntax error at or near \"" + std::string(text.substr(0, length)) + '"', position,
                quote ? "This is a curly quote. Write a straight quote (" + plain + ") instead."
                      : "This character only looks like \"" + plain + "\". Write that instead.");
}

}  // namespace rowmatch

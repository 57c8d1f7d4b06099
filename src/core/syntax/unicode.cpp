#include "core/syntax/unicode.h"

#include <charconv>
#include <cstdint>

#include "core/error.h"

namespace rowmatch {
namespace {

// Every `step`th code point from `first` to `last` is a small letter, `shift` from its capital.
struct SmallLetters {
    uint32_t first;
    uint32_t last;
    uint32_t step;
    int shift;
};

constexpr SmallLetters small_letters[] = {
    {0xE0, 0xF6, 1, -32},   {0xF8, 0xFE, 1, -32},    {0xFF, 0xFF, 1, 121},
    {0x101, 0x12F, 2, -1},  {0x131, 0x131, 1, -232}, {0x133, 0x137, 2, -1},
    {0x13A, 0x148, 2, -1},  {0x14B, 0x177, 2, -1},   {0x17A, 0x17E, 2, -1},
    {0x1A1, 0x1A5, 2, -1},  {0x1B0, 0x1B0, 1, -1},   {0x1CE, 0x1DC, 2, -1},
    {0x1DF, 0x1EF, 2, -1},  {0x1F9, 0x21F, 2, -1},   {0x3AC, 0x3AC, 1, -38},
    {0x3AD, 0x3AF, 1, -37}, {0x3B1, 0x3C1, 1, -32},  {0x3C2, 0x3C2, 1, -31},
    {0x3C3, 0x3CB, 1, -32}, {0x3CC, 0x3CC, 1, -64},  {0x3CD, 0x3CE, 1, -63},
    {0x430, 0x44F, 1, -32}, {0x450, 0x45F, 1, -80},  {0x461, 0x481, 2, -1},
    {0x48B, 0x4BF, 2, -1},  {0x4C2, 0x4CE, 2, -1},   {0x4D1, 0x52F, 2, -1},
    {0x561, 0x586, 1, -48}, {0x1E01, 0x1E95, 2, -1}, {0x1EA1, 0x1EFF, 2, -1},
};

uint32_t capital_of(uint32_t code) {
    for (const SmallLetters& range : small_letters) {
        if (code >= range.first && code <= range.last && (code - range.first) % range.step == 0)
            return code + range.shift;
    }
    return code;
}

void append_utf8(std::string& text, uint32_t code) {
    constexpr uint32_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += static_cast<char>(lead[trailing] | code >> 6 * trailing);
    while (trailing-- > 0)
        text += static_cast<char>(0x80 | (code >> 6 * trailing & 0x3F));
}

// Takes XXXX or +XXXXXX off the front. Zero, which no name may hold, if neither is there.
uint32_t take_code_point(std::string_view& text) {
    const size_t sign = text.starts_with('+') ? 1 : 0;
    const size_t length = sign == 1 ? 7 : 4;
    if (text.size() < length)
        return 0;
    uint32_t code = 0;
    const char* end = text.data() + length;
    const bool complete = std::from_chars(text.data() + sign, end, code, 16).ptr == end;
    text.remove_prefix(length);
    return complete ? code : 0;
}

// The same, joining a surrogate pair.
uint32_t take_character(std::string_view& text, char escape) {
    const uint32_t code = take_code_point(text);
    if (code < 0xD800 || code > 0xDFFF)
        return code <= 0x10FFFF ? code : 0;
    if (code >= 0xDC00 || !text.starts_with(escape))
        return 0;
    text.remove_prefix(1);
    const uint32_t low = take_code_point(text);
    return low >= 0xDC00 && low <= 0xDFFF ? 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF) : 0;
}

}  // namespace

std::string to_upper(std::string_view text, bool utf8) {
    std::string upper;
    for (size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i]);
        const size_t length = !utf8 ? 1 : lead >> 5 == 0b110 ? 2 : lead >> 4 == 0b1110 ? 3 : 1;
        if (length == 1 || i + length > text.size()) {
            upper += static_cast<char>(lead >= 'a' && lead <= 'z' ? lead - 32 : lead);
            i++;
            continue;
        }
        uint32_t code = lead & (0x7F >> length);
        for (size_t k = 1; k < length; k++)
            code = code << 6 | (text[i + k] & 0x3F);
        if (const uint32_t capital = capital_of(code); capital != code)
            append_utf8(upper, capital);
        else
            upper += text.substr(i, length);
        i += length;
    }
    return upper;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        c = static_cast<char>(c >= 'A' && c <= 'Z' ? c + 32 : c);
    return lower;
}

std::string decode_unicode_escapes(std::string_view text, char escape, bool utf8, int position) {
    std::string decoded;
    while (!text.empty()) {
        const char c = text.front();
        text.remove_prefix(1);
        if (c != escape) {
            decoded += c;
        } else if (text.starts_with(escape)) {
            decoded += c;
            text.remove_prefix(1);
        } else if (const uint32_t code = take_character(text, escape); code == 0) {
            throw Error(sqlstate::syntax_error, "invalid Unicode escape", position,
                        "Unicode escapes must be \\XXXX or \\+XXXXXX.");
        } else if (code > 127 && !utf8) {
            throw Error(sqlstate::feature_not_supported,
                        "cannot use a Unicode escape above 007F in a pattern variable unless the "
                        "server encoding is UTF8",
                        position);
        } else {
            append_utf8(decoded, code);
        }
    }
    return decoded;
}

}  // namespace rowmatch

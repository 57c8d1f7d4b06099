#include "core/eval/strings.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "core/eval/jsonb.h"
#include "core/eval/like.h"

namespace rowmatch {
namespace {

// A numeric as it is stored on disk, which pg_upgrade keeps stable: a 16-bit header, in the long
// form a 16-bit weight, then digits in base 10,000 without zeroes at either end. The first digit
// counts in 10,000 ^ weight.
constexpr uint16_t form_mask = 0xC000;
constexpr uint16_t long_negative = 0x4000;
constexpr uint16_t short_form = 0x8000;
constexpr uint16_t special_form = 0xC000;
constexpr uint16_t short_negative = 0x2000;
constexpr uint16_t short_decimals_mask = 0x1F80;
constexpr uint16_t short_weight_sign = 0x0040;
constexpr uint16_t short_weight_mask = 0x003F;
constexpr int decimals_per_digit = 4;
constexpr int64_t digit_base = 10000;

// Enough for any value that fits 64 bits.
constexpr size_t max_numeric_bytes = 16;

// Longer strings are left to the host, which can be interrupted.
constexpr size_t max_read_bytes = 4096;

constexpr std::array<int64_t, max_numeric_scale + 1> powers_of_ten = [] {
    std::array<int64_t, max_numeric_scale + 1> powers{1};
    for (size_t i = 1; i < powers.size(); i++)
        powers[i] = 10 * powers[i - 1];
    return powers;
}();

// Drops `places` decimals, 1 to 3, from the end of a digit. Negative if they were not all zero.
int shorten(unsigned digit, int places) {
    const unsigned kept = places == 1 ? digit / 10 : places == 2 ? digit / 100 : digit / 1000;
    return kept * powers_of_ten[places] == digit ? static_cast<int>(kept) : -1;
}

// A numeric that is inline has at most two digits, and those that it lacks read as zero. So it is a
// number below 10 ^ 8 times a power of ten, and needs no branch on its size.
struct Scaling {
    uint64_t reciprocal;  // of the divisor, times 2 ^ 32 and rounded up
    uint64_t divisor;
    int64_t factor;
};

constexpr int min_short_exponent = -7;
constexpr int max_short_exponent = 10;

constexpr auto scalings = [] {
    std::array<Scaling, max_short_exponent - min_short_exponent + 1> table{};
    for (int exponent = min_short_exponent; exponent <= max_short_exponent; exponent++) {
        const uint64_t divisor = powers_of_ten[std::max(-exponent, 0)];
        table[exponent - min_short_exponent] = {((uint64_t{1} << 32) + divisor - 1) / divisor,
                                                divisor, powers_of_ten[std::max(exponent, 0)]};
    }
    return table;
}();

// False if the general way is needed.
[[gnu::always_inline]] inline bool decode_short(Word word, int scale, Word& value) {
    const auto header = static_cast<uint16_t>(word >> 8);
    const int weight = (header & short_weight_mask) - (header & short_weight_sign);
    const unsigned index = (weight - 1) * decimals_per_digit + scale - min_short_exponent;
    if (std::endian::native != std::endian::little || !is_inline(word) ||
        (header & form_mask) != short_form || index >= scalings.size())
        return false;
    const Scaling& scaling = scalings[index];
    const uint64_t digits = (word >> 24 & 0xffff) * digit_base + (word >> 40 & 0xffff);
    const uint64_t quotient = digits * scaling.reciprocal >> 32;
    const Word magnitude = quotient * scaling.factor;
    value = (header & short_negative) != 0 ? -magnitude : magnitude;
    return quotient * scaling.divisor == digits;
}

// `field(i)` is the ith of `fields` 16-bit numbers.
template <class Field>
Value decode(Field field, int fields, int scale) {
    const uint16_t header = field(0);
    const uint16_t form = header & form_mask;
    if (form == special_form)
        return Value::unsure();
    const bool is_short = form == short_form;
    const bool negative = is_short ? (header & short_negative) != 0 : form == long_negative;
    const int weight = is_short ? (header & short_weight_mask) - (header & short_weight_sign)
                                : static_cast<int16_t>(field(1));
    const int first = is_short ? 1 : 2;
    if (fields <= first)
        return Value::of(0);

    int64_t value = 0;
    bool overflow = false;
    auto shift_in = [&](int64_t factor, int64_t digit) {
        overflow |= __builtin_mul_overflow(value, factor, &value);
        overflow |= __builtin_add_overflow(value, digit, &value);
    };
    for (int i = first; i < fields - 1; i++)
        shift_in(digit_base, field(i));

    // The power of ten in which the last digit counts, once scaled.
    const int exponent = (weight - (fields - 1 - first)) * decimals_per_digit + scale;
    if (exponent <= -decimals_per_digit || exponent > max_numeric_scale)
        return Value::unsure();
    if (exponent < 0) {
        const int digit = shorten(field(fields - 1), -exponent);
        overflow |= digit < 0;
        shift_in(powers_of_ten[decimals_per_digit + exponent], digit);
    } else {
        shift_in(digit_base, field(fields - 1));
        shift_in(powers_of_ten[exponent], 0);
    }
    return overflow ? Value::unsure() : Value::of(negative ? -value : value);
}

std::string load_string(Window& window, Word word) {
    std::string text(window.string_size(word), '\0');
    window.copy_string(word, text.data());
    return text;
}

Value read_text(const ExpressionNode& node, std::string_view text) {
    if (node.op == Op::string_is)
        return Value::of(text == node.text ? 1 : 0);
    if (node.op == Op::like)
        return Value::of(is_like(text, node.text, node.value != 0) ? 1 : 0);
    if (node.op == Op::json_text) {
        return text.size() <= max_inline_bytes ? Value{make_inline(text.data(), text.size())}
                                               : Value::unsure();
    }
    // Of the host's many spellings of a number, only plain digits are read here.
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() ||
        (number == 0 && text[0] == '-') ||
        __builtin_mul_overflow(number, powers_of_ten[node.value], &number))
        return Value::unsure();
    return Value::of(number);
}

// Unsure for 1.0, whose text is not an integer's.
Value decode_integer(std::string_view numeric) {
    uint16_t header = 0;
    std::memcpy(&header, numeric.data(), sizeof header);
    return (header & (form_mask | short_decimals_mask)) == short_form ? decode_numeric(numeric, 0)
                                                                      : Value::unsure();
}

Value read_field(const ExpressionNode& node, const JsonValue& field) {
    switch (field.type) {
        case JsonValue::Type::string:
            return read_text(node, field.bytes);
        case JsonValue::Type::is_false:
            return read_text(node, "false");
        case JsonValue::Type::is_true:
            return read_text(node, "true");
        case JsonValue::Type::null:
        case JsonValue::Type::missing:
            return Value::null();
        case JsonValue::Type::container:
            return Value::unsure();
        case JsonValue::Type::number:
            break;
    }
    if (node.op == Op::json_numeric)
        return decode_numeric(field.bytes, static_cast<int>(node.value));
    const Value integer = decode_integer(field.bytes);
    if (node.op == Op::json_integer || !integer.is_known())
        return integer;
    return read_text(node, std::to_string(as_integer(integer.word)));
}

}  // namespace

int64_t power_of_ten(int exponent) {
    return powers_of_ten[exponent];
}

Value decode_numeric(std::string_view bytes, int scale) {
    if (bytes.size() > max_numeric_bytes)
        return Value::unsure();
    std::array<uint16_t, max_numeric_bytes / 2> fields{};
    std::memcpy(fields.data(), bytes.data(), bytes.size());
    return decode([&](int i) { return fields[i]; }, static_cast<int>(bytes.size() / 2), scale);
}

Value decode_numeric(Window& window, Word word, int scale) {
    if (Word value = 0; decode_short(word, scale, value))
        return {value};
    std::array<char, max_numeric_bytes> bytes{};
    const size_t size = window.string_size(word);
    if (size > bytes.size())
        return Value::unsure();
    window.copy_string(word, bytes.data());
    return decode_numeric({bytes.data(), size}, scale);
}

uint64_t decode_numerics(Window& window, const Word* words, uint64_t wanted, int scale,
                         Word* values) {
    uint64_t unsure = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        const int i = std::countr_zero(wanted);
        const Word word = words[i];
        if (decode_short(word, scale, values[i])) [[likely]]
            continue;
        const Value value = decode_numeric(window, word, scale);
        values[i] = value.word;
        unsure |= static_cast<uint64_t>(value.is_unsure()) << i;
    }
    return unsure;
}

Value read_string(Window& window, const ExpressionNode& node, Word word) {
    if (!is_inline(word) && (word & opaque_flag) != 0)
        return Value::unsure();
    const size_t size = window.string_size(word);
    if (node.op == Op::string_is && node.path.empty()) {
        if (size != node.text.size())
            return Value::of(0);
        if (size > max_read_bytes)
            return Value::of(load_string(window, word) == node.text ? 1 : 0);
    }
    if (size > max_read_bytes)
        return Value::unsure();
    std::array<char, max_read_bytes> buffer;  // NOLINT(*-member-init): filled as far as it is read
    window.copy_string(word, buffer.data());
    const std::string_view bytes(buffer.data(), size);
    return node.path.empty() ? read_text(node, bytes)
                             : read_field(node, find_json_field(bytes, node.path));
}

bool long_strings_equal(Window& window, Word a, Word b) {
    const size_t size = window.string_size(a);
    if (size != window.string_size(b))
        return false;
    if (size > max_read_bytes)
        return load_string(window, a) == load_string(window, b);
    std::array<char, 2 * max_read_bytes> buffer;  // NOLINT(*-member-init): as in read_string
    window.copy_string(a, buffer.data());
    window.copy_string(b, buffer.data() + size);
    return std::memcmp(buffer.data(), buffer.data() + size, size) == 0;
}

}  // namespace rowmatch

// Reads fields of a PostgreSQL jsonb value, in the form in which it is stored.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace rowmatch {

struct JsonValue {
    // The first six are numbered as they are stored.
    enum class Type : uint8_t { string, number, is_false, is_true, null, container, missing };

    Type type = Type::missing;
    std::string_view bytes{};  // of a number, a numeric's after its length header
};

// Follows the keys as a chain of -> operators does. `document` is a jsonb after its length header.
JsonValue find_json_field(std::string_view document, std::span<const std::string> path);

}  // namespace rowmatch

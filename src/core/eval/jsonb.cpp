// pg_upgrade keeps this format stable. An object is a 32-bit header with its number of pairs, a
// 32-bit entry for each key and then for each value, and then their bytes in the same order. An
// entry has the item's type, and its length or, now and then, the offset of its end. Keys are
// sorted by length and then by bytes. Numbers and containers begin at a multiple of four.
#include "core/eval/jsonb.h"

#include <cstring>

namespace rowmatch {
namespace {

constexpr size_t entry_size = sizeof(uint32_t);
constexpr uint32_t size_mask = 0x0FFFFFFF;
constexpr uint32_t object_flag = 0x20000000;
constexpr uint32_t end_offset_flag = 0x80000000;
constexpr int type_shift = 28;

uint32_t entry_at(std::string_view container, size_t index) {
    uint32_t entry = 0;
    std::memcpy(&entry, container.substr(index * entry_size).data(), entry_size);
    return entry;
}

JsonValue find_key(std::string_view container, std::string_view key) {
    const uint32_t header = entry_at(container, 0);
    if ((header & object_flag) == 0)
        return {};
    const size_t pairs = header & size_mask;
    const std::string_view data = container.substr((1 + 2 * pairs) * entry_size);

    size_t item = 0;
    size_t begin = 0;
    size_t end = 0;
    auto next_item = [&] {
        const uint32_t entry = entry_at(container, ++item);
        begin = end;
        end = (entry & size_mask) + ((entry & end_offset_flag) != 0 ? 0 : begin);
        return static_cast<JsonValue::Type>((entry & ~end_offset_flag) >> type_shift);
    };
    do {
        if (item == pairs)
            return {};
        next_item();
    } while (data.substr(begin, end - begin) != key);

    JsonValue::Type type{};
    for (size_t i = 0; i < pairs; i++)
        type = next_item();
    if (type == JsonValue::Type::number || type == JsonValue::Type::container)
        begin = (begin + entry_size - 1) / entry_size * entry_size;
    if (type == JsonValue::Type::number)
        begin += sizeof(uint32_t);
    return {type, data.substr(begin, end - begin)};
}

}  // namespace

JsonValue find_json_field(std::string_view document, std::span<const std::string> path) {
    JsonValue value{JsonValue::Type::container, document};
    for (const std::string& key : path) {
        if (value.type != JsonValue::Type::container)
            return {};
        value = find_key(value.bytes, key);
    }
    return value;
}

}  // namespace rowmatch

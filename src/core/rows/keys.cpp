#include "core/rows/keys.h"

#include <functional>

namespace rowmatch {
namespace {

template <class T>
int three_way(T a, T b) {
    return static_cast<int>(a > b) - static_cast<int>(a < b);
}

int compare_strings(Word a, const char* a_heap, Word b, const char* b_heap) {
    if (is_inline(a) != is_inline(b))
        return is_inline(a) ? -1 : 1;
    if (is_inline(a))
        return three_way(a, b);
    return three_way(heap_string(a, a_heap).compare(heap_string(b, b_heap)), 0);
}

}  // namespace

int KeySet::compare_values(const Key& key, RowRef a, RowRef b) const {
    const Word x = format_.word(a, key.column);
    const Word y = format_.word(b, key.column);
    if (key.kind == Key::Kind::string)
        return compare_strings(x, a.heap, y, b.heap);
    if (key.kind == Key::Kind::host)
        return three_way(key.ops->compare(x, a.heap, y, b.heap), 0);
    return three_way(rank_of(key.kind, x), rank_of(key.kind, y));
}

int KeySet::compare(RowRef a, RowRef b) const {
    for (const Key& key : keys_) {
        const bool a_null = RowFormat::is_null(a, key.column);
        const bool b_null = RowFormat::is_null(b, key.column);
        if (a_null != b_null)
            return a_null == key.nulls_first ? -1 : 1;
        if (a_null)
            continue;
        if (const int order = compare_values(key, a, b); order != 0)
            return key.descending ? -order : order;
    }
    return 0;
}

bool KeySet::equal(RowRef a, RowRef b) const {
    for (const Key& key : keys_) {
        const bool a_null = RowFormat::is_null(a, key.column);
        if (a_null != RowFormat::is_null(b, key.column))
            return false;
        const Word x = format_.word(a, key.column);
        const Word y = format_.word(b, key.column);
        if (a_null || (key.kind == Key::Kind::integer && x == y))
            continue;
        if (key.kind == Key::Kind::string && !is_inline(x | y)
                ? heap_string(x, a.heap) != heap_string(y, b.heap)
                : compare_values(key, a, b) != 0)
            return false;
    }
    return true;
}

inline uint64_t KeySet::hash_value(const Key& key, RowRef row) const {
    constexpr uint64_t null_hash = 0x5bd1e9955bd1e995;
    if (RowFormat::is_null(row, key.column))
        return null_hash;
    const Word word = format_.word(row, key.column);
    if (key.kind == Key::Kind::floating)
        return rank_of(key.kind, word);
    if (key.kind == Key::Kind::host)
        return key.ops->hash(word, row.heap);
    if (key.kind == Key::Kind::string && !is_inline(word))
        return std::hash<std::string_view>{}(heap_string(word, row.heap));
    return word;
}

uint64_t KeySet::hash(RowRef row) const {
    uint64_t hash = 0;
    for (const Key& key : keys_)
        hash = mix(hash ^ hash_value(key, row));
    return hash;
}

void KeySet::hash_all(RowRef first, std::span<KeyHash> hashes) const {
    const size_t stride = format_.stride();
    if (keys_.size() != 1 ||
        (keys_[0].kind != Key::Kind::integer && keys_[0].kind != Key::Kind::string)) {
        for (KeyHash& result : hashes) {
            result = {keys_.empty() ? 0 : hash(first), keys_.empty()};
            first.words += stride;
        }
        return;
    }
    const int column = keys_[0].column;
    const int offset = format_.null_words() + column;
    const bool is_string = keys_[0].kind == Key::Kind::string;
    for (KeyHash& result : hashes) {
        const Word word = first.words[offset];
        if (RowFormat::is_null(first, column) || (is_string && !is_inline(word)))
            result = {hash(first), false};
        else
            result = {mix(word), true};
        first.words += stride;
    }
}

void KeySet::prefix_all(const Word* rows, std::span<uint64_t> prefixes) const {
    const size_t stride = format_.stride();
    const bool is_integer = !keys_.empty() && keys_[0].kind == Key::Kind::integer;
    const int column = is_integer ? keys_[0].column : 0;
    const int offset = format_.null_words() + column;
    const uint64_t flip = is_integer && keys_[0].descending ? UINT64_MAX : 0;
    for (uint64_t& result : prefixes) {
        if (is_integer && !RowFormat::is_null({rows}, column)) [[likely]]
            result = rank_of(Key::Kind::integer, rows[offset]) ^ flip;
        else
            result = prefix({rows});
        rows += stride;
    }
}

}  // namespace rowmatch

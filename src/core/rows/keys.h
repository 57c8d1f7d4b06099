// Comparing and hashing rows by their PARTITION BY or ORDER BY keys.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/rows/row.h"

namespace rowmatch {

// The operators of a type that the core does not know. Never called for nulls.
class HostKeyOps {
  public:
    virtual int compare(Word a, const char* a_heap, Word b, const char* b_heap) = 0;  // ascending
    virtual uint64_t hash(Word value, const char* heap) = 0;

  protected:
    ~HostKeyOps() = default;
};

struct Key {
    enum class Kind : uint8_t {
        integer,
        floating,  // NaN is above everything and equal to itself
        string,    // equal if the bytes are, in an order that means nothing: for partitioning
        host,
    };

    int column = 0;
    Kind kind = Kind::integer;
    bool descending = false;
    bool nulls_first = false;
    HostKeyOps* ops = nullptr;  // for Kind::host
};

// A bijection that spreads every bit over the whole word.
inline uint64_t mix(uint64_t x) {
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
    return x ^ x >> 32;
}

struct KeyHash {
    uint64_t value;
    bool is_plain;  // as KeySet::is_plain
};

class KeySet {
  public:
    KeySet() = default;
    KeySet(RowFormat format, std::vector<Key> keys)
        : format_(std::move(format)), keys_(std::move(keys)) {}

    const RowFormat& format() const { return format_; }
    bool empty() const { return keys_.empty(); }

    int compare(RowRef a, RowRef b) const;
    bool equal(RowRef a, RowRef b) const;

    // A number that orders rows as compare does wherever two of them differ.
    uint64_t prefix(RowRef row) const {
        if (keys_.empty() || keys_[0].kind > Key::Kind::floating)
            return 0;
        const Key& key = keys_[0];
        if (RowFormat::is_null(row, key.column))
            return key.nulls_first ? 0 : UINT64_MAX;
        const uint64_t rank = rank_of(key.kind, format_.word(row, key.column));
        return key.descending ? ~rank : rank;
    }

    // True if the row's key is a single word that is its whole identity. Two such rows are equal
    // exactly when their hashes are.
    bool is_plain(RowRef row) const {
        if (keys_.size() != 1 || RowFormat::is_null(row, keys_[0].column))
            return keys_.empty();
        return keys_[0].kind == Key::Kind::integer ||
               (keys_[0].kind == Key::Kind::string &&
                is_inline(format_.word(row, keys_[0].column)));
    }

    uint64_t plain_hash(RowRef row) const {
        return keys_.empty() ? 0 : mix(format_.word(row, keys_[0].column));
    }

    // Agrees with plain_hash where that applies.
    uint64_t hash(RowRef row) const;

    // For as many rows, back to back, as there are results.
    void hash_all(RowRef first, std::span<KeyHash> hashes) const;
    void prefix_all(const Word* rows, std::span<uint64_t> prefixes) const;

  private:
    // Maps an integer or a double to an unsigned number of the same order.
    static uint64_t rank_of(Key::Kind kind, Word word) {
        constexpr uint64_t sign = uint64_t{1} << 63;
        if (kind == Key::Kind::integer)
            return word ^ sign;
        const auto value = std::bit_cast<double>(word);
        if (std::isnan(value))
            return UINT64_MAX;
        if (value == 0)
            return sign;
        return (word & sign) != 0 ? ~word : word | sign;
    }

    int compare_values(const Key& key, RowRef a, RowRef b) const;
    uint64_t hash_value(const Key& key, RowRef row) const;

    RowFormat format_;
    std::vector<Key> keys_;
};

// The input of a scan: each row is a partition key and, apart from it, the values in use.
struct InputFormat {
    KeySet partition;  // over the key rows
    KeySet order;      // over the value rows
};

}  // namespace rowmatch

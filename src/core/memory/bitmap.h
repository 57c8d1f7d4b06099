// A set of row numbers, one bit each, that can spill.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/memory/pager.h"

namespace rowmatch {

// The lowest `count` bits, for any count.
inline uint64_t low_bits(int64_t count) {
    return count >= 64 ? ~uint64_t{0} : count <= 0 ? 0 : (uint64_t{1} << count) - 1;
}

class Bitmap {
  public:
    explicit Bitmap(Pager& pager) : words_(pager) {}

    // The bits of rows 64 * index and up.
    uint64_t word(int64_t index) { return index < used_ ? words_[index] : 0; }

    bool contains(int64_t row) { return (word(row >> 6) >> (row & 63) & 1) != 0; }

    // The bits of 64 rows from any row on.
    uint64_t bits_from(int64_t row) {
        const int shift = static_cast<int>(row & 63);
        const uint64_t low = word(row >> 6) >> shift;
        return shift == 0 ? low : low | word((row >> 6) + 1) << (64 - shift);
    }

    // The first row from `row` up to `end` that is in the set, or else `end`.
    int64_t next(int64_t row, int64_t end) {
        for (int64_t index = std::max(row >> 6, lowest_); index < used_ && index << 6 < end;
             index++) {
            if (const uint64_t bits = words_[index] & ~low_bits(row - (index << 6)); bits != 0)
                return std::min((index << 6) + std::countr_zero(bits), end);
        }
        return end;
    }

    // Adds rows `first` to `last`, inclusive.
    void add(int64_t first, int64_t last) {
        for (int64_t index = first >> 6; first <= last && index <= last >> 6; index++) {
            const int64_t base = index << 6;
            words_.writable(index) |= low_bits(last + 1 - base) & ~low_bits(first - base);
            used_ = std::max(used_, index + 1);
            lowest_ = std::min(lowest_, index);
        }
    }

    void remove(int64_t first, int64_t last) {
        for (int64_t index = first >> 6; index <= last >> 6 && index < used_; index++) {
            const int64_t base = index << 6;
            words_.writable(index) &= ~low_bits(last + 1 - base) | low_bits(first - base);
        }
    }

    void discard_before(int64_t row) { words_.discard_before(row >> 6); }

    void clear() {
        words_.reset();
        if (used_ > 0) {
            const uint64_t stale = std::min<uint64_t>(used_, PagedArray<uint64_t>::per_page);
            std::fill_n(&words_.writable(0), stale, 0);
        }
        used_ = 0;
        lowest_ = INT64_MAX;
    }

  private:
    PagedArray<uint64_t> words_;
    int64_t used_ = 0;            // words from here on are zero
    int64_t lowest_ = INT64_MAX;  // and so are those before this one
};

}  // namespace rowmatch

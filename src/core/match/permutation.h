// The state of a PERMUTE, in one word: which items have been matched, and a queue of items that
// must come next. When the queue is empty, any unmatched item may.
#pragma once

#include <bit>
#include <cstdint>

#include "core/pattern.h"

namespace rowmatch {

class Permutation {
  public:
    explicit Permutation(uint64_t word = 0) : word_(word) {}

    uint64_t word() const { return word_; }

    int matched() const { return std::popcount(word_ & matched_mask); }
    bool is_matched(int item) const { return (word_ >> item & 1) != 0; }
    int queued() const { return (static_cast<int>(std::bit_width(word_ >> queue_shift)) + 3) / 4; }

    // The first item from `item` on that is neither matched nor queued.
    int next_free(int item) const {
        uint64_t taken = word_ & matched_mask;
        for (uint64_t queue = word_ >> queue_shift; queue != 0; queue >>= 4)
            taken |= uint64_t{1} << ((queue & 15) - 1);
        return item + std::countr_one(taken >> item);
    }

    void match(int item) { word_ |= uint64_t{1} << item; }

    void push_back(int item) { word_ |= uint64_t(item + 1) << (queue_shift + 4 * queued()); }

    int pop_back() {
        const int shift = queue_shift + 4 * (queued() - 1);
        const int item = static_cast<int>(word_ >> shift) - 1;
        word_ &= (uint64_t{1} << shift) - 1;
        return item;
    }

    int pop_front() {
        const uint64_t queue = word_ >> queue_shift;
        word_ = (word_ & matched_mask) | (queue >> 4) << queue_shift;
        return static_cast<int>(queue & 15) - 1;
    }

  private:
    static constexpr int queue_shift = max_permute_items;
    static constexpr uint64_t matched_mask = (uint64_t{1} << queue_shift) - 1;
    static_assert(max_permute_items < 16 && queue_shift + 4 * max_permute_items <= 64);

    uint64_t word_;
};

}  // namespace rowmatch

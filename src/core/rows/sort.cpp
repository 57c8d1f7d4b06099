// A radix sort from the most significant end. Each pass spreads a range over buckets by the top
// bits of (prefix - minimum), so timestamps that share their high bits cost no pass for them, and
// evenly spread ones need one or two passes in all. A pass uses at least 4 of the 64 bits, which
// bounds the recursion.
#include "core/rows/sort.h"

#include <bit>
#include <vector>

namespace rowmatch {
namespace {

constexpr size_t insertion_sort_limit = 24;
constexpr int max_digit_bits = 12;
constexpr size_t page_bytes = 4096;

template <class Entry>
void insertion_sort(Entry* entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const Entry entry = entries[i];
        size_t j = i;
        for (; j > 0 && entries[j - 1].prefix > entry.prefix; j--)
            entries[j] = entries[j - 1];
        entries[j] = entry;
    }
}

}  // namespace

void PrefixSorter::sort_by_prefix() {
    if (entries_.size() <= insertion_sort_limit) {
        insertion_sort(entries_.data(), entries_.size());
        return;
    }
    scratch_.resize(entries_.size());
    // Or the first few entries of the scatter would fault in every page, with no check between
    // them.
    for (size_t i = 0; i < scratch_.size(); i += page_bytes / sizeof(Entry)) {
        if (i > 0 && i % entries_between_checks == 0)
            host_.check_interrupts();
        scratch_[i] = {};
    }
    sort_range(entries_.data(), scratch_.data(), entries_.size());
}

void PrefixSorter::sort_range(Entry* entries, Entry* scratch, size_t count) {
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = std::min(low, entries[i].prefix);
        high = std::max(high, entries[i].prefix);
    }
    if (low == high)
        return;

    const int digit_bits = std::min(static_cast<int>(std::bit_width(count)), max_digit_bits);
    const int shift = std::max(static_cast<int>(std::bit_width(high - low)) - digit_bits, 0);
    auto digit = [&](const Entry& entry) { return (entry.prefix - low) >> shift; };

    // Counts, then where each bucket begins, and after the scatter where each ends.
    std::vector<uint32_t> bounds(((high - low) >> shift) + 1);
    for (size_t i = 0; i < count; i++)
        bounds[digit(entries[i])]++;
    uint32_t total = 0;
    for (uint32_t& bound : bounds)
        total += std::exchange(bound, total);
    for (size_t i = 0; i < count; i++) {
        tick();
        scratch[bounds[digit(entries[i])]++] = entries[i];
    }

    size_t begin = 0;
    for (const uint32_t end : bounds) {
        if (end - begin > insertion_sort_limit)
            sort_range(scratch + begin, entries + begin, end - begin);
        else
            insertion_sort(scratch + begin, end - begin);
        for (; begin < end; begin++)
            entries[begin] = scratch[begin];
    }
}

}  // namespace rowmatch

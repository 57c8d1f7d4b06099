// A stable sort of items by a 64-bit prefix, with a comparison only where prefixes tie.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/host.h"
#include "core/memory/buffer.h"

namespace rowmatch {

class PrefixSorter {
  public:
    // The memory that sorting takes, for each item.
    static constexpr size_t bytes_per_item = 32;

    explicit PrefixSorter(Host& host) : host_(host) {}

    // An item is a number or a pointer. prefix(item) is a uint64_t; less(item, item) breaks its
    // ties.
    template <class Item, class Prefix, class Less>
    void sort(std::span<Item> items, Prefix prefix, Less less) {
        entries_.resize(items.size());
        for (size_t i = 0; i < items.size(); i++) {
            tick();
            entries_[i] = {prefix(items[i]), 0};
            std::memcpy(&entries_[i].item, &items[i], sizeof(Item));
        }
        sort_by_prefix();

        size_t tie = 0;  // where the items with the current prefix begin
        for (size_t i = 0; i < items.size(); i++) {
            tick();
            std::memcpy(&items[i], &entries_[i].item, sizeof(Item));
            if (i + 1 < items.size() && entries_[i + 1].prefix == entries_[tie].prefix)
                continue;
            if (i > tie) {
                std::stable_sort(&items[tie], &items[i] + 1, [&](Item a, Item b) {
                    tick();
                    return less(a, b);
                });
            }
            tie = i + 1;
        }
    }

  private:
    struct Entry {
        uint64_t prefix;
        uint64_t item;
    };

    static constexpr uint32_t entries_between_checks = 65536;

    void tick() {
        if (++ticks_ % entries_between_checks == 0) [[unlikely]]
            host_.check_interrupts();
    }

    void sort_by_prefix();
    void sort_range(Entry* entries, Entry* scratch, size_t count);

    Host& host_;
    Buffer<Entry> entries_;
    Buffer<Entry> scratch_;
    uint32_t ticks_ = 0;
};

}  // namespace rowmatch

#include "core/rows/partitioner.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace rowmatch {
namespace {

constexpr size_t interrupt_mask = 0xffff;
constexpr size_t prefetch_distance = 16;
constexpr size_t rows_ahead = 8;
constexpr size_t extents_ahead = 4;
constexpr size_t words_in_cache_line = 8;
constexpr size_t max_prefetched_words = 64;

// An extent grows to a quarter of its group, which bounds the room left empty. A group that is
// still small is expected to become like the others.
constexpr size_t max_extent_words = 1024;
constexpr size_t max_expected_rows = 16;

}  // namespace

Partitioner::Partitioner(const InputFormat& format, Host& host, ScanStats& stats)
    : format_(format),
      host_(host),
      stats_(stats),
      key_stride_(format.partition.format().stride()),
      stride_(format.order.format().stride()),
      max_extent_rows_(std::max<size_t>(max_extent_words / (stride_ + 1), 1)),
      sorter_(host) {}

size_t Partitioner::memory() const {
    const size_t lists =
        extents_.bytes() + groups_.size() * sizeof(uint32_t) + largest_unordered_ * sizeof(Word*);
    const size_t sorting =
        std::max(largest_unordered_, groups_.size()) * PrefixSorter::bytes_per_item;
    return values_.bytes() + heap_.bytes() + keys_.bytes() + key_heap_.bytes() + groups_.bytes() +
           extents_.bytes() + slots_.bytes() + lists + sorting;
}

// Keeps the table at most half full.
void Partitioner::reserve_slots(size_t groups) {
    if (2 * groups <= slots_.size())
        return;
    Buffer<Slot> slots;
    slots.resize(std::bit_ceil(2 * groups));
    std::ranges::fill(slots, Slot{});
    const size_t mask = slots.size() - 1;
    for (size_t old = 0; old < slots_.size(); old++) {
        if ((old & interrupt_mask) == interrupt_mask)
            host_.check_interrupts();
        if (!slots_[old].used)
            continue;
        size_t i = slots_[old].hash & mask;
        while (slots[i].used)
            i = (i + 1) & mask;
        slots[i] = slots_[old];
    }
    slots_ = std::move(slots);
}

// The slots have room for one more. A new key takes the first slot that it probes, and that slot's
// key the free one, since keys such as a visitor's come for a while and then no more.
uint32_t Partitioner::find_group(RowRef key, KeyHash hash) {
    const size_t mask = slots_.size() - 1;
    for (size_t i = hash.value & mask;; i = (i + 1) & mask) {
        Slot& slot = slots_[i];
        if (!slot.used) {
            format_.partition.format().copy(key, keys_.extend(key_stride_), key_heap_);
            *groups_.extend(1) = {hash.value, 0, nullptr, 0, 0, 0, true};
            const auto group = static_cast<uint32_t>(groups_.size() - 1);
            slot = {hash.value, group, true, hash.is_plain};
            std::swap(slot, slots_[hash.value & mask]);
            return group;
        }
        if (slot.hash == hash.value && slot.plain == hash.is_plain &&
            (hash.is_plain || format_.partition.equal(key, key_of(slot.group))))
            return slot.group;
    }
}

// Works through the batch a stage at a time, so that each stage's cache misses overlap.
void Partitioner::find_groups(const Batch& batch, uint32_t* groups) {
    reserve_slots(groups_.size() + batch.rows);
    const size_t rows = batch.rows;
    const Slot* slots = slots_.data();
    const size_t mask = slots_.size() - 1;

    std::array<KeyHash, max_batch_rows> hashes;
    format_.partition.hash_all({batch.keys, batch.heap}, std::span(hashes).first(rows));
    for (size_t i = 0; i < rows; i++)
        __builtin_prefetch(&slots[hashes[i].value & mask]);

    for (size_t i = 0; i < rows; i++) {
        const Slot& slot = slots[hashes[i].value & mask];
        if (slot.hash == hashes[i].value && slot.plain && hashes[i].is_plain) [[likely]]
            groups[i] = slot.group;
        else
            groups[i] = find_group({batch.keys + i * key_stride_, batch.heap}, hashes[i]);
        __builtin_prefetch(&groups_[groups[i]]);
    }
}

void Partitioner::add_extent(uint32_t index) {
    Group& group = groups_[index];
    const size_t expected = std::min(rows_ / (2 * groups_.size()), max_expected_rows);
    const size_t rows =
        std::clamp<size_t>(std::max<size_t>({expected, std::min(group.rows, 4U), group.rows / 4}),
                           1, max_extent_rows_);
    group.end = values_.allocate(rows * stride_);
    group.room = rows;
    group.extents++;
    *extents_.extend(1) = {group.end, group.room, index};
}

void Partitioner::place_rows(const Batch& batch, const uint32_t* groups) {
    const KeySet& order = format_.order;
    const size_t stride = stride_;
    const size_t rows = batch.rows;
    const bool has_long_strings = batch.has_long_strings;
    Group* const all_groups = groups_.data();

    std::array<uint64_t, max_batch_rows> prefixes;
    order.prefix_all(batch.values, std::span(prefixes).first(rows));

    const Word* row = batch.values;
    for (size_t i = 0; i < rows; i++, row += stride) {
        if (const Word* end =
                i + rows_ahead < rows ? all_groups[groups[i + rows_ahead]].end : nullptr)
            __builtin_prefetch(end + stride - 1, 1);
        Group& group = all_groups[groups[i]];
        if (prefixes[i] <= group.last_prefix && group.ordered && group.rows > 0) [[unlikely]] {
            group.ordered = prefixes[i] == group.last_prefix &&
                            order.compare(row_at(group.end - stride), {row, batch.heap}) <= 0;
        }
        if (group.room == 0) [[unlikely]]
            add_extent(groups[i]);

        Word* target = group.end;
        group.end = target + stride;
        group.last_prefix = prefixes[i];
        group.room--;
        group.rows++;
        if (!group.ordered)
            largest_unordered_ = std::max<size_t>(largest_unordered_, group.rows);
        copy_words(row, stride, target);
        __builtin_prefetch(target + stride + words_in_cache_line - 1, 1, 2);
        if (has_long_strings)
            order.format().copy_strings(target, batch.heap, heap_);
    }
}

void Partitioner::add(const Batch& batch) {
    std::array<uint32_t, max_batch_rows> groups;
    find_groups(batch, groups.data());
    rows_ += batch.rows;
    place_rows(batch, groups.data());
}

void Partitioner::finish(bool in_hash_order) {
    group_list_.resize(groups_.size());
    std::iota(group_list_.begin(), group_list_.end(), 0);
    if (in_hash_order) {
        sorter_.sort(
            std::span(group_list_.data(), group_list_.size()),
            [&](uint32_t group) { return groups_[group].hash; },
            [&](uint32_t a, uint32_t b) {
                return format_.partition.compare(key_of(a), key_of(b)) < 0;
            });
    }

    uint32_t total = 0;
    for (const uint32_t group : group_list_)
        total += std::exchange(groups_[group].extents, total);
    extent_list_.resize(total);
    for (size_t i = 0; i < total; i++) {
        if ((i & interrupt_mask) == interrupt_mask)
            host_.check_interrupts();
        extent_list_[groups_[extents_[i].group].extents++] = extents_[i];
    }
    next_group_ = 0;
}

void Partitioner::clear() {
    values_.clear();
    heap_.clear();
    keys_.clear();
    key_heap_.clear();
    slots_.resize(std::min(slots_.size(), std::bit_ceil(2 * groups_.size())));
    std::ranges::fill(slots_, Slot{});
    groups_.clear();
    extents_.clear();
    group_list_.clear();
    rows_ = largest_unordered_ = 0;
}

// The extent's rows are counted as unread in place of the last one's.
inline void Partitioner::next_extent() {
    if (next_extent_ + extents_ahead < extent_list_.size()) {
        const Extent& later = extent_list_[next_extent_ + extents_ahead];
        const size_t words = std::min(later.capacity * stride_, max_prefetched_words);
        for (size_t i = 0; i < words; i += words_in_cache_line)
            __builtin_prefetch(later.words + i);
        __builtin_prefetch(later.words + words);
    }
    const Extent& extent = extent_list_[next_extent_++];
    next_row_ = extent.words;
    unread_in_extent_ = std::min<size_t>(extent.capacity, unread_);
}

void Partitioner::sort_partition() {
    sorted_.resize(unread_);
    for (const Word** row = sorted_.data(); unread_ > 0; unread_ -= unread_in_extent_) {
        host_.check_interrupts();
        next_extent();
        for (size_t i = 0; i < unread_in_extent_; i++)
            *row++ = next_row_ + i * stride_;
    }
    unread_ = sorted_.size();

    const KeySet& order = format_.order;
    stats_.sorts++;
    sorter_.sort(
        std::span(sorted_.data(), sorted_.size()),
        [&](const Word* row) { return order.prefix(row_at(row)); },
        [&](const Word* a, const Word* b) { return order.compare(row_at(a), row_at(b)) < 0; });
}

bool Partitioner::next_partition() {
    if (next_group_ >= group_list_.size())
        return false;
    if (next_group_ + prefetch_distance < group_list_.size()) {
        const uint32_t later = group_list_[next_group_ + prefetch_distance];
        __builtin_prefetch(&groups_[later]);
        __builtin_prefetch(key_of(later).words);
    }
    next_extent_ = next_group_ > 0 ? groups_[current_].extents : 0;
    current_ = group_list_[next_group_++];
    unread_ = groups_[current_].rows;
    unread_in_extent_ = 0;
    if (!groups_[current_].ordered)
        sort_partition();
    return true;
}

// Long strings lie in the order in which they arrived, so a partition's are far apart.
void Partitioner::prefetch_strings(std::span<const RowRef> rows) const {
    const RowFormat& format = format_.order.format();
    for (const int column : format.string_columns()) {
        for (const RowRef& row : rows) {
            if (const Word word = format.word(row, column); !is_inline(word))
                __builtin_prefetch(row.heap + heap_offset(word));
        }
    }
}

size_t Partitioner::read(std::span<RowRef> rows) {
    const size_t count = std::min(rows.size(), unread_);
    const char* heap = heap_.data();
    if (!groups_[current_].ordered) {
        const Word* const* next = sorted_.end() - unread_;
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(next[i]);
            rows[i] = {next[i], heap};
        }
        unread_ -= count;
    } else {
        const size_t stride = stride_;
        for (size_t done = 0; done < count;) {
            if (unread_in_extent_ == 0)
                next_extent();
            const size_t taken = std::min(count - done, unread_in_extent_);
            const Word* row = next_row_;
            for (const size_t end = done + taken; done < end; done++, row += stride)
                rows[done] = {row, heap};
            next_row_ = row;
            unread_in_extent_ -= taken;
            unread_ -= taken;
        }
    }
    if (heap_.size() > 0)
        prefetch_strings(rows.first(count));
    return count;
}

}  // namespace rowmatch

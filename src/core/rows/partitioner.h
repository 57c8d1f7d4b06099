// Groups the rows that fit in memory by partition, and orders each group.
//
// A hash table gives each row its group, and the row is copied once, to the end of the group's last
// extent: room for some rows side by side. A group's extents grow with it. With keys a, b, a, a, b:
//
//   extents, as they were made:   a | a0 a2 |   b | b1 b4 |   a | a3 .. .. .. |
//
// So the memory being written is one cache line for each active group, however large the input, and
// a partition is read back in long stretches. At the end one counting pass lists each group's
// extents together.
//
// Event tables are nearly always stored in time order, so each row is checked against the one
// before it in its group as it arrives, and only a group that fails the check is sorted. Ties keep
// their arrival order. But for that sort, the cost is linear.
#pragma once

#include <cstdint>

#include "core/host.h"
#include "core/memory/arena.h"
#include "core/memory/buffer.h"
#include "core/rows/keys.h"
#include "core/rows/sort.h"
#include "core/rows/source.h"
#include "core/stats.h"

namespace rowmatch {

class Partitioner final : public HashOrderedSource {
  public:
    Partitioner(const InputFormat& format, Host& host, ScanStats& stats);

    void add(const Batch& batch);

    size_t rows() const { return rows_; }

    // Includes what finish and the sorts will need.
    size_t memory() const;

    bool has_long_ordered_groups() const {
        return largest_unordered_ == 0 && rows() >= 8 * groups_.size();
    }

    // Ends the input and makes this a source: in hash order, or else in order of first appearance.
    void finish(bool in_hash_order);

    // Forgets the rows, and keeps the memory for the next ones.
    void clear();

    bool next_partition() override;
    RowRef key() const override { return key_of(current_); }
    uint64_t hash() const override { return groups_[current_].hash; }
    size_t read(std::span<RowRef> rows) override;
    bool is_at_end() const override { return unread_ == 0; }

  private:
    struct Group {
        uint64_t hash;
        uint64_t last_prefix;  // of its last row
        Word* end;             // of its last row
        uint32_t rows;
        uint32_t extents;  // how many; after finish, where they end in extent_list_
        uint32_t room;     // for more rows in the last
        bool ordered;
    };

    struct Extent {
        Word* words;
        uint32_t capacity;  // in rows
        uint32_t group;
    };

    struct Slot {
        uint64_t hash = 0;
        uint32_t group = 0;
        bool used = false;
        bool plain = false;
    };

    RowRef key_of(uint32_t group) const {
        return {keys_.data() + group * key_stride_, key_heap_.data()};
    }
    RowRef row_at(const Word* words) const { return {words, heap_.data()}; }

    void reserve_slots(size_t groups);
    void find_groups(const Batch& batch, uint32_t* groups);
    uint32_t find_group(RowRef key, KeyHash hash);
    void add_extent(uint32_t group);
    void place_rows(const Batch& batch, const uint32_t* groups);
    void next_extent();
    void sort_partition();
    void prefetch_strings(std::span<const RowRef> rows) const;

    const InputFormat& format_;
    Host& host_;
    ScanStats& stats_;
    size_t key_stride_;
    size_t stride_;
    size_t max_extent_rows_;

    Arena values_;
    Buffer<char> heap_;
    Buffer<Word> keys_;
    Buffer<char> key_heap_;
    Buffer<Group> groups_;
    Buffer<Extent> extents_;
    Buffer<Slot> slots_;
    size_t rows_ = 0;
    size_t largest_unordered_ = 0;

    PrefixSorter sorter_;
    Buffer<uint32_t> group_list_;
    Buffer<Extent> extent_list_;
    Buffer<const Word*> sorted_;  // the rows of the current group, if it was out of order
    size_t next_group_ = 0;       // in group_list_
    size_t next_extent_ = 0;      // in extent_list_
    uint32_t current_ = 0;
    size_t unread_ = 0;            // rows of the current group
    size_t unread_in_extent_ = 0;  // of those
    const Word* next_row_ = nullptr;
};

}  // namespace rowmatch

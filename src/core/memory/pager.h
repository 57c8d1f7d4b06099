// Arrays that share a memory budget and spill to one temporary file.
//
// Everything that grows with the length of an attempt (rows, bitmaps, labels, the backtracking
// stack) is a PagedArray, so a match of any length runs in bounded memory. Pages are read back on
// demand but leave memory only in Pager::poll, so a reference to an element is good until the
// next poll. Over budget, poll evicts every page: access is nearly sequential, the few hot pages
// come straight back, and an access pays for no recency bookkeeping.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/host.h"
#include "core/stats.h"

namespace rowmatch {

inline constexpr size_t page_size = 8192;

class PageTable;

class Pager {
  public:
    Pager(Host& host, size_t budget, ScanStats& stats);

    // Checks for interrupts and enforces the budget.
    void poll();

    // Counts a unit of work, and polls now and then. Every loop over rows calls one of the two.
    void step() {
        if ((++stats_.steps & 1023) == 0) [[unlikely]]
            poll();
    }

    int64_t steps() const { return stats_.steps; }

  private:
    friend class PageTable;

    int32_t allocate_block();

    Host& host_;
    ScanStats& stats_;
    size_t budget_pages_;
    size_t resident_pages_ = 0;
    std::vector<PageTable*> tables_;
    TempFile* file_ = nullptr;
    int32_t file_blocks_ = 0;
    std::vector<int32_t> free_blocks_;
};

// The pages of one array. A page that was never written reads as zeroes. A table must live as long
// as its pager is in use.
class PageTable {
  public:
    explicit PageTable(Pager& pager) : pager_(pager) { pager.tables_.push_back(this); }
    PageTable(const PageTable&) = delete;
    PageTable& operator=(const PageTable&) = delete;

    const std::byte* read(uint64_t page) { return resident(page).data.get(); }

    std::byte* write(uint64_t page) {
        Slot& slot = resident(page);
        slot.dirty = true;
        return slot.data.get();
    }

    // Pages before this one will not be used again until the next reset.
    void discard_before(uint64_t page) {
        if (page > live_)
            discard(page);
    }

    // Starts again from page 0. The first page may keep its old contents; the others are zeroes.
    void reset() {
        if (live_ != 0 || slots_.size() > 1)
            discard_all();
    }

  private:
    friend class Pager;

    struct Slot {
        std::unique_ptr<std::byte[]> data;
        int32_t block = -1;  // in the file
        bool dirty = false;
    };

    Slot& resident(uint64_t page) {
        const uint64_t index = page - first_;
        if (index < slots_.size() && slots_[index].data) [[likely]]
            return slots_[index];
        return fault(page);
    }

    Slot& fault(uint64_t page);
    void release(Slot& slot);
    void discard(uint64_t page);
    void discard_all();
    void evict();

    std::vector<Slot> slots_;
    uint64_t first_ = 0;  // the page of slots_[0]
    uint64_t live_ = 0;   // the first page not discarded
    Pager& pager_;
};

template <class T>
class PagedArray {
    static_assert(std::is_trivially_copyable_v<T>);

  public:
    static constexpr uint64_t per_page = page_size / sizeof(T);

    explicit PagedArray(Pager& pager) : pages_(pager) {}

    const T& operator[](uint64_t i) {
        return reinterpret_cast<const T*>(pages_.read(i / per_page))[i % per_page];
    }

    T& writable(uint64_t i) {
        return reinterpret_cast<T*>(pages_.write(i / per_page))[i % per_page];
    }

    // How many elements, from the ith on, are adjacent in memory.
    static uint64_t contiguous(uint64_t i) { return per_page - i % per_page; }

    void read(uint64_t first, uint64_t count, T* target) {
        for (uint64_t done = 0, n = 0; done < count; done += n) {
            n = std::min(count - done, contiguous(first + done));
            std::copy_n(&(*this)[first + done], n, target + done);
        }
    }

    void write(uint64_t first, uint64_t count, const T* source) {
        for (uint64_t done = 0, n = 0; done < count; done += n) {
            n = std::min(count - done, contiguous(first + done));
            std::copy_n(source + done, n, &writable(first + done));
        }
    }

    void discard_before(uint64_t i) { pages_.discard_before(i / per_page); }
    void reset() { pages_.reset(); }

  private:
    PageTable pages_;
};

}  // namespace rowmatch

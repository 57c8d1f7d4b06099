#include "core/memory/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <utility>

namespace rowmatch {
namespace {

constexpr size_t min_slab_bytes = size_t{8} << 10;
constexpr size_t max_small_slab_bytes = size_t{512} << 10;

// Only the pages in use are ever resident, so an arena overshoots by at most one huge page. One
// that fits the server's default budget has none of these slabs.
constexpr size_t large_arena_bytes = size_t{6} << 20;
constexpr size_t large_slab_bytes = size_t{32} << 20;

}  // namespace

Arena::Slab::Slab(size_t bytes) : bytes(bytes) {
    if (bytes < large_slab_bytes) {
        words = new uint64_t[bytes / sizeof(uint64_t)];
        return;
    }
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    words = static_cast<uint64_t*>(memory);
}

Arena::Slab::Slab(Slab&& other) noexcept
    : words(std::exchange(other.words, nullptr)), bytes(std::exchange(other.bytes, 0)) {}

Arena::Slab::~Slab() {
    if (bytes < large_slab_bytes)
        delete[] words;
    else
        munmap(words, bytes);
}

void Arena::next_slab(size_t words) {
    const size_t wanted = words * sizeof(uint64_t);
    do {
        if (used_ == slabs_.size()) {
            const size_t usual = filled_ >= large_arena_bytes
                                     ? large_slab_bytes
                                     : std::clamp(filled_, min_slab_bytes, max_small_slab_bytes);
            slabs_.emplace_back(std::max(usual, wanted));
        }
        const Slab& slab = slabs_[used_++];
        filled_ += slab.bytes;
        next_ = slab.words;
        end_ = next_ + slab.bytes / sizeof(uint64_t);
    } while (words > static_cast<size_t>(end_ - next_));
}

}  // namespace rowmatch

#include "core/memory/arena.h"

#include <algorithm>

namespace rowmatch {
namespace {

constexpr size_t min_slab_bytes = size_t{8} << 10;
constexpr size_t max_small_slab_bytes = size_t{512} << 10;

// A large slab gets huge pages. An arena that fits the default budget of the server has none.
constexpr size_t large_arena_bytes = size_t{6} << 20;
constexpr size_t large_slab_bytes = size_t{32} << 20;

}  // namespace

void Arena::next_slab(size_t words) {
    do {
        if (used_ == slabs_.size()) {
            const size_t usual = filled_ >= large_arena_bytes
                                     ? large_slab_bytes
                                     : std::clamp(filled_, min_slab_bytes, max_small_slab_bytes);
            slabs_.emplace_back().resize(std::max(usual / sizeof(uint64_t), words));
        }
        const Buffer<uint64_t>& slab = slabs_[used_++];
        filled_ += slab.bytes();
        next_ = slab.begin();
        end_ = slab.end();
    } while (words > static_cast<size_t>(end_ - next_));
}

}  // namespace rowmatch

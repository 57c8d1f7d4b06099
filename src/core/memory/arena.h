// Hands out words that never move, and takes them all back at once. They come from slabs that grow
// with the arena.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/memory/buffer.h"

namespace rowmatch {

class Arena {
  public:
    // The words are not initialized.
    uint64_t* allocate(size_t words) {
        if (words > static_cast<size_t>(end_ - next_)) [[unlikely]]
            next_slab(words);
        next_ += words;
        return next_ - words;
    }

    size_t bytes() const { return filled_ - (end_ - next_) * sizeof(uint64_t); }

    // Keeps the slabs for what comes next.
    void clear() {
        next_ = end_ = nullptr;
        used_ = filled_ = 0;
    }

  private:
    void next_slab(size_t words);

    std::vector<Buffer<uint64_t>> slabs_;
    size_t used_ = 0;    // slabs
    size_t filled_ = 0;  // their bytes
    uint64_t* next_ = nullptr;
    uint64_t* end_ = nullptr;
};

}  // namespace rowmatch

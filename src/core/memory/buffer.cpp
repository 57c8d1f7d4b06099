#include "core/memory/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace rowmatch {
namespace {

// Only the pages in use are ever resident, so this costs a buffer at most one huge page.
constexpr size_t min_huge_bytes = size_t{4} << 20;

// Faulting in fresh memory 4 kB at a time costs more than filling it. The range is rounded
// outwards, since realloc can move a mapping without copying only while it is all of one kind.
void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t before = reinterpret_cast<uintptr_t>(data) % sysconf(_SC_PAGESIZE);
    madvise(static_cast<char*>(data) - before, before + bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace

void* reallocate_bytes(void* data, size_t bytes) {
    data = std::realloc(data, bytes);
    if (data == nullptr)
        throw std::bad_alloc();
    if (bytes >= min_huge_bytes)
        prefer_huge_pages(data, bytes);
    return data;
}

}  // namespace rowmatch

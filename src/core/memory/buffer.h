// A growable array of plain data. Unlike std::vector it leaves new elements uninitialized and
// grows with realloc, which moves a large array without copying it or holding it twice.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

namespace rowmatch {

// As realloc, but throws if that fails.
void* reallocate_bytes(void* data, size_t bytes);

template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

  public:
    Buffer() = default;
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Buffer() { std::free(data_); }

    T* data() const { return data_; }
    T* begin() const { return data_; }
    T* end() const { return data_ + size_; }
    T& operator[](size_t i) const { return data_[i]; }
    size_t size() const { return size_; }
    size_t bytes() const { return size_ * sizeof(T); }

    void clear() { size_ = 0; }

    void resize(size_t size) {
        if (size > capacity_) [[unlikely]]
            reallocate(std::max(size, 2 * capacity_));
        size_ = size;
    }

    // Returns the first of `count` new elements.
    T* extend(size_t count) {
        resize(size_ + count);
        return end() - count;
    }

    void append(const T* values, size_t count) { std::copy_n(values, count, extend(count)); }

    void swap(Buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

  private:
    void reallocate(size_t capacity) {
        data_ = static_cast<T*>(reallocate_bytes(data_, capacity * sizeof(T)));
        capacity_ = capacity;
    }

    T* data_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

}  // namespace rowmatch

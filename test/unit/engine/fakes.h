// A host and an input that live in memory.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/host.h"
#include "core/rows/keys.h"
#include "core/rows/source.h"

namespace rowmatch::test {

struct Cancelled {};

inline std::string string_of(Word word, const char* heap) {
    if (!is_inline(word))
        return std::string(heap_string(word, heap));
    std::string text(inline_size(word), '\0');
    copy_inline(word, text.data());
    return text;
}

class MemoryHost final : public Host {
  public:
    void check_interrupts() override {
        if (++checks == cancel_at)
            throw Cancelled{};
    }
    TempFile& create_file() override { return files_.emplace_back(); }

    int64_t checks = 0;
    int64_t cancel_at = -1;

  private:
    struct MemoryFile final : TempFile {
        void write(int64_t offset, const void* data, size_t size) override {
            bytes.resize(std::max(bytes.size(), offset + size));
            std::memcpy(bytes.data() + offset, data, size);
        }
        void read(int64_t offset, void* data, size_t size) override {
            if (offset + size > bytes.size())
                throw std::out_of_range("read past the end of a file");
            std::memcpy(data, bytes.data() + offset, size);
        }

        std::string bytes;
    };

    std::deque<MemoryFile> files_;
};

// Rows as words, in the layout of an InputFormat.
class MemoryReader final : public BatchReader {
  public:
    explicit MemoryReader(const InputFormat& format)
        : key_stride_(format.partition.format().stride()),
          stride_(format.order.format().stride()) {}

    Word add_string(const std::string& text) {
        if (text.size() <= max_inline_bytes)
            return make_inline(text.data(), text.size());
        const Word word = make_heap_word(heap_.size(), 0);
        const auto size = static_cast<uint32_t>(text.size());
        heap_.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
        return word;
    }

    void add_row(std::initializer_list<Word> key, std::initializer_list<Word> values) {
        keys_.insert(keys_.end(), key);
        values_.insert(values_.end(), values);
    }

    Batch read(size_t limit) override {
        const size_t first = rows_read;
        const size_t rows = std::min(limit, values_.size() / stride_ - first);
        rows_read += rows;
        return {rows, keys_.data() + first * key_stride_, values_.data() + first * stride_,
                heap_.data(), !heap_.empty()};
    }

    size_t rows_read = 0;

  private:
    size_t key_stride_;
    size_t stride_;
    std::vector<Word> keys_;
    std::vector<Word> values_;
    std::string heap_;
};

}  // namespace rowmatch::test

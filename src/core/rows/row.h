// How the core holds values and rows.
//
// Every value is one 64-bit word: an integer, the bits of a double, or a byte string. A string of
// up to seven bytes, as most symbols, codes and prices are, lies in the word itself. A longer one
// lies in a heap, and the word holds its offset, so rows can be moved and written out unchanged.
// A string is always in the word if it fits, which makes most comparisons one instruction.
//
//   inline:   | up to 7 bytes | 0000 | length (3 bits) | 1 |
//   in heap:  | offset of a 32-bit length and the bytes | opaque | 0 |
//
// A row is its null bitmap, then a word for each column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/memory/buffer.h"

namespace rowmatch {

using Word = uint64_t;

inline constexpr size_t max_inline_bytes = 7;

// The word of a null. It reads as an empty string, so code that moves rows need not look at nulls.
inline constexpr Word null_word = 1;

// Marks a heap string that only the host can interpret, such as a pointer to a toasted value.
inline constexpr Word opaque_flag = 2;

inline bool is_inline(Word word) {
    return (word & 1) != 0;
}

// The lowest byte of an inline string.
inline Word inline_tag(size_t size) {
    return size << 1 | 1;
}

inline Word make_inline(const char* bytes, size_t size) {
    Word word = inline_tag(size);
    for (size_t i = 0; i < size; i++)
        word |= Word{static_cast<unsigned char>(bytes[i])} << (8 * i + 8);
    return word;
}

inline size_t inline_size(Word word) {
    return word >> 1 & 7;
}

inline void copy_inline(Word word, char* target) {
    for (size_t i = 0; i < inline_size(word); i++)
        target[i] = static_cast<char>(word >> (8 * i + 8));
}

inline Word make_heap_word(uint64_t offset, Word flag) {
    return offset << 2 | (flag & opaque_flag);
}

inline uint64_t heap_offset(Word word) {
    return word >> 2;
}

// A heap string with the length before it.
inline std::string_view heap_entry(Word word, const char* heap) {
    uint32_t size = 0;
    std::memcpy(&size, heap + heap_offset(word), sizeof size);
    return {heap + heap_offset(word), sizeof size + size};
}

inline std::string_view heap_string(Word word, const char* heap) {
    return heap_entry(word, heap).substr(sizeof(uint32_t));
}

// Puts a heap after the rows that refer to it, padded to a word.
inline void append_heap(Buffer<Word>& words, const Buffer<char>& heap) {
    if (heap.size() == 0)
        return;
    Word* target = words.extend((heap.size() + sizeof(Word) - 1) / sizeof(Word));
    words[words.size() - 1] = 0;
    std::memcpy(target, heap.data(), heap.size());
}

// For the few words of a row, which a call of memcpy would take longer over.
inline void copy_words(const Word* source, size_t count, Word* target) {
    if (count % 2 != 0)
        target[count - 1] = source[count - 1];
    for (size_t i = 0; i + 1 < count; i += 2)
        std::memcpy(target + i, source + i, 2 * sizeof(Word));
}

struct RowRef {
    const Word* words = nullptr;
    const char* heap = nullptr;
};

class RowFormat {
  public:
    RowFormat() = default;
    RowFormat(int columns, std::vector<int> string_columns)
        : columns_(columns),
          null_words_((columns + 63) / 64),
          strings_(std::move(string_columns)) {}

    int columns() const { return columns_; }
    int null_words() const { return null_words_; }
    size_t stride() const { return null_words_ + columns_; }
    const std::vector<int>& string_columns() const { return strings_; }

    Word word(RowRef row, int column) const { return row.words[null_words_ + column]; }

    static bool is_null(RowRef row, int column) {
        return (row.words[column >> 6] >> (column & 63) & 1) != 0;
    }

    // Copies a row to `target`, and its long strings to the end of `heap`.
    void copy(RowRef row, Word* target, Buffer<char>& heap) const {
        copy_words(row.words, stride(), target);
        copy_strings(target, row.heap, heap);
    }

    // Moves the long strings of a row whose words are already in place to another heap.
    void copy_strings(Word* words, const char* from, Buffer<char>& to) const {
        for (const int column : strings_) {
            Word& word = words[null_words_ + column];
            if (is_inline(word))
                continue;
            const std::string_view entry = heap_entry(word, from);
            word = make_heap_word(to.size(), word);
            to.append(entry.data(), entry.size());
        }
    }

  private:
    int columns_ = 0;
    int null_words_ = 0;
    std::vector<int> strings_;
};

// A row that outlives the place it came from.
class OwnedRow {
  public:
    void assign(const RowFormat& format, RowRef row) {
        words_.resize(format.stride());
        heap_.clear();
        format.copy(row, words_.data(), heap_);
    }

    RowRef ref() const { return {words_.data(), heap_.data()}; }

  private:
    Buffer<Word> words_;
    Buffer<char> heap_;
};

}  // namespace rowmatch

// The rows of the current partition that matching can still reach, stored by column.
//
// Rows are numbered from 0 in each partition. They are loaded when first asked for and dropped
// when the scan has passed them, so the window is as long as the longest attempt, not as the
// partition. Loading polls the pager.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "core/memory/bitmap.h"
#include "core/memory/pager.h"
#include "core/rows/source.h"

namespace rowmatch {

class Window {
  public:
    Window(const RowFormat& format, RowSource& source, Pager& pager, ScanStats& stats);

    bool next_partition();
    RowRef partition_key() const { return source_.key(); }
    const Share& share() const { return share_; }

    // Changes with each call of next_partition.
    int64_t partition_number() const { return partition_number_; }

    // Whether the partition has this row, loading as far as it.
    bool has(int64_t row) { return row < size_ || load_through(row); }

    int64_t size() const { return size_; }       // rows loaded
    bool complete() const { return complete_; }  // and the partition is known to have no more

    void discard_before(int64_t row);

    Word word(int column, int64_t row) { return columns_[column]->words[row]; }
    bool is_null(int column, int64_t row) { return columns_[column]->nulls.contains(row); }

    // For the kernels: up to 64 rows at a time.
    PagedArray<Word>& words(int column) { return columns_[column]->words; }
    uint64_t null_bits(int column, int64_t row) { return columns_[column]->nulls.bits_from(row); }

    size_t string_size(Word word);
    void copy_string(Word word, char* target);

  private:
    struct Column {
        explicit Column(Pager& pager) : words(pager), nulls(pager) {}

        PagedArray<Word> words;
        Bitmap nulls;
        bool is_string = false;
    };

    // The heap before `offset` belongs to rows before `row`.
    struct HeapMark {
        int64_t row;
        uint64_t offset;
    };

    bool load_through(int64_t row);
    void append(std::span<const RowRef> rows);
    void append_column(int index, std::span<const RowRef> rows);
    Word store_string(Word word, const char* heap);

    const RowFormat& format_;
    RowSource& source_;
    Pager& pager_;
    ScanStats& stats_;
    std::vector<std::unique_ptr<Column>> columns_;
    PagedArray<char> heap_;
    uint64_t heap_size_ = 0;
    std::deque<HeapMark> heap_marks_;
    int64_t partition_number_ = 0;
    Share share_;
    int64_t size_ = 0;
    bool complete_ = true;
    std::array<RowRef, max_batch_rows> incoming_;
};

}  // namespace rowmatch

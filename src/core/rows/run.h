// Runs: rows on disk in order of partition hash, partition key and row.
//
// A run is a series of blocks, each holding consecutive rows of one partition:
//
//   | BlockHeader | the partition key | the rows | their long strings, padded to a word |
//
// The top bits of the hash split every run into the same buckets, which is how parallel processes
// share out the partitions. For sharing out one, a run also marks some places in its large
// partitions.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/host.h"
#include "core/memory/buffer.h"
#include "core/rows/keys.h"
#include "core/rows/source.h"

namespace rowmatch {

inline constexpr int bucket_bits = 6;
inline constexpr int bucket_count = 1 << bucket_bits;

// Bucket i lies between offsets i and i + 1.
using RunOffsets = std::array<int64_t, bucket_count + 1>;

inline int bucket_of(uint64_t hash) {
    return static_cast<int>(hash >> (64 - bucket_bits));
}

// A place in the order of a run: in the partition with a hash, at a KeySet::prefix of the rows.
struct Place {
    uint64_t hash;
    uint64_t prefix;

    auto operator<=>(const Place&) const = default;
};

// The first row of a block. If partitions share a hash, only the run's first of them has marks.
struct Mark {
    Place place;
    int64_t offset;
    int64_t bytes;  // since the partition's last mark, or its start
};

struct Run {
    int64_t bytes() const { return offsets.back() - offsets.front(); }

    // The offset of the last mark before a place, or else 0.
    int64_t mark_before(Place place) const;

    TempFile* file = nullptr;
    RunOffsets offsets{};
    std::vector<Mark> marks{};
};

struct BlockHeader {
    uint64_t hash;
    uint32_t words;  // in the whole block
    uint16_t rows;
    uint16_t continues;  // the partition of the block before
};

// Appends runs to one file.
class RunWriter {
  public:
    RunWriter(const InputFormat& format, Host& host, TempFile& file)
        : format_(format), host_(host), file_(file) {}

    // The run gets marks if it is told about how large it will be.
    Run write(HashOrderedSource& source, std::optional<size_t> bytes);

    int64_t size() const { return written_ + static_cast<int64_t>(pending_.bytes()); }

  private:
    void write_partition(HashOrderedSource& source, int64_t mark_bytes, std::vector<Mark>& marks);
    size_t add_rows(std::span<const RowRef> rows);
    size_t open_bytes() const { return (pending_.size() - block_) * sizeof(Word) + heap_.size(); }
    void begin_block(RowRef key);
    void end_block(BlockHeader header);
    void flush_until(int64_t offset);

    const InputFormat& format_;
    Host& host_;
    TempFile& file_;
    int64_t written_ = 0;
    Buffer<Word> pending_;
    size_t block_ = 0;  // where the open block begins in pending_
    Buffer<char> heap_;
    std::array<RowRef, 128> rows_;
};

// Reads the blocks of a range of buckets.
class RunReader {
  public:
    RunReader(const InputFormat& format, size_t buffer_bytes);

    // Stands before the first block.
    void open(const Run& run, int first_bucket, int end_bucket);

    // Makes the block at `offset` the next one, unless that would be going back.
    void skip_to(int64_t offset);

    // False at the end. Invalidates the rows of earlier blocks unless next_is_buffered().
    bool next_block();
    bool next_is_buffered() const { return holds_block(next_); }

    const BlockHeader& header() const { return header_; }
    RowRef key() const { return {rows_ - key_stride_, heap_}; }
    RowRef row(size_t i) const { return {rows_ + i * stride_, heap_}; }

  private:
    bool holds_block(size_t at) const;
    void refill(size_t words);

    size_t key_stride_;
    size_t stride_;
    size_t buffer_words_;
    size_t read_words_ = 0;  // how many the next read is for
    TempFile* file_ = nullptr;
    int64_t offset_ = 0;  // of the first word not read from the file
    int64_t end_ = 0;
    Buffer<Word> buffer_;
    size_t next_ = 0;  // where the next block begins in buffer_
    BlockHeader header_{};
    const Word* rows_ = nullptr;
    const char* heap_ = nullptr;
};

}  // namespace rowmatch

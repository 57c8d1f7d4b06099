// The two shapes in which rows travel: unordered batches from the host, and ordered partitions.
#pragma once

#include <cstddef>
#include <span>

#include "core/rows/row.h"

namespace rowmatch {

inline constexpr size_t max_batch_rows = 512;

// Rows in an InputFormat, back to back.
struct Batch {
    size_t rows = 0;
    const Word* keys = nullptr;
    const Word* values = nullptr;
    const char* heap = nullptr;
    bool has_long_strings = false;
};

class BatchReader {
  public:
    // Up to `limit` rows, good until the next call. None means the end.
    virtual Batch read(size_t limit) = 0;

  protected:
    ~BatchReader() = default;
};

// The part of a partition that falls to one process, when several match it. A source gives the rows
// from the start of its share to the end of the partition.
struct Share {
    bool is_first = true;
    int64_t rows = INT64_MAX;  // until a row of the next share has been read
};

class RowSource {
  public:
    RowSource() = default;
    RowSource(const RowSource&) = delete;
    RowSource& operator=(const RowSource&) = delete;
    virtual ~RowSource() = default;

    // Skips what is left of the current partition. No partition is empty.
    virtual bool next_partition() = 0;

    // Good until the next partition.
    virtual RowRef key() const = 0;

    // Fills the start of `rows` with the partition's next rows, good until the next call. Returns
    // how many; none means the end of the partition.
    virtual size_t read(std::span<RowRef> rows) = 0;

    // True if it is known, without reading on, that the partition has no more rows.
    virtual bool is_at_end() const { return false; }

    virtual Share share() const { return {}; }
};

// A source whose partitions come in order of their hashes, then their keys.
class HashOrderedSource : public RowSource {
  public:
    virtual uint64_t hash() const = 0;
};

}  // namespace rowmatch

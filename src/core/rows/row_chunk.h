// Row chunks let the host keep a scan's ordered input, and give it to later scans. Each holds
// consecutive rows of one partition, without the partition's key:
//
//   | the number of rows | the host's tag for their format | the rows | their long strings |
#pragma once

#include <array>
#include <string_view>

#include "core/memory/buffer.h"
#include "core/rows/source.h"

namespace rowmatch {

// Cuts a source into chunks.
class RowChunkWriter {
  public:
    RowChunkWriter(const RowFormat& format, Word tag, RowSource& source)
        : format_(format), tag_(tag), source_(source) {}

    // Makes the next chunk. False at the end.
    bool next();

    std::string_view chunk() const {
        return {reinterpret_cast<const char*>(words_.data()), words_.bytes()};
    }
    RowRef last_row() const { return last_row_; }

  private:
    bool has_row();

    const RowFormat& format_;
    Word tag_;
    RowSource& source_;
    bool in_partition_ = false;
    std::array<RowRef, max_batch_rows> incoming_;
    size_t incoming_count_ = 0;
    size_t next_ = 0;  // in incoming_
    Buffer<Word> words_;
    Buffer<char> heap_;
    RowRef last_row_;
};

class RowChunkReader {
  public:
    // Skips what is left of the current partition. No partition is empty.
    virtual bool next_partition() = 0;

    // Good until the next call, and not necessarily aligned. Empty at the end of the partition.
    virtual std::string_view next_chunk() = 0;

  protected:
    ~RowChunkReader() = default;
};

// Throws if a chunk has another tag.
class RowChunkSource final : public RowSource {
  public:
    RowChunkSource(const RowFormat& format, Word tag, RowChunkReader& reader)
        : format_(format), tag_(tag), reader_(reader) {}

    bool next_partition() override;
    RowRef key() const override;  // throws
    size_t read(std::span<RowRef> rows) override;

  private:
    void unpack(std::string_view chunk);

    const RowFormat& format_;
    Word tag_;
    RowChunkReader& reader_;
    Buffer<Word> words_;
    size_t rows_ = 0;
    size_t next_ = 0;
};

}  // namespace rowmatch

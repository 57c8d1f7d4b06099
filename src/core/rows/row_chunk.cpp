#include "core/rows/row_chunk.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "core/error.h"

namespace rowmatch {
namespace {

enum Header : uint8_t { header_rows, header_tag, header_words };

// A chunk ends at the first row past either of these.
constexpr size_t chunk_bytes = size_t{15} * 1024;
constexpr size_t chunk_rows = 4096;

}  // namespace

bool RowChunkWriter::has_row() {
    if (next_ == incoming_count_ && in_partition_) {
        incoming_count_ = source_.read(incoming_);
        next_ = 0;
        in_partition_ = incoming_count_ > 0;
    }
    return in_partition_;
}

bool RowChunkWriter::next() {
    while (!has_row()) {
        in_partition_ = source_.next_partition();
        if (!in_partition_)
            return false;
    }

    const size_t stride = format_.stride();
    words_.resize(header_words);
    heap_.clear();
    size_t rows = 0;
    for (; rows < chunk_rows && words_.bytes() + heap_.bytes() < chunk_bytes && has_row(); rows++)
        format_.copy(incoming_[next_++], words_.extend(stride), heap_);
    words_[header_rows] = rows;
    words_[header_tag] = tag_;

    const size_t rows_end = words_.size();
    append_heap(words_, heap_);
    last_row_ = {words_.data() + rows_end - stride, heap_.data()};
    return true;
}

bool RowChunkSource::next_partition() {
    rows_ = next_ = 0;
    return reader_.next_partition();
}

RowRef RowChunkSource::key() const {
    throw std::logic_error("a chunk has no partition key");
}

void RowChunkSource::unpack(std::string_view chunk) {
    words_.resize((chunk.size() + sizeof(Word) - 1) / sizeof(Word));
    std::memcpy(words_.data(), chunk.data(), chunk.size());
    if (words_[header_tag] != tag_) {
        Error error(sqlstate::serialization_failure,
                    "row pattern query no longer reads the columns that were read ahead");
        error.detail = "A function that it calls may have been redefined.";
        throw std::move(error);
    }
    rows_ = words_[header_rows];
    next_ = 0;
}

size_t RowChunkSource::read(std::span<RowRef> rows) {
    if (next_ == rows_) {
        const std::string_view chunk = reader_.next_chunk();
        if (chunk.empty())
            return 0;
        unpack(chunk);
    }
    const size_t stride = format_.stride();
    const Word* first = words_.data() + header_words;
    const auto* heap = reinterpret_cast<const char*>(first + rows_ * stride);
    const size_t count = std::min(rows.size(), rows_ - next_);
    for (size_t i = 0; i < count; i++)
        rows[i] = {first + next_++ * stride, heap};
    return count;
}

}  // namespace rowmatch

#include "core/rows/run.h"

#include <algorithm>
#include <cstring>

namespace rowmatch {
namespace {

constexpr size_t header_words = sizeof(BlockHeader) / sizeof(Word);

// A reader holds a whole block, so blocks end at the first row past either of these.
constexpr size_t block_bytes = 4096;
constexpr uint16_t block_rows = 4096;

// Writes end at multiples of this, so that the kernel can cache the file in large pieces.
constexpr int64_t write_bytes = int64_t{256} * 1024;
constexpr size_t marks_in_run = 64;

// Reads start small and double, since a reader may want only a few rows where it is put.
constexpr size_t first_read_words = 1024;

BlockHeader header_at(const Word* words) {
    BlockHeader header{};
    std::memcpy(&header, words, sizeof header);
    return header;
}

}  // namespace

int64_t Run::mark_before(Place place) const {
    const auto later = std::ranges::lower_bound(marks, place, {}, &Mark::place);
    return later == marks.begin() ? 0 : later[-1].offset;
}

Run RunWriter::write(HashOrderedSource& source, std::optional<size_t> bytes) {
    Run run{&file_};
    const int64_t mark_bytes =
        bytes ? static_cast<int64_t>(std::max(*bytes / marks_in_run, block_bytes)) : INT64_MAX;
    int bucket = 0;
    for (std::optional<uint64_t> last_hash; source.next_partition(); last_hash = source.hash()) {
        for (; bucket <= bucket_of(source.hash()); bucket++)
            run.offsets[bucket] = size();
        write_partition(source, source.hash() != last_hash ? mark_bytes : INT64_MAX, run.marks);
    }
    for (; bucket <= bucket_count; bucket++)
        run.offsets[bucket] = size();
    flush_until(size());
    return run;
}

void RunWriter::write_partition(HashOrderedSource& source, int64_t mark_bytes,
                                std::vector<Mark>& marks) {
    BlockHeader header{source.hash(), 0, 0, 0};
    int64_t marked = size();
    begin_block(source.key());
    while (const size_t count = source.read(rows_)) {
        for (size_t done = 0; done < count;) {
            if (header.rows > 0 && (open_bytes() >= block_bytes || header.rows >= block_rows)) {
                end_block(header);
                header.rows = 0;
                header.continues = 1;
                if (size() - marked >= mark_bytes) {
                    const Place place{header.hash, format_.order.prefix(rows_[done])};
                    marks.push_back({place, size(), size() - marked});
                    marked = size();
                }
                begin_block(source.key());
            }
            const size_t added = add_rows(std::span(rows_).subspan(done, count - done));
            header.rows += added;
            done += added;
        }
    }
    end_block(header);
}

// Adds rows to the open block until it is full, and at least one. Returns how many.
size_t RunWriter::add_rows(std::span<const RowRef> rows) {
    const RowFormat& format = format_.order.format();
    const size_t stride = format.stride();
    const size_t room = block_bytes - std::min(open_bytes(), block_bytes);
    const size_t limit = std::min(rows.size(), room / (sizeof(Word) * stride + 1) + 1);
    Word* target = pending_.extend(limit * stride);
    const size_t heap_limit = heap_.size() + room;
    size_t count = 0;
    for (; count < limit && heap_.size() <= heap_limit; count++)
        format.copy(rows[count], target + count * stride, heap_);
    pending_.resize(pending_.size() - (limit - count) * stride);
    return count;
}

void RunWriter::begin_block(RowRef key) {
    const RowFormat& format = format_.partition.format();
    block_ = pending_.size();
    heap_.clear();
    format.copy(key, pending_.extend(header_words + format.stride()) + header_words, heap_);
}

void RunWriter::end_block(BlockHeader header) {
    append_heap(pending_, heap_);
    header.words = pending_.size() - block_;
    std::memcpy(&pending_[block_], &header, sizeof header);
    if (const int64_t boundary = size() / write_bytes * write_bytes; boundary > written_)
        flush_until(boundary);
}

void RunWriter::flush_until(int64_t offset) {
    host_.check_interrupts();
    const size_t words = (offset - written_) / sizeof(Word);
    if (words == 0)
        return;
    file_.write(written_, pending_.data(), words * sizeof(Word));
    written_ = offset;
    std::copy(pending_.data() + words, pending_.data() + pending_.size(), pending_.data());
    pending_.resize(pending_.size() - words);
}

RunReader::RunReader(const InputFormat& format, size_t buffer_bytes)
    : key_stride_(format.partition.format().stride()),
      stride_(format.order.format().stride()),
      buffer_words_(buffer_bytes / sizeof(Word)) {}

void RunReader::open(const Run& run, int first_bucket, int end_bucket) {
    file_ = run.file;
    offset_ = run.offsets[first_bucket];
    end_ = run.offsets[end_bucket];
    buffer_.clear();
    next_ = 0;
    read_words_ = buffer_words_;
}

void RunReader::skip_to(int64_t offset) {
    const auto buffered = static_cast<int64_t>((buffer_.size() - next_) * sizeof(Word));
    if (offset <= offset_ - buffered)
        return;
    offset_ = offset;
    buffer_.clear();
    next_ = 0;
    read_words_ = std::min(first_read_words, buffer_words_);
}

bool RunReader::holds_block(size_t at) const {
    return at + header_words <= buffer_.size() &&
           at + header_at(&buffer_[at]).words <= buffer_.size();
}

// Drops the blocks already read, and fills the buffer to `words` if the range has that many.
void RunReader::refill(size_t words) {
    const size_t kept = buffer_.size() - next_;
    if (next_ > 0)
        std::copy_n(buffer_.data() + next_, kept, buffer_.data());
    next_ = 0;
    const size_t wanted = std::min<size_t>(words - kept, (end_ - offset_) / sizeof(Word));
    buffer_.resize(kept + wanted);
    file_->read(offset_, &buffer_[kept], wanted * sizeof(Word));
    offset_ += static_cast<int64_t>(wanted * sizeof(Word));
}

bool RunReader::next_block() {
    while (!holds_block(next_)) {
        if (offset_ == end_)
            return false;
        const bool has_header = next_ + header_words <= buffer_.size();
        refill(std::max<size_t>(read_words_, has_header ? header_at(&buffer_[next_]).words : 0));
        read_words_ = std::min(2 * read_words_, buffer_words_);
    }
    header_ = header_at(&buffer_[next_]);
    rows_ = &buffer_[next_] + header_words + key_stride_;
    heap_ = reinterpret_cast<const char*>(rows_ + header_.rows * stride_);
    next_ += header_.words;
    return true;
}

}  // namespace rowmatch

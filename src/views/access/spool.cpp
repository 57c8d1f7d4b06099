#include "views/access/spool.h"

#include <algorithm>

namespace rowmatch::views {

Spool::Spool() {
    initStringInfo(&tail_);
    initStringInfo(&window_);
}

void Spool::close() {
    if (file_ >= 0)
        FileClose(std::exchange(file_, -1));
}

void Spool::clear() {
    file_bytes_ = 0;
    resetStringInfo(&tail_);
    resetStringInfo(&window_);
}

void Spool::append(std::string_view bytes) {
    const Size limit = std::min<Size>(work_mem * Size{1024}, MaxAllocSize / 2);
    if (tail_.len > 0 && tail_.len + bytes.size() >= limit)
        spill();
    appendBinaryStringInfoNT(&tail_, bytes.data(), static_cast<int>(bytes.size()));
}

void Spool::spill() {
    if (file_ < 0)
        file_ = OpenTemporaryFile(true);
    write_file(file_, file_bytes_, tail_.data, tail_.len);
    file_bytes_ += tail_.len;
    resetStringInfo(&tail_);
}

std::string_view Spool::read(int64 offset, int64 size) {
    if (offset >= file_bytes_)
        return {tail_.data + (offset - file_bytes_), static_cast<size_t>(size)};
    if (offset < window_offset_ || offset + size > window_offset_ + window_.len)
        fill_window(offset, std::max(size, std::min<int64>(BLCKSZ, file_bytes_ - offset)));
    return {window_.data + (offset - window_offset_), static_cast<size_t>(size)};
}

void Spool::fill_window(int64 offset, int64 size) {
    resetStringInfo(&window_);
    enlargeStringInfo(&window_, static_cast<int>(size));
    read_file(file_, offset, window_.data, size);
    window_offset_ = offset;
    window_.len = static_cast<int>(size);
}

}  // namespace rowmatch::views

#include "views/access/spool.h"

#include <algorithm>

extern "C" {
#include "commands/tablespace.h"
}

namespace rowmatch::views {
namespace {

// A stowed string is a byte that says whether it is long, and then a Place or else the string.
struct Place {
    int64 offset;
    int64 size;
};

}  // namespace

Spool::Spool(Lifetime lifetime)
    : lifetime_(lifetime), tail_(ContextOwned<Buffer<char>>::create(CurrentMemoryContext, [] {
          return new Buffer<char>;
      })) {
    initStringInfo(&window_);
    initStringInfo(&stowed_);
}

void Spool::close() {
    tail_->destroy();
    if (file_ >= 0)
        FileClose(std::exchange(file_, -1));
}

void Spool::clear() {
    file_bytes_ = 0;
    tail().clear();
    resetStringInfo(&window_);
}

void Spool::append(std::string_view bytes) {
    if (tail().size() + bytes.size() > work_mem * Size{1024})
        spill();
    call_engine([&] { tail().append(bytes.data(), bytes.size()); });
}

void Spool::spill() {
    if (file_ < 0) {
        PrepareTempTablespaces();
        file_ = OpenTemporaryFile(lifetime_ == Lifetime::memory_context);
    }
    write_file(file_, file_bytes_, tail().data(), tail().size());
    file_bytes_ = end();
    tail().clear();
}

std::string_view Spool::read(int64 offset, int64 size) {
    if (offset >= file_bytes_)
        return {tail().data() + (offset - file_bytes_), static_cast<size_t>(size)};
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

Value Spool::stow(std::string_view bytes) {
    const Place place{end(), static_cast<int64>(bytes.size())};
    const bool is_long = place.size >= BLCKSZ;
    if (is_long) {
        append(bytes);
        bytes = {reinterpret_cast<const char*>(&place), sizeof place};
    }
    resetStringInfo(&stowed_);
    appendStringInfoSpaces(&stowed_, VARHDRSZ);
    appendStringInfoChar(&stowed_, static_cast<char>(is_long));
    appendBinaryStringInfoNT(&stowed_, bytes.data(), static_cast<int>(bytes.size()));
    SET_VARSIZE(stowed_.data, stowed_.len);
    return value_of(PointerGetDatum(stowed_.data));
}

std::string_view Spool::unstow(Value stowed) {
    const auto* packed = reinterpret_cast<const varlena*>(DatumGetPointer(stowed.datum));
    const std::string_view bytes{VARDATA_ANY(packed), VARSIZE_ANY_EXHDR(packed)};
    if (bytes[0] == 0)
        return bytes.substr(1);
    Place place{};
    memcpy(&place, &bytes[1], sizeof place);
    return read(place.offset, place.size);
}

}  // namespace rowmatch::views

// Strings of bytes that are written one after another, and read in any order. They spill past
// work_mem.
//
// A BufFile, and so a tuplestore, will not do for a file that outlasts the transaction: closing one
// writes out its buffer, which fails again if the disk is full, and the file would then stay.
#pragma once

#include <string_view>

#include "core/memory/buffer.h"
#include "pg/boundary.h"
#include "pg/file_io.h"
#include "views/access/values.h"

namespace rowmatch::views {

class Spool {
  public:
    // One that outlasts transactions must be closed after an error too. Any other is written in
    // the subtransaction that closes it.
    enum class Lifetime : uint8_t { subtransaction, memory_context };

    explicit Spool(Lifetime lifetime);
    void close();
    void clear();

    // The offset that the next string will have.
    int64 end() const { return file_bytes_ + static_cast<int64>(tail().size()); }
    void append(std::string_view bytes);

    // From within one string. Not aligned, and valid until the next call.
    std::string_view read(int64 offset, int64 size);

    // A bytea that carries a string through a sort, valid until the next call. If the string is
    // long enough to be worth a seek it is appended, and the bytea has only its place.
    Value stow(std::string_view bytes);

    // Valid as long as both the bytea and a read().
    std::string_view unstow(Value stowed);

  private:
    Buffer<char>& tail() const { return *tail_->get(); }
    void spill();
    void fill_window(int64 offset, int64 size);

    Lifetime lifetime_;
    File file_ = -1;
    int64 file_bytes_ = 0;
    ContextOwned<Buffer<char>>* tail_;  // what follows the file
    StringInfoData window_;             // a part of the file
    int64 window_offset_ = 0;
    StringInfoData stowed_;
};

}  // namespace rowmatch::views

// Strings of bytes that are written one after another, and read in any order. They spill past
// work_mem, and outlast the transaction.
//
// A BufFile, and so a tuplestore, will not do: closing one writes out its buffer, which fails again
// if the disk is full, and the file would then stay until the session ends.
#pragma once

#include <string_view>

#include "pg/file_io.h"
#include "views/access/server.h"

namespace rowmatch::views {

class Spool {
  public:
    // CurrentMemoryContext must outlast the transactions.
    Spool();

    // Also after an error. It never raises.
    void close();
    void clear();

    // The offset that the next string will have.
    int64 end() const { return file_bytes_ + tail_.len; }
    void append(std::string_view bytes);

    // From within one string. Not aligned, and valid until the next call.
    std::string_view read(int64 offset, int64 size);

  private:
    void spill();
    void fill_window(int64 offset, int64 size);

    File file_ = -1;
    int64 file_bytes_ = 0;
    StringInfoData tail_;    // what follows the file
    StringInfoData window_;  // a part of the file
    int64 window_offset_ = 0;
};

}  // namespace rowmatch::views

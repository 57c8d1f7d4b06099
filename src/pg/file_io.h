// Reads and writes of a temporary file that move all of their bytes, or raise. Server code.
#pragma once

#include "pg/server.h"

extern "C" {
#include "storage/fd.h"
}

namespace rowmatch {

void write_file(File file, int64 offset, const void* data, size_t size);
void read_file(File file, int64 offset, void* data, size_t size);

}  // namespace rowmatch

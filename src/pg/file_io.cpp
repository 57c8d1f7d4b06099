#include "pg/file_io.h"

#include <algorithm>

extern "C" {
#include "pgstat.h"
}

namespace rowmatch {
namespace {

constexpr size_t max_transfer = size_t{16} << 20;

}  // namespace

void write_file(File file, int64 offset, const void* data, size_t size) {
    for (size_t done = 0; done < size;) {
        const auto written =
            FileWrite(file, static_cast<const void*>(static_cast<const char*>(data) + done),
                      std::min(size - done, max_transfer), offset + static_cast<off_t>(done),
                      WAIT_EVENT_BUFFILE_WRITE);
        if (written <= 0) {
            ereport(ERROR, errcode_for_file_access(),
                    errmsg("could not write to file \"%s\": %m", FilePathName(file)));
        }
        done += written;
    }
}

void read_file(File file, int64 offset, void* data, size_t size) {
    for (size_t done = 0; done < size;) {
        const auto got = FileRead(file, static_cast<void*>(static_cast<char*>(data) + done),
                                  std::min(size - done, max_transfer),
                                  offset + static_cast<off_t>(done), WAIT_EVENT_BUFFILE_READ);
        if (got < 0) {
            ereport(ERROR, errcode_for_file_access(),
                    errmsg("could not read file \"%s\": %m", FilePathName(file)));
        }
        if (got == 0) {
            ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
                    errmsg("could not read file \"%s\": read only %zu of %zu bytes",
                           FilePathName(file), done, size));
        }
        done += got;
    }
}

}  // namespace rowmatch

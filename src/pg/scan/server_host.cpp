#include "pg/scan/server_host.h"

#include <fcntl.h>

#include "pg/boundary.h"
#include "pg/file_io.h"

extern "C" {
#include "commands/tablespace.h"
}

namespace rowmatch {

void ServerHost::check_interrupts() {
    if (INTERRUPTS_PENDING_CONDITION())
        call_server([] { CHECK_FOR_INTERRUPTS(); });
}

// A file belongs to the scan's resource owner, even if it is first needed in a subtransaction.
template <class Open>
TempFile& ServerHost::add_file(Open open) {
    ServerFile& added = files_.emplace_back();
    added.file = call_server([&] {
        ResourceOwner caller = std::exchange(CurrentResourceOwner, owner_);
        const File file = open();
        CurrentResourceOwner = caller;
        return file;
    });
    return added;
}

TempFile& ServerHost::create_file() {
    return add_file([] {
        PrepareTempTablespaces();
        return OpenTemporaryFile(false);
    });
}

TempFile& ServerHost::create_shared_file(FileSet* set, const char* name) {
    return add_file([&] { return FileSetCreate(set, name); });
}

TempFile& ServerHost::open_shared_file(FileSet* set, const char* name) {
    return add_file([&] {
        const File file = FileSetOpen(set, name, O_RDONLY);
        if (file < 0) {
            ereport(ERROR, errcode_for_file_access(),
                    errmsg("could not open temporary file \"%s\": %m", name));
        }
        return file;
    });
}

void ServerHost::close_files() {
    for (; !files_.empty(); files_.pop_back()) {
        if (files_.back().file >= 0)
            FileClose(files_.back().file);
    }
}

void ServerHost::ServerFile::write(int64_t offset, const void* data, size_t size) {
    call_server([&] { write_file(file, offset, data, size); });
}

void ServerHost::ServerFile::read(int64_t offset, void* data, size_t size) {
    call_server([&] { read_file(file, offset, data, size); });
}

}  // namespace rowmatch

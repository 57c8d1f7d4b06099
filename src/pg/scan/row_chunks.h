// Moves row chunks (core/rows/row_chunk.h) between a scan and the server code that keeps them.
// Engine code.
#pragma once

#include "core/rows/row_chunk.h"
#include "pg/eval/binding.h"
#include "pg/scan/observer.h"

namespace rowmatch {

// Tells apart the bindings whose rows could not be read as each other's. Compiling the clause
// changes it.
Word format_tag(const Binding& binding);

// The receiver is called in `scratch`, which is reset after each chunk.
void write_chunks(RowSource& source, const RowFormat& format, const Binding& binding,
                  MemoryContext scratch, RowChunkReceiver& receiver);

class FeedReader final : public RowChunkReader {
  public:
    explicit FeedReader(RowChunkFeed& feed) : feed_(feed) {}

    bool next_partition() override;
    std::string_view next_chunk() override;

  private:
    RowChunkFeed& feed_;
};

}  // namespace rowmatch

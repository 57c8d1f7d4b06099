// Moves parcels (core/rows/parcel.h) between a scan and the server code that keeps them. Engine
// code.
#pragma once

#include "core/rows/parcel.h"
#include "pg/eval/binding.h"
#include "pg/scan/observer.h"

namespace rowmatch {

// Tells apart the bindings whose rows could not be read as each other's. Compiling the clause
// changes it.
Word format_tag(const Binding& binding);

// The receiver is called in `scratch`, which is reset after each parcel.
void pack_source(RowSource& source, const RowFormat& format, const Binding& binding,
                 MemoryContext scratch, ParcelReceiver& receiver);

class FeedReader final : public ParcelReader {
  public:
    explicit FeedReader(ParcelFeed& feed) : feed_(feed) {}

    bool next_partition() override;
    std::string_view next_parcel() override;

  private:
    ParcelFeed& feed_;
};

}  // namespace rowmatch

// What a full scan has found, until it is written.
#pragma once

#include "views/output/failures.h"
#include "views/updates/segments.h"

namespace rowmatch::views {

struct ScanResult {
    enum class Kind : uint8_t {
        segment,  // with a row for each of its keys
        failure,  // of the segment's partition
        pause,    // the scan stopped at the segment's point
    };

    Kind kind = Kind::segment;
    Segment segment;
    const char* sqlstate = "";
    const char* message = "";
};

// It is written, and then read once.
class ResultBuffer {
  public:
    ResultBuffer(const ViewQuery& view_query, TupleDesc row_descriptor);
    void close();

    void add(ScanResult result);

    struct Mark {
        int64 rows;
        int64 results;
    };
    Mark mark() const { return {rows.mark(), results_.mark()}; }
    void roll_back_to(const Mark& mark);

    // A copy, or null at the end.
    ScanResult* next();

    RowBuffer rows;  // of the view, in the order of their segments

  private:
    const ViewQuery& view_query_;
    RowBuffer results_;
};

}  // namespace rowmatch::views

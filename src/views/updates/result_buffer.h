// What a pass over the source has found, until it is written. Spills past work_mem.
#pragma once

#include "views/output/failures.h"
#include "views/updates/segments.h"

namespace rowmatch::views {

struct Piece {
    enum class Kind : uint8_t {
        segment,  // with a row for each of its keys
        failure,  // of the segment's partition
        pause,    // the pass stopped at the segment's point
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
    void clear();

    void add_row(TupleTableSlot* row) { tuplestore_puttupleslot(rows_, row); }
    void add_piece(Piece piece, const ViewQuery& view_query);
    void take_all(ResultBuffer& other);

    // A copy, or null at the end.
    Piece* next_piece(const ViewQuery& view_query);
    TupleTableSlot* next_row();
    Tuplestorestate* rows() { return rows_; }

  private:
    Tuplestorestate* rows_;
    Tuplestorestate* pieces_;
    TupleTableSlot* row_;
    TupleTableSlot* piece_in_;
    TupleTableSlot* piece_out_;
};

}  // namespace rowmatch::views

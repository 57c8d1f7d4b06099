#include "views/updates/result_buffer.h"

namespace rowmatch::views {
namespace {

constexpr int piece_columns = 3;  // after a segment's

TupleDesc piece_descriptor(const ViewQuery& view_query) {
    List* columns = add_column(Segment::columns(view_query), "kind", INT4OID);
    columns = add_column(columns, "sqlstate", TEXTOID);
    return descriptor_of(add_column(columns, "message", TEXTOID));
}

}  // namespace

ResultBuffer::ResultBuffer(const ViewQuery& view_query, TupleDesc row_descriptor)
    : rows_(tuplestore_begin_heap(false, false, work_mem)),
      pieces_(tuplestore_begin_heap(false, false, work_mem)),
      row_(MakeSingleTupleTableSlot(CreateTupleDescCopy(row_descriptor), &TTSOpsMinimalTuple)),
      piece_in_(MakeSingleTupleTableSlot(piece_descriptor(view_query), &TTSOpsVirtual)),
      piece_out_(MakeSingleTupleTableSlot(piece_in_->tts_tupleDescriptor, &TTSOpsMinimalTuple)) {}

void ResultBuffer::close() {
    tuplestore_end(rows_);
    tuplestore_end(pieces_);
}

void ResultBuffer::clear() {
    ExecClearTuple(row_);
    ExecClearTuple(piece_out_);
    tuplestore_clear(rows_);
    tuplestore_clear(pieces_);
}

void ResultBuffer::add_piece(Piece piece, const ViewQuery& view_query) {
    if (piece.kind != Piece::Kind::segment)
        piece.segment.set_keys(nullptr, 0);
    piece.segment.write(blank(piece_in_), view_query, 0);
    int column = piece_in_->tts_tupleDescriptor->natts - piece_columns;
    for (Datum datum : {Int32GetDatum(static_cast<int32>(piece.kind)),
                        CStringGetTextDatum(piece.sqlstate), CStringGetTextDatum(piece.message)})
        set_column(piece_in_, column++, value_of(datum));
    tuplestore_puttupleslot(pieces_, piece_in_);
}

void ResultBuffer::take_all(ResultBuffer& other) {
    for_each_stored(other.rows_, row_->tts_tupleDescriptor,
                    [&](TupleTableSlot* row) { add_row(row); });
    for_each_stored(other.pieces_, piece_in_->tts_tupleDescriptor,
                    [&](TupleTableSlot* piece) { tuplestore_puttupleslot(pieces_, piece); });
    other.clear();
}

Piece* ResultBuffer::next_piece(const ViewQuery& view_query) {
    if (!fetch_stored(pieces_, piece_out_))
        return nullptr;
    const int first = piece_out_->tts_tupleDescriptor->natts - piece_columns;
    const auto field = [&](int i) { return column_of(piece_out_, first + i).datum; };
    return make<Piece>(Piece{static_cast<Piece::Kind>(DatumGetInt32(field(0))),
                             Segment::read(piece_out_, view_query), TextDatumGetCString(field(1)),
                             TextDatumGetCString(field(2))});
}

TupleTableSlot* ResultBuffer::next_row() {
    return fetch_stored(rows_, row_) ? row_ : nullptr;
}

}  // namespace rowmatch::views

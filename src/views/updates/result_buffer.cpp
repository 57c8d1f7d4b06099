#include "views/updates/result_buffer.h"

namespace rowmatch::views {
namespace {

// After a segment's columns.
enum Column { source_rows_column, kind_column, sqlstate_column, message_column, extra_columns };

TupleDesc result_descriptor(const ViewQuery& view_query) {
    List* columns = add_column(segments_table(view_query).columns, "source_rows", INT8OID);
    columns = add_column(add_column(columns, "kind", INT8OID), "sqlstate", TEXTOID);
    return descriptor_of(add_column(columns, "message", TEXTOID));
}

}  // namespace

ResultBuffer::ResultBuffer(const ViewQuery& view_query, TupleDesc row_descriptor)
    : rows(row_descriptor), view_query_(view_query), results_(result_descriptor(view_query)) {}

void ResultBuffer::close() {
    rows.close();
    results_.close();
}

void ResultBuffer::add(ScanResult result) {
    if (result.kind != ScanResult::Kind::segment)
        result.segment.set_keys(nullptr, 0);
    TupleTableSlot* row = results_.new_row();
    result.segment.write(row, view_query_, 0);
    const int first = results_.descriptor()->natts - extra_columns;
    set_column(row, first + source_rows_column, int8_value(result.segment.source_rows));
    set_column(row, first + kind_column, int8_value(static_cast<int64>(result.kind)));
    set_column(row, first + sqlstate_column, text_value(result.sqlstate));
    set_column(row, first + message_column, text_value(result.message));
    results_.receive(row);
}

void ResultBuffer::roll_back_to(const Mark& mark) {
    rows.roll_back_to(mark.rows);
    results_.roll_back_to(mark.results);
}

ScanResult* ResultBuffer::next() {
    TupleTableSlot* row = results_.next();
    if (row == nullptr)
        return nullptr;
    const int first = results_.descriptor()->natts - extra_columns;
    auto* result = make<ScanResult>(
        ScanResult{static_cast<ScanResult::Kind>(int8_in(row, first + kind_column)),
                   Segment::read(row, view_query_), text_in(row, first + sqlstate_column),
                   text_in(row, first + message_column)});
    result->segment.source_rows = int8_in(row, first + source_rows_column);
    return result;
}

}  // namespace rowmatch::views

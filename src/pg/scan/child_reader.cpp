#include "pg/scan/child_reader.h"

#include <algorithm>

#include "pg/boundary.h"
#include "pg/scan/page_reader.h"
#include "pg/settings.h"

extern "C" {
#include "executor/executor.h"
}

namespace rowmatch {
namespace {

// A batch of wide rows ends early.
constexpr int max_heap_bytes = 64 * 1024;

}  // namespace

ChildReader::Part::Part(PointerList<Column> list, const RowFormat& format)
    : null_words(format.null_words()), stride(format.stride()) {
    for (const Column* column : list)
        columns.push_back(*column);
}

// Server code.
[[gnu::always_inline]] inline void ChildReader::Part::put(size_t row, size_t column, Datum value,
                                                          bool is_null, StringInfo heap) {
    Word* nulls = words.data() + row * stride;
    if (is_null) [[unlikely]]
        nulls[column / 64] |= Word{1} << (column % 64);
    nulls[null_words + column] = is_null ? null_word : columns[column].codec.encode(value, heap);
}

// Server code.
[[gnu::always_inline]] inline void ChildReader::Part::encode(const TupleTableSlot* slot, size_t row,
                                                             StringInfo heap) {
    for (size_t i = 0; i < columns.size(); i++) {
        const int source = columns[i].child_column;
        put(row, i, slot->tts_values[source], slot->tts_isnull[source], heap);
    }
}

// Server code.
void ChildReader::Part::encode(const PageColumn& source, size_t column, size_t first, size_t rows,
                               StringInfo heap) {
    if (source.has_nulls) {
        for (size_t i = 0; i < rows; i++)
            put(first + i, column, source.values[i], source.nulls[i], heap);
    } else {
        columns[column].codec.encode_stored(
            {source.values, rows}, &words[first * stride + null_words + column], stride, heap);
    }
}

ChildReader::ChildReader(PlanState* child, const Binding& binding, const InputFormat& format,
                         ScanStats& stats)
    : child_(child),
      stats_(stats),
      keys_(binding.keys, format.partition.format()),
      values_(binding.values, format.order.format()) {
    for (const Part* part : {&keys_, &values_}) {
        for (const Column& column : part->columns) {
            child_columns_.push_back(column.child_column);
            last_column_ = std::max(last_column_, column.child_column + 1);
        }
    }
    call_server([&] {
        initStringInfo(&heap_);
        if (page_reads_are_enabled() && PageReader::may_read(child))
            pages_ = palloc_copy(PageReader(child, child_columns_));
    });
}

// Server code.
size_t ChildReader::fill_from_page(size_t first, size_t limit) {
    const size_t rows = pages_->take(limit - first);
    if (rows == 0)
        return 0;
    size_t source = 0;
    for (Part* part : {&keys_, &values_}) {
        for (size_t i = 0; i < part->columns.size(); i++)
            part->encode(pages_->column(source++), i, first, rows, &heap_);
    }
    stats_.page_rows += static_cast<int64_t>(rows);
    return rows;
}

// Server code. A plan node expects to be called in the query's memory context.
size_t ChildReader::fill(size_t limit) {
    MemoryContext caller = MemoryContextSwitchTo(child_->state->es_query_cxt);
    resetStringInfo(&heap_);
    size_t rows = 0;
    while (!exhausted_ && rows < limit && heap_.len < max_heap_bytes) {
        bool passes = true;
        TupleTableSlot* slot = pages_ != nullptr ? pages_->next(&passes) : ExecProcNode(child_);
        exhausted_ = TupIsNull(slot);
        if (exhausted_)
            break;
        if (passes) {
            slot_getsomeattrs(slot, last_column_);
            keys_.encode(slot, rows, &heap_);
            values_.encode(slot, rows++, &heap_);
        }
        if (pages_ != nullptr)
            rows += fill_from_page(rows, limit);
    }
    MemoryContextSwitchTo(caller);
    return rows;
}

Batch ChildReader::read(size_t limit) {
    for (Part* part : {&keys_, &values_}) {
        part->words.resize(limit * part->stride);
        std::fill(part->words.begin(), part->words.end(), 0);
    }
    const size_t rows = call_server([&] { return fill(limit); });
    return {rows, keys_.words.data(), values_.words.data(), heap_.data, heap_.len > 0};
}

}  // namespace rowmatch

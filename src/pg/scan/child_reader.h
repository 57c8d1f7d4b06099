// Reads the child plan into batches, crossing the error boundary once for each. Engine code.
#pragma once

#include <vector>

#include "core/rows/source.h"
#include "core/stats.h"
#include "pg/eval/binding.h"

namespace rowmatch {

class PageReader;
struct PageColumn;

class ChildReader final : public BatchReader {
  public:
    // Allocates in CurrentMemoryContext, which must last for the scan.
    ChildReader(PlanState* child, const Binding& binding, const InputFormat& format,
                ScanStats& stats);

    Batch read(size_t limit) override;

  private:
    // The key rows or the value rows.
    struct Part {
        Part(PointerList<Column> columns, const RowFormat& format);
        void encode(const TupleTableSlot* slot, size_t row, StringInfo heap);
        void encode(const PageColumn& source, size_t column, size_t first, size_t rows,
                    StringInfo heap);
        void put(size_t row, size_t column, Datum value, bool is_null, StringInfo heap);

        std::vector<Column> columns;
        size_t null_words;
        size_t stride;
        Buffer<Word> words;
    };

    size_t fill(size_t limit);
    size_t fill_from_page(size_t first, size_t limit);

    PlanState* child_;
    ScanStats& stats_;
    Part keys_;
    Part values_;
    std::vector<int> child_columns_;  // of the keys, then of the values
    int last_column_ = 0;
    PageReader* pages_ = nullptr;
    StringInfoData heap_{};
    bool exhausted_ = false;
};

}  // namespace rowmatch

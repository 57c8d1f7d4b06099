// Reads a sequential scan of a heap table a page at a time, into columns. Server code.
//
// When the server's scan comes to a page, it lists the tuples that the snapshot sees, makes the
// checks that SERIALIZABLE needs, and keeps the page pinned. It then returns them one by one. So
// once the child plan has returned a tuple, we take the next ones straight from that list, run the
// scan's filter over them, and move its place in the list past them:
//
//   page 7: visible tuples  1  2  4  5 ... 136     page 8:  1  2  3 ...
//   returned by the plan    ^                               ^
//   taken from the list        ^  ^  ^ ...  ^                  ^  ^ ...
//
// Between calls the scan is always as it would be had it returned those tuples itself, so we can
// stop anywhere and leave a tuple to it. Choosing pages, sharing them among processes, rescans and
// partition pruning all stay the server's, though a parallel scan is asked for more pages at a
// time.
#pragma once

#include <span>

#include "pg/pointer_list.h"
#include "pg/scan/column_filter.h"

namespace rowmatch {

class PageReader {
  public:
    // Whether the plan has a scan that take might read.
    static bool may_read(const PlanState* plan);

    // `wanted` numbers columns of the plan's output from 0, and must stay. Allocates in
    // CurrentMemoryContext.
    PageReader(PlanState* plan, std::span<const int> wanted);

    // Stands in for ExecProcNode, but may return a row that the plan's filter rejects, and then
    // clears `passes`.
    TupleTableSlot* next(bool* passes);

    // Takes up to `limit` of the rows that follow that one, and says how many. They are good until
    // the next call of either.
    size_t take(size_t limit);

    // For the element of `wanted` with this index.
    const PageColumn& column(size_t index) const { return *outputs_[index]; }

  private:
    void begin_scan(SeqScanState* scan);
    bool prepare();
    PageColumn* use_attribute(int attribute);
    size_t list_tuples(HeapTupleHeader* tuples, size_t limit);
    size_t filter(size_t tuples);
    void count(double returned, double removed);

    PlanState* plan_;
    std::span<const int> wanted_;
    MemoryContext memory_;  // of the rest, which is for one scan
    SeqScanState* scan_ = nullptr;
    bool readable_ = false;
    PageColumn** attributes_ = nullptr;  // of the table; null for one that is not used
    int attribute_count_ = 0;            // up to the last that is used
    bool uses_varlena_ = false;
    PageColumn** outputs_ = nullptr;
    PointerList<ColumnFilter> filters_;
    ExprState* no_filter_ = nullptr;  // passes every row; null unless there are filters
};

}  // namespace rowmatch

#include "pg/scan/page_reader.h"

#include <algorithm>
#include <numeric>

extern "C" {
#include "access/heapam.h"
#include "executor/instrument.h"
#include "nodes/makefuncs.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "utils/memutils.h"
}

namespace rowmatch {
namespace {

// The child that an Append is reading, if it has one and the node is an Append.
PlanState* current_child(PlanState* node) {
    if (!IsA(node, AppendState))
        return nullptr;
    const AppendState* append = castNode(AppendState, node);
    const int index = append->as_whichplan;
    return index >= 0 && index < append->as_nplans ? append->appendplans[index] : nullptr;
}

bool has_filled(const SeqScanState* scan, const TupleTableSlot* slot) {
    return slot == scan->ss.ss_ScanTupleSlot || slot == scan->ss.ps.ps_ResultTupleSlot;
}

// The sequential scan that filled the slot, if one did.
SeqScanState* find_scan(PlanState* node, const TupleTableSlot* slot) {
    while (node != nullptr && !IsA(node, SeqScanState))
        node = current_child(node);
    SeqScanState* scan = castNode(SeqScanState, node);
    return scan != nullptr && has_filled(scan, slot) ? scan : nullptr;
}

bool lists_visible_tuples(const ScanState& scan) {
    const TableScanDescData* descriptor = scan.ss_currentScanDesc;
    return scan.ss_currentRelation->rd_tableam == GetHeapamTableAmRoutine() &&
           scan.ps.state->es_epq_active == nullptr && descriptor != nullptr &&
           (descriptor->rs_flags & SO_ALLOW_PAGEMODE) != 0 && descriptor->rs_nkeys == 0;
}

// A parallel scan deals out a few dozen pages at a time, so the processes' runs would have to be
// merged almost row by row. This has it deal out a share of what is left.
void ask_for_long_stretch(const HeapScanDescData& heap) {
    constexpr uint64 shares = 16;
    constexpr uint64 most_pages = 2048;
    ParallelBlockTableScanWorkerData* own = heap.rs_parallelworkerdata;
    if (own == nullptr || own->phsw_nallocated >= heap.rs_nblocks)
        return;
    own->phsw_chunk_size =
        std::clamp<uint64>((heap.rs_nblocks - own->phsw_nallocated) / shares, 1, most_pages);
}

}  // namespace

bool PageReader::may_read(const PlanState* plan) {
    return IsA(plan, SeqScanState) || IsA(plan, AppendState);
}

PageReader::PageReader(PlanState* plan, std::span<const int> wanted)
    : plan_(plan),
      wanted_(wanted),
      memory_(
          AllocSetContextCreate(CurrentMemoryContext, "RowMatch pages", ALLOCSET_DEFAULT_SIZES)) {}

PageColumn* PageReader::use_attribute(int attribute) {
    if (attributes_[attribute] == nullptr)
        attributes_[attribute] = static_cast<PageColumn*>(palloc(sizeof(PageColumn)));
    attribute_count_ = std::max(attribute_count_, attribute + 1);
    uses_varlena_ |=
        TupleDescAttr(RelationGetDescr(scan_->ss.ss_currentRelation), attribute)->attlen == -1;
    return attributes_[attribute];
}

// False if the scan does anything that we cannot do for it.
bool PageReader::prepare() {
    if (!lists_visible_tuples(scan_->ss))
        return false;
    const Plan* plan = scan_->ss.ps.plan;
    const PointerList<TargetEntry> targets(plan->targetlist);
    for (const TargetEntry* target : targets) {
        if (plain_attribute(target->expr) < 0)
            return false;
    }

    const int attributes = RelationGetNumberOfAttributes(scan_->ss.ss_currentRelation);
    attributes_ = static_cast<PageColumn**>(palloc0(attributes * sizeof(PageColumn*)));
    attribute_count_ = 0;
    uses_varlena_ = false;
    outputs_ = static_cast<PageColumn**>(palloc(wanted_.size() * sizeof(PageColumn*)));
    for (size_t i = 0; i < wanted_.size(); i++)
        outputs_[i] = use_attribute(plain_attribute(targets[wanted_[i]]->expr));

    filters_ = {};
    for (Expr* conjunct : PointerList<Expr>(plan->qual)) {
        ColumnFilter* filter = ColumnFilter::create(conjunct);
        if (filter == nullptr)
            return false;
        use_attribute(filter->attribute());
        filters_.append(filter);
    }
    return true;
}

// Stops at a tuple that is older than a column in use, whose default the server then supplies. Also
// at one with a value out of line, which might be too large to hold for a whole page at once.
size_t PageReader::list_tuples(HeapTupleHeader* tuples, size_t limit) {
    auto* heap = reinterpret_cast<HeapScanDesc>(scan_->ss.ss_currentScanDesc);
    ask_for_long_stretch(*heap);
    Page page = BufferGetPage(heap->rs_cbuf);
    const size_t first = heap->rs_cindex + 1;
    limit = std::min(limit, heap->rs_ntuples - first);
    const uint16 unwanted = uses_varlena_ ? HEAP_HASEXTERNAL : 0;
    size_t count = 0;
    for (; count < limit; count++) {
        auto* tuple = reinterpret_cast<HeapTupleHeader>(
            PageGetItem(page, PageGetItemId(page, heap->rs_vistuples[first + count])));
        if (HeapTupleHeaderGetNatts(tuple) < attribute_count_ ||
            (tuple->t_infomask & unwanted) != 0)
            break;
        tuples[count] = tuple;
    }
    heap->rs_cindex += static_cast<int>(count);
    return count;
}

// Moves the rows that pass to the start of each column, and says how many they are.
size_t PageReader::filter(size_t tuples) {
    Selection selection;
    selection.size = tuples;
    std::iota(selection.rows, selection.rows + tuples, 0);
    for (ColumnFilter* filter : filters_)
        filter->apply(*attributes_[filter->attribute()], scan_->ss.ps.ps_ExprContext, selection);
    if (selection.size == tuples)
        return tuples;

    for (PageColumn* column : std::span(attributes_, attribute_count_)) {
        for (size_t i = 0; column != nullptr && i < selection.size; i++) {
            column->values[i] = column->values[selection.rows[i]];
            column->nulls[i] = column->is_null(selection.rows[i]);
        }
    }
    return selection.size;
}

// For EXPLAIN ANALYZE.
void PageReader::count(double returned, double removed) {
    InstrCountFiltered1(scan_, removed);
    for (PlanState* node = plan_; node != nullptr; node = current_child(node)) {
        if (node->instrument != nullptr)
            InstrUpdateTupleCount(node->instrument, returned);
    }
}

void PageReader::begin_scan(SeqScanState* scan) {
    scan_ = scan;
    MemoryContextReset(memory_);
    MemoryContext caller = MemoryContextSwitchTo(memory_);
    readable_ = scan != nullptr && prepare();
    no_filter_ = readable_ && filters_.size() > 0
                     ? ExecInitQual(lappend(NIL, makeBoolConst(true, false)), nullptr)
                     : nullptr;
    MemoryContextSwitchTo(caller);
}

// The plan would test tuple after tuple until one passed, which for a selective filter is most of
// them. So the scan's filter is lifted for the call, and then run on the one tuple.
TupleTableSlot* PageReader::next(bool* passes) {
    SeqScanState* lifted = no_filter_ != nullptr ? scan_ : nullptr;
    if (lifted != nullptr)
        std::swap(lifted->ss.ps.qual, no_filter_);
    TupleTableSlot* slot = ExecProcNode(plan_);
    if (lifted != nullptr)
        std::swap(lifted->ss.ps.qual, no_filter_);
    if (TupIsNull(slot))
        return nullptr;

    if (scan_ == nullptr || !has_filled(scan_, slot)) {
        begin_scan(find_scan(plan_, slot));
    } else if (lifted != nullptr && !ExecQual(scan_->ss.ps.qual, scan_->ss.ps.ps_ExprContext)) {
        count(-1, 1);
        *passes = false;
    }
    return slot;
}

size_t PageReader::take(size_t limit) {
    HeapTupleHeader tuples[MaxHeapTuplesPerPage];
    const size_t listed = readable_ ? list_tuples(tuples, limit) : 0;
    if (listed == 0)
        return 0;
    Relation table = scan_->ss.ss_currentRelation;
    pgstat_count_heap_tuples(table, listed);
    deform_columns(RelationGetDescr(table), {tuples, listed},
                   {attributes_, static_cast<size_t>(attribute_count_)});
    const size_t rows = filters_.size() > 0 ? filter(listed) : listed;
    count(static_cast<double>(rows), static_cast<double>(listed - rows));
    return rows;
}

}  // namespace rowmatch

// rowmatch.refresh and rowmatch.verify
#include "views/final/final_view.h"
#include "views/lifecycle/chain.h"
#include "views/output/difference.h"
#include "views/wakeup/wakeup.h"

extern "C" {
#include "funcapi.h"
#include "utils/fmgroids.h"
}

namespace rowmatch::views {
namespace {

// As the server prints a row, without the key.
Datum row_text(TupleTableSlot* row, TupleDesc descriptor) {
    const Datum record =
        HeapTupleGetDatum(heap_form_tuple(descriptor, row->tts_values, row->tts_isnull));
    return CStringGetTextDatum(OidOutputFunctionCall(F_RECORD_OUT, record));
}

void verify(RefreshContext& refresh, ReturnSetInfo& result) {
    ValueSorter wanted(refresh.row_descriptor);
    run_query(refresh.whole_query(), wanted);

    ValueSorter held(refresh.row_descriptor);
    Table contents(refresh.view.table, AccessShareLock);
    contents.scan([&](TupleTableSlot* row) {
        held.receive(row);
        return true;
    });
    contents.close();

    List* columns = content_columns(refresh.stored);
    TupleDesc descriptor = BlessTupleDesc(
        descriptor_of(list_truncate(columns, list_length(columns) - row_key_columns)));
    MemoryContext scratch = new_context();
    merge_by_key(held, wanted, [&](TupleTableSlot* extra, TupleTableSlot* missing) {
        if (extra != nullptr && missing != nullptr)
            return;
        in_scratch(scratch, [&] {
            Datum values[] = {CStringGetTextDatum(extra ? "extra" : "missing"),
                              row_text(extra ? extra : missing, descriptor)};
            bool nulls[] = {false, false};
            tuplestore_putvalues(result.setResult, result.setDesc, values, nulls);
        });
    });
    held.close();
    wanted.close();
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_refresh) {
    const RefreshTotals totals = refresh_chain(PG_GETARG_OID(0), Refresher::user);
    wake_worker_at_commit();  // it passes over a view that is not yet populated

    TupleDesc descriptor = nullptr;
    get_call_result_type(fcinfo, nullptr, &descriptor);
    Datum values[] = {Int64GetDatum(totals.partitions), Int64GetDatum(totals.rows_read),
                      Int64GetDatum(totals.inserted), Int64GetDatum(totals.updated),
                      Int64GetDatum(totals.deleted)};
    bool nulls[std::size(values)] = {};
    PG_RETURN_DATUM(HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(descriptor), values, nulls)));
}

ROWMATCH_FUNCTION(rowmatch_verify) {
    Matview& view = owned_matview(PG_GETARG_OID(0), AccessShareLock);
    require_recomputable(view, "verify");
    InitMaterializedSRF(fcinfo, 0);
    auto& result = *reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    with_refresh_context(view, false, [&](RefreshContext& refresh) { verify(refresh, result); });
    return 0;
}

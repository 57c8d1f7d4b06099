// rowmatch.refresh and rowmatch.verify
#include "views/lifecycle/refresh.h"

#include "views/commands/arguments.h"
#include "views/output/difference.h"
#include "views/wakeup/wakeup.h"

namespace rowmatch::views {
namespace {

// As the server prints a row, without the key.
Datum row_text(TupleTableSlot* row, TupleDesc descriptor) {
    const Datum record =
        HeapTupleGetDatum(heap_form_tuple(descriptor, row->tts_values, row->tts_isnull));
    return CStringGetTextDatum(OidOutputFunctionCall(F_RECORD_OUT, record));
}

void verify(RefreshContext& refresh, FunctionCallInfo fcinfo) {
    ValueSorter wanted(refresh.row_descriptor);
    refresh.kind.compute(refresh, wanted);

    ValueSorter held(refresh.row_descriptor);
    ContentsTable contents(refresh.view, AccessShareLock);
    contents.for_each([&](TupleTableSlot* row) { held.receive(row); });
    contents.close();

    TupleDesc descriptor = BlessTupleDesc(descriptor_of(output_columns(refresh.view_query.stored)));
    MemoryContext scratch = new_context();
    merge_by_key(held, wanted, [&](TupleTableSlot* extra, TupleTableSlot* missing) {
        if (extra != nullptr && missing != nullptr)
            return;
        in_scratch(scratch, [&] {
            return_row(fcinfo, {text_value(extra ? "extra" : "missing"),
                                value_of(row_text(extra ? extra : missing, descriptor))});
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
    wake_readers_at_commit(PG_GETARG_OID(0));  // it passes over a view that is not yet populated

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
    with_refresh_context(view, Purpose::read,
                         [&](RefreshContext& refresh) { verify(refresh, fcinfo); });
    return 0;
}

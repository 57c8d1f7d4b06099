// The functions behind the views matviews, matview_errors and rebuild_progress. They take a view's
// id, and give nothing for one that is gone or that is not the caller's business.
#include "views/capture/buffer.h"
#include "views/final/watermark_state.h"
#include "views/output/failures.h"
#include "views/output/refresh_context.h"
#include "views/updates/rebuild/progress.h"

extern "C" {
#include "funcapi.h"
}

namespace rowmatch::views {
namespace {

bool is_owned(const Matview& view) {
    return has_privs_of_role(GetUserId(), view.owner());
}

bool is_readable(const Matview& view) {
    bool missing = false;
    return is_owned(view) ||
           pg_class_aclcheck_ext(view.table, GetUserId(), ACL_SELECT, &missing) == ACLCHECK_OK;
}

// Locked against a DROP.
Matview* find_incremental(int32 id, bool (*is_allowed)(const Matview&)) {
    Matview* view = find_matview_by_id(id);
    if (view == nullptr || !view->incremental || !is_allowed(*view))
        return nullptr;
    LockRelationOid(view->table, AccessShareLock);
    return view->name() ? find_matview_by_id(id) : nullptr;
}

const ViewQuery& analyze_view_query(const Matview& view) {
    const Oid definition = part_oid(view, Part::definition);
    return *views::analyze_view_query(stored_query(definition), definition);
}

bool is_stale(const Matview& view) {
    const Oid log = part_oid(view, Part::log);
    if (has_unflushed_changes(log) || has_rows(log) || !view.populated)
        return true;
    if (view.emits_final)
        return false;

    int64 fingerprint = 0;
    as_owner(view, [&] {
        fingerprint = inspect_sources(view, analyze_view_query(view), false).fingerprint;
    });
    return fingerprint == 0 || fingerprint != view.fingerprint;
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_owns) {
    const Matview* view = find_matview_by_id(PG_GETARG_INT32(0));
    PG_RETURN_BOOL(view != nullptr && is_owned(*view));
}

ROWMATCH_FUNCTION(rowmatch_is_stale) {
    const Matview* view = find_incremental(PG_GETARG_INT32(0), is_readable);
    if (view == nullptr)
        PG_RETURN_NULL();
    PG_RETURN_BOOL(is_stale(*view));
}

ROWMATCH_FUNCTION(rowmatch_clock) {
    InitMaterializedSRF(fcinfo, 0);
    const auto& result = *reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    const Matview* view = find_incremental(PG_GETARG_INT32(0), is_readable);
    const WatermarkState* clock =
        view != nullptr && view->emits_final ? WatermarkState::read(*view) : nullptr;
    if (clock == nullptr)
        return 0;

    Datum values[] = {0, Int64GetDatum(clock->late_rows)};
    bool nulls[] = {clock->watermark.null, false};
    if (!clock->watermark.null)
        values[0] = CStringGetTextDatum(
            value_text(clock->watermark, analyze_view_query(*view).position->type));
    tuplestore_putvalues(result.setResult, result.setDesc, values, nulls);
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_failures) {
    InitMaterializedSRF(fcinfo, 0);
    const auto& result = *reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    const Matview* view = find_incremental(PG_GETARG_INT32(0), is_owned);
    if (view == nullptr)
        return 0;

    Table failures(part_oid(*view, Part::failures), AccessShareLock);
    const int first = failures.descriptor()->natts - Failure::text_columns;
    failures.scan([&](TupleTableSlot* row) {
        slot_getallattrs(row);
        if (generation_of(row) == PG_GETARG_INT64(1))
            tuplestore_putvalues(result.setResult, result.setDesc, row->tts_values + first,
                                 row->tts_isnull + first);
        return true;
    });
    failures.close();
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_load_progress) {
    InitMaterializedSRF(fcinfo, 0);
    const auto& result = *reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    const Matview* view = find_incremental(PG_GETARG_INT32(0), is_owned);
    if (view == nullptr || view->emits_final)
        return 0;

    const LoadProgress* progress = LoadProgress::read(*view, analyze_view_query(*view));
    Datum values[] = {Int64GetDatum(progress->total_rows()), BoolGetDatum(progress->completed)};
    bool nulls[] = {false, false};
    tuplestore_putvalues(result.setResult, result.setDesc, values, nulls);
    return 0;
}

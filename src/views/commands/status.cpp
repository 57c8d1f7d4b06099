// The functions behind the status views. All but the first take a view's id, and give nothing for
// one that is gone, damaged, or not the caller's business.
#include "views/access/attempt.h"
#include "views/catalog/stream_kind.h"
#include "views/commands/arguments.h"
#include "views/final/watermark_state.h"
#include "views/lifecycle/kinds.h"
#include "views/output/changelog.h"
#include "views/output/failures.h"
#include "views/updates/rebuild/progress.h"

namespace rowmatch::views {
namespace {

bool is_anyones(const Matview&) {
    return true;
}

bool is_owned(const Matview& view) {
    return has_privs_of_role(GetUserId(), view.owner);
}

bool is_readable(const Matview& view) {
    bool missing = false;
    return is_owned(view) ||
           pg_class_aclcheck_ext(view.table, GetUserId(), ACL_SELECT, &missing) == ACLCHECK_OK;
}

// Calls `report` with the view, locked against a DROP, and survives its error.
template <class Report>
void report_on(FunctionCallInfo fcinfo, bool (*is_allowed)(const Matview&), Report report) {
    const Matview* seen = find_matview_by_id(PG_GETARG_INT32(0));
    if (seen == nullptr || !is_allowed(*seen))
        return;
    LockRelationOid(seen->table, AccessShareLock);
    if (const Matview* view = find_matview(seen->table))
        attempt([&] { report(*view); });
    UnlockRelationOid(seen->table, AccessShareLock);
}

Value relation_value(const Matview& view, const char* name) {
    const Oid oid = find_side_relation(view, name);
    return {ObjectIdGetDatum(oid), !OidIsValid(oid)};
}

void return_status(FunctionCallInfo fcinfo, const Matview& view) {
    const ViewOptions* options = nullptr;
    ViewState state;
    const ErrorData* damage = attempt([&] {
        options = &view.options();
        state = read_state(view);
        check_storage(view, kind_of(view), query_of(view), state);
    });
    const char* phase = damage             ? "damaged"
                        : state.rebuilding ? "rebuilding"
                        : state.populated  ? "ready"
                                           : "unpopulated";
    return_row(fcinfo, {text_value(options ? options->query : nullptr),
                        text_value(options ? options->maintenance() : nullptr),
                        text_value(options ? options->emit() : nullptr),
                        text_value(phase),
                        int8_value(state.skip_degradations),
                        {Int64GetDatum(state.last_refresh), !state.populated},
                        relation_value(view, "staging"),
                        relation_value(view, "progress"),
                        relation_value(view, "pending"),
                        value_of(BoolGetDatum(options != nullptr && options->background)),
                        text_value(damage ? psprintf("%s: %s %s", damage->message,
                                                     damage->detail ? damage->detail : "",
                                                     damage->hint ? damage->hint : "")
                                          : nullptr)});
}

int64 backlog_of(const Matview& view, const Consumer& consumer) {
    int64 records = 0;
    RecordReader reader(view, consumer, AccessShareLock);
    while (reader.next())
        records++;
    reader.close();
    return records;
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_matviews) {
    InitMaterializedSRF(fcinfo, 0);
    for (const Matview* view : each<Matview>(all_matviews()))
        return_row(fcinfo,
                   {value_of(Int32GetDatum(view->id)), value_of(ObjectIdGetDatum(view->table))});
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_status) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_anyones, [&](const Matview& view) { return_status(fcinfo, view); });
    return 0;
}

// The policies on the side tables of 0.1.0 call this.
ROWMATCH_FUNCTION(rowmatch_owns) {
    const Matview* view = find_matview_by_id(PG_GETARG_INT32(0));
    PG_RETURN_BOOL(view != nullptr && is_owned(*view));
}

ROWMATCH_FUNCTION(rowmatch_input_kind) {
    const char* kind = nullptr;
    report_on(fcinfo, is_anyones, [&](const Matview& view) {
        kind = name_of(input_kind(stored_definition(view), find_side_relation(view, "definition")));
    });
    fcinfo->isnull = kind == nullptr;
    return text_value(kind).datum;
}

ROWMATCH_FUNCTION(rowmatch_is_stale) {
    std::optional<bool> stale;
    report_on(fcinfo, is_readable, [&](const Matview& view) {
        as_owner(view,
                 [&] { stale = kind_of(view).is_stale(view, query_of(view), read_state(view)); });
    });
    fcinfo->isnull = !stale.has_value();
    return BoolGetDatum(stale.value_or(false));
}

ROWMATCH_FUNCTION(rowmatch_clock) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_readable, [&](const Matview& view) {
        if (view.options().kind != Kind::final)
            return;
        const ViewQuery& view_query = query_of(view);
        const WatermarkState* stored = WatermarkState::read(view, view_query);
        const WatermarkState state = stored != nullptr ? *stored : WatermarkState{};
        return_row(fcinfo,
                   {text_value(state.watermark.null
                                   ? nullptr
                                   : value_text(state.watermark, view_query.position->type)),
                    int8_value(state.late_rows)});
    });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_failures) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_owned, [&](const Matview& view) {
        if (!kind_of(view).captures_changes())
            return;
        const int64 generation = read_state(view).generation;
        SideRelation failures(view, failures_table(query_of(view)), AccessShareLock);
        failures.for_each([&](TupleTableSlot* row) {
            const auto field = [&](const char* name) {
                return column_of(row, failures.column(name));
            };
            if (generation_of(row) == generation)
                return_row(fcinfo, {field("partition_key"), field("sqlstate"), field("message")});
        });
        failures.close();
    });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_load_progress) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_owned, [&](const Matview& view) {
        const ViewState state = read_state(view);
        if (!state.rebuilding)
            return;
        const LoadProgress* progress = LoadProgress::read(view, query_of(view));
        return_row(fcinfo,
                   {int8_value(progress->total_rows()), value_of(BoolGetDatum(progress->completed)),
                    int8_value(state.rebuild_estimate), int8_value(state.rebuild_microseconds)});
    });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_consumers) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_readable, [&](const Matview& view) {
        for (const Consumer* consumer : each<Consumer>(read_consumers(view)))
            return_row(fcinfo,
                       {text_value(consumer->name), text_value(name_of(consumer->kind)),
                        int8_value(consumer->position), int8_value(backlog_of(view, *consumer))});
    });
    return 0;
}

// The functions behind the status views. All but the first take a view's id, and give nothing for
// one that is gone, damaged, or not the caller's business.
#include "views/access/attempt.h"
#include "views/capture/change_log.h"
#include "views/catalog/locks.h"
#include "views/catalog/stream_kind.h"
#include "views/commands/arguments.h"
#include "views/final/watermark_state.h"
#include "views/lifecycle/definition.h"
#include "views/lifecycle/kinds.h"
#include "views/output/changelog.h"
#include "views/output/failures.h"
#include "views/updates/rebuild/progress.h"

extern "C" {
#include "access/xlog.h"
#include "catalog/pg_authid.h"
#include "utils/timestamp.h"
}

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

// pg_monitor may know how a view is doing, but no row's values.
bool is_watched(const Matview& view) {
    return is_readable(view) || has_privs_of_role(GetUserId(), ROLE_PG_MONITOR);
}

bool is_owned_or_monitored(const Matview& view) {
    return is_owned(view) || has_privs_of_role(GetUserId(), ROLE_PG_MONITOR);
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

// The same, for a function that returns one value.
template <class Compute>
Datum value_about(FunctionCallInfo fcinfo, bool (*is_allowed)(const Matview&), Compute compute) {
    Value result;
    report_on(fcinfo, is_allowed, [&](const Matview& view) { result = compute(view); });
    fcinfo->isnull = result.null;
    return result.datum;
}

Value relation_value(const Matview& view, const char* name) {
    const Oid oid = find_side_relation(view, name);
    return {ObjectIdGetDatum(oid), !OidIsValid(oid)};
}

Value bool_value(bool flag) {
    return value_of(BoolGetDatum(flag));
}

Value time_value(TimestampTz time) {
    return {TimestampTzGetDatum(time), time == 0};
}

// A message can quote a row.
const char* error_text(const Matview& view, const ViewState& state, const ErrorData* damage) {
    if (damage != nullptr)
        return psprintf("%s: %s %s", damage->message, damage->detail ? damage->detail : "",
                        damage->hint ? damage->hint : "");
    if (state.rebuilding && !RecoveryInProgress() && !is_rebuild_running(view))
        return "its rebuild was interrupted, and it is not refreshed until rowmatch.rebuild or "
               "rowmatch.abandon_rebuild is called";
    if (state.error_code == nullptr || !is_watched(view))
        return nullptr;
    return is_owned(view) ? state.error_message : psprintf("SQLSTATE %s", state.error_code);
}

void return_state(FunctionCallInfo fcinfo, const Matview& view) {
    ViewState state;
    const ErrorData* damage = attempt([&] {
        state = read_state(view);
        check_storage(view, kind_of(view), query_of(view), state);
    });
    const char* phase = damage             ? "damaged"
                        : state.rebuilding ? "rebuilding"
                        : state.populated  ? "ready"
                                           : "unpopulated";
    return_row(fcinfo, {text_value(phase), int8_value(state.skip_degradations),
                        time_value(state.last_refresh), text_value(error_text(view, state, damage)),
                        time_value(is_watched(view) ? state.error_time : 0)});
}

void return_options(FunctionCallInfo fcinfo, const Matview& view) {
    const ViewOptions& options = view.options();
    const auto final_option = [&](const char* value, const char* otherwise) {
        return text_value(options.kind != Kind::final ? nullptr : value ? value : otherwise);
    };
    return_row(fcinfo, {text_value(options.maintenance()), text_value(options.emit()),
                        relation_value(view, "staging"), relation_value(view, "progress"),
                        relation_value(view, "pending"), text_value(options.lateness),
                        text_value(options.max_ahead), text_value(options.max_delay),
                        final_option(options.watermark_per, "view"),
                        text_value(options.freeze_after), final_option(options.on_error, "hold"),
                        bool_value(options.background), bool_value(options.paused)});
}

std::optional<bool> is_stale_itself(const Matview& view) {
    std::optional<bool> stale;
    as_owner(view, [&] {
        stale = query_to_define_again(view) != nullptr
                    ? true
                    : kind_of(view).is_stale(view, query_of(view), read_state(view));
    });
    return stale;
}

// A refresh begins with the views beneath, but for those of other roles.
std::optional<bool> is_stale(const Matview& view) {
    std::optional<bool> stale = is_stale_itself(view);
    const List* beneath = stale == false ? relations_beneath(stored_definition(view)) : NIL;
    for (int i = 0; i < list_length(beneath) && stale != true; i++) {
        const Matview* source = find_matview(list_nth_oid(beneath, i));
        if (source == nullptr ||
            !(is_owned(*source) || has_privs_of_role(view.owner, source->owner)))
            continue;
        if (const std::optional<bool> source_is_stale = is_stale_itself(*source);
            source_is_stale != false)
            stale = source_is_stale;
    }
    return stale;
}

// What is stale with nothing in its log has waited since the last refresh at most.
void return_backlog(FunctionCallInfo fcinfo, const Matview& view) {
    if (!kind_of(view).captures_changes())
        return;
    Backlog backlog = estimate_backlog(view);
    if (backlog.changes == 0 && is_stale(view).value_or(false))
        backlog = {1, read_state(view).last_refresh};
    const TimestampTz now = GetCurrentTimestamp();
    const TimestampTz since = backlog.since == 0 ? now : std::min(backlog.since, now);
    return_row(fcinfo, {int8_value(backlog.changes),
                        value_of(DirectFunctionCall2(timestamp_mi, TimestampTzGetDatum(now),
                                                     TimestampTzGetDatum(since)))});
}

int64 size_of_state(const Matview& view) {
    int64 bytes = 0;
    for (const char* name : side_relation_names) {
        if (const Oid table = find_side_relation(view, name);
            get_rel_relkind(table) == RELKIND_RELATION)
            bytes +=
                DatumGetInt64(DirectFunctionCall1(pg_total_relation_size, ObjectIdGetDatum(table)));
    }
    return bytes;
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

ROWMATCH_FUNCTION(rowmatch_state) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_anyones, [&](const Matview& view) { return_state(fcinfo, view); });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_options) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_anyones, [&](const Matview& view) { return_options(fcinfo, view); });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_backlog) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_watched, [&](const Matview& view) { return_backlog(fcinfo, view); });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_query_of) {
    return value_about(fcinfo, is_anyones,
                       [](const Matview& view) { return text_value(runnable_text(view)); });
}

ROWMATCH_FUNCTION(rowmatch_state_bytes) {
    return value_about(fcinfo, is_watched,
                       [](const Matview& view) { return int8_value(size_of_state(view)); });
}

// The policies on the side tables of 0.1.0 call this.
ROWMATCH_FUNCTION(rowmatch_owns) {
    const Matview* view = find_matview_by_id(PG_GETARG_INT32(0));
    PG_RETURN_BOOL(view != nullptr && is_owned(*view));
}

ROWMATCH_FUNCTION(rowmatch_input_kind) {
    return value_about(fcinfo, is_anyones, [](const Matview& view) {
        return text_value(
            name_of(input_kind(stored_definition(view), find_side_relation(view, "definition"))));
    });
}

ROWMATCH_FUNCTION(rowmatch_is_stale) {
    return value_about(fcinfo, is_watched, [](const Matview& view) {
        const std::optional<bool> stale = is_stale(view);
        return stale ? bool_value(*stale) : Value{};
    });
}

ROWMATCH_FUNCTION(rowmatch_clock) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_watched, [&](const Matview& view) {
        if (view.options().kind != Kind::final)
            return;
        const ViewQuery& view_query = query_of(view);
        const WatermarkState* stored = WatermarkState::read(view, view_query);
        const WatermarkState state = stored != nullptr ? *stored : WatermarkState{};
        return_row(fcinfo,
                   {text_value(state.watermark.null || !is_readable(view)
                                   ? nullptr
                                   : value_text(state.watermark, view_query.position->type)),
                    int8_value(state.late_rows)});
    });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_failures) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_owned_or_monitored, [&](const Matview& view) {
        if (!kind_of(view).captures_changes())
            return;
        const int64 generation = read_state(view).generation;
        SideRelation failures(view, failures_table(query_of(view)), AccessShareLock);
        failures.for_each([&](TupleTableSlot* row) {
            const auto field = [&](const char* name) {
                return column_of(row, failures.column(name));
            };
            if (generation_of(row) == generation)
                return_row(fcinfo,
                           {is_owned(view) ? field("partition_key") : Value{}, field("sqlstate"),
                            is_owned(view) ? field("message") : Value{}});
        });
        failures.close();
    });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_load_progress) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_owned_or_monitored, [&](const Matview& view) {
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
    report_on(fcinfo, is_watched, [&](const Matview& view) {
        for (const Consumer* consumer : each<Consumer>(read_consumers(view)))
            return_row(fcinfo,
                       {text_value(consumer->name), text_value(name_of(consumer->kind)),
                        int8_value(consumer->position), int8_value(backlog_of(view, *consumer)),
                        text_value(consumer->reader_name)});
    });
    return 0;
}

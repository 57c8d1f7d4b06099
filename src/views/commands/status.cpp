// The functions behind the status views. All but the first take a view's id, and give nothing for
// one that is gone, damaged, or not the caller's business.
#include "views/access/attempt.h"
#include "views/capture/change_log.h"
#include "views/catalog/locks.h"
#include "views/catalog/stream_kind.h"
#include "views/commands/arguments.h"
#include "views/commands/known_view.h"
#include "views/final/watermark_state.h"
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

// Calls `report` with the view, and survives its error. It takes no lock on the view's table, for
// which a new query may be waiting while it has some side table locked.
template <class Report>
void report_on(FunctionCallInfo fcinfo, bool (*is_allowed)(const Matview&), Report report) {
    KnownView* known = KnownView::find(PG_GETARG_INT32(0));
    if (known != nullptr && is_allowed(known->view()))
        attempt([&] { report(known->view(), *known); });
}

// The same, for a function that returns one value.
template <class Compute>
Datum value_about(FunctionCallInfo fcinfo, bool (*is_allowed)(const Matview&), Compute compute) {
    Value result;
    report_on(fcinfo, is_allowed,
              [&](const Matview&, KnownView& known) { result = compute(known); });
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

void return_state(FunctionCallInfo fcinfo, KnownView* known) {
    ViewState state;
    const auto check = [&] {
        state = read_state(known->view());
        known->check_storage(state);
    };
    const ErrorData* damage = attempt(check);
    if (damage != nullptr) {  // it may just have been altered or dropped
        known = KnownView::find(known->view().id);
        if (known == nullptr)
            return;
        damage = attempt(check);
    }
    const Matview& view = known->view();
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

std::optional<bool> is_stale_itself(KnownView& known) {
    const Matview& view = known.view();
    if (kind_of(view).captures_changes() &&
        estimate_backlog(view, known.shared_logs(), 1).changes > 0)
        return true;
    return known.is_stale_with_empty_log();
}

// A refresh begins with the views beneath, but for those of other roles.
std::optional<bool> with_views_beneath(KnownView& known, std::optional<bool> stale) {
    const List* beneath = stale == false ? known.views_beneath() : NIL;
    for (int i = 0; i < list_length(beneath) && stale != true; i++) {
        KnownView* source = KnownView::find(list_nth_int(beneath, i));
        if (source == nullptr || !(is_owned(source->view()) ||
                                   has_privs_of_role(known.view().owner, source->view().owner)))
            continue;
        if (const std::optional<bool> source_is_stale = is_stale_itself(*source);
            source_is_stale != false)
            stale = source_is_stale;
    }
    return stale;
}

// What is stale with nothing in its log has waited since the last refresh at most.
void return_backlog(FunctionCallInfo fcinfo, KnownView& known) {
    const Matview& view = known.view();
    if (!kind_of(view).captures_changes())
        return;
    constexpr int64 sample = 200;
    Backlog backlog = estimate_backlog(view, known.shared_logs(), sample);
    if (backlog.changes == 0 && with_views_beneath(known, known.is_stale_with_empty_log()) == true)
        backlog = {1, read_state(view).last_refresh};
    const TimestampTz now = GetCurrentTimestamp();
    const TimestampTz since = backlog.since == 0 ? now : std::min(backlog.since, now);
    return_row(fcinfo, {int8_value(backlog.changes),
                        value_of(DirectFunctionCall2(timestamp_mi, TimestampTzGetDatum(now),
                                                     TimestampTzGetDatum(since)))});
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
    KnownView::sweep();
    for (const Matview* view : each<Matview>(all_matviews()))
        return_row(fcinfo,
                   {value_of(Int32GetDatum(view->id)), value_of(ObjectIdGetDatum(view->table))});
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_state) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_anyones,
              [&](const Matview&, KnownView& known) { return_state(fcinfo, &known); });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_options) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_anyones,
              [&](const Matview& view, KnownView&) { return_options(fcinfo, view); });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_backlog) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_watched,
              [&](const Matview&, KnownView& known) { return_backlog(fcinfo, known); });
    return 0;
}

ROWMATCH_FUNCTION(rowmatch_query_of) {
    return value_about(fcinfo, is_anyones,
                       [](KnownView& known) { return text_value(known.text()); });
}

ROWMATCH_FUNCTION(rowmatch_state_bytes) {
    return value_about(fcinfo, is_watched,
                       [](KnownView& known) { return int8_value(known.state_bytes()); });
}

// The policies on the side tables of 0.1.0 call this.
ROWMATCH_FUNCTION(rowmatch_owns) {
    const Matview* view = find_matview_by_id(PG_GETARG_INT32(0));
    PG_RETURN_BOOL(view != nullptr && is_owned(*view));
}

ROWMATCH_FUNCTION(rowmatch_input_kind) {
    return value_about(fcinfo, is_anyones,
                       [](KnownView& known) { return text_value(name_of(known.input_kind())); });
}

ROWMATCH_FUNCTION(rowmatch_is_stale) {
    return value_about(fcinfo, is_watched, [](KnownView& known) {
        const std::optional<bool> stale = with_views_beneath(known, is_stale_itself(known));
        return stale ? bool_value(*stale) : Value{};
    });
}

ROWMATCH_FUNCTION(rowmatch_clock) {
    InitMaterializedSRF(fcinfo, 0);
    report_on(fcinfo, is_watched, [&](const Matview& view, KnownView& known) {
        if (view.options().kind != Kind::final)
            return;
        const ViewQuery& view_query = known.keys();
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
    report_on(fcinfo, is_owned_or_monitored, [&](const Matview& view, KnownView& known) {
        if (!kind_of(view).captures_changes())
            return;
        const int64 generation = read_state(view).generation;
        SideRelation failures(view, failures_table(known.keys()), AccessShareLock);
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
    report_on(fcinfo, is_owned_or_monitored, [&](const Matview& view, KnownView&) {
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
    report_on(fcinfo, is_readable, [&](const Matview& view, KnownView&) {
        for (const Consumer* consumer : each<Consumer>(read_consumers(view)))
            return_row(fcinfo,
                       {text_value(consumer->name), text_value(name_of(consumer->kind)),
                        int8_value(consumer->position), int8_value(backlog_of(view, *consumer)),
                        text_value(consumer->reader_name)});
    });
    return 0;
}

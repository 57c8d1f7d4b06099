#include "views/final/final_view.h"

#include <algorithm>

#include "views/access/attempt.h"
#include "views/capture/shared_rows.h"
#include "views/capture/trigger.h"
#include "views/catalog/stream_kind.h"
#include "views/final/advice.h"
#include "views/final/final_refresh.h"
#include "views/final/rejected.h"
#include "views/final/take_over.h"
#include "views/final/watermark_rule.h"
#include "views/output/difference.h"
#include "views/output/failures.h"
#include "views/query/distance.h"
#include "views/query/ties.h"

extern "C" {
#include "catalog/pg_inherits.h"
#include "utils/rls.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

// The log is a copy of the table, to which neither its privileges nor its policies apply.
void check_source_readable(Oid table) {
    if (pg_class_aclcheck(table, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, get_rel_name(table));
    if (check_enable_rls(table, InvalidOid, true) == RLS_ENABLED)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot emit final matches from table \"%s\", whose row-level security "
                       "applies to the view's owner",
                       get_rel_name(table)));
}

void check_sources(const RefreshContext& refresh) {
    const Matview& view = refresh.view;
    for (const Branch* branch : each<Branch>(refresh.view_query.branches)) {
        check_source_readable(branch->table);
        if (table_kind(branch->table) != StreamKind::append_only)
            ereport(WARNING,
                    errmsg("table \"%s\" is no longer append-only", get_rel_name(branch->table)),
                    errdetail("Materialized view \"%s\" does not see updates.", view.name()));
    }
    const Sources& sources = refresh.sources;
    if (const char* why = sources.why_unreliable ? sources.why_unreliable : sources.why_incomplete)
        ereport(WARNING, errmsg("materialized view \"%s\" may be missing rows", view.name()),
                errdetail_internal("%s", why));
}

// A dump can leave out the rows of any table.
WatermarkState& read_watermark(const RefreshContext& refresh) {
    WatermarkState* state = WatermarkState::read(refresh.view, refresh.view_query);
    if (refresh.state.populated ? state == nullptr : has_rows(refresh.view.table))
        raise_damaged(refresh.view, Damage::to_state, "The record of what it has emitted is lost.");
    if (!refresh.state.populated)
        return *make<WatermarkState>();
    check_place(refresh.view, refresh.view_query);
    return *state;
}

void emit(RefreshContext& refresh, RowBuffer& matches) {
    matches.rewind();
    ViewWriter(refresh).write(matches);
    matches.close();
}

// Returns whether there was anything to do.
bool refresh_to(RefreshContext& refresh, const WatermarkRequest& request) {
    check_sources(refresh);
    RowBuffer matches(refresh.row_descriptor);
    const bool has_worked = take_in_and_match(refresh, read_watermark(refresh), request, matches);
    emit(refresh, matches);
    return has_worked;
}

// Calls `ask` with the view's rule, unless it is not populated.
template <class Ask>
void ask_rule(const Matview& view, const ViewQuery& view_query, TimestampTz now, Ask ask) {
    WatermarkState* state = WatermarkState::read(view, view_query);
    if (state == nullptr || view.is_format_1)
        return;
    const EventLayout layout(view_query);
    const EventOrigins origins(layout);
    WatermarkRule& rule = WatermarkRule::open({view, layout, origins, *state, now, false});
    ask(rule);
    rule.close();
}

// So that no key is used twice, even if the counter is lost.
int64 last_number_used(const RefreshContext& refresh) {
    const WatermarkState* old = WatermarkState::read(refresh.view, refresh.view_query);
    int64 number = old != nullptr ? std::max<int64>(old->emitted, 0) : 0;
    ViewReader reader(refresh.view);
    if (TupleTableSlot* last = reader.in_key_order().next(BackwardScanDirection))
        number = std::max(number, static_cast<int64>(RowKey::of(last).low_half()));
    reader.close();
    return number;
}

void check_query(const ViewQuery& view_query) {
    if (const char* obstacle = incremental_obstacle(view_query))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot emit final matches for a query that is not incremental"),
                errdetail_internal("%s", obstacle));
    check_capture_privileges(view_query);
    if (!view_query.ordered || view_query.position->descending)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("a view that emits final matches needs an ascending first ORDER BY key"));
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        // Keeps out declare_stream, but not yet the writers.
        LockRelationOid(branch->table, ShareUpdateExclusiveLock);
        check_source_readable(branch->table);
        if (table_kind(branch->table) != StreamKind::append_only)
            ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("cannot emit final matches from \"%s\", which is not append-only",
                           get_rel_name(branch->table)),
                    errhint("Declare a table \"append_only\" with rowmatch.declare_stream, or use "
                            "emit => 'updates'."));
    }
}

class FinalView final : public ViewKind {
    void check_options(const ViewQuery& view_query, const ViewOptions& options) const override {
        const KeyType& key = *view_query.position;
        Distance::parse("lateness", options.lateness, key);
        Distance::parse("max_ahead", options.max_ahead, key);
        if (const Clock* clock = Clock::of(options, key))
            clock->floor_at(GetCurrentTimestamp());  // it may be out of range
    }

    // The stored query has its ties broken: waiting rows must keep their columns whatever becomes
    // of a primary key.
    const Query* define(const Matview& view, const ViewQuery& view_query,
                        const ViewOptions& options) const override {
        check_query(view_query);
        const Query* query = with_event_layout(*analyze_view_query(with_ties_broken(view_query)));
        advise(view, *analyze_view_query(query), options);
        return query;
    }

    List* side_tables(const Matview& view, const ViewQuery& view_query) const override {
        const EventLayout layout(view_query);
        List* tables = NIL;
        for (const SideTable& table :
             {log_table(view, view_query), watermark_table(view, view_query), waiting_table(layout),
              held_table(view, layout), partitions_table(view, layout), failures_table(view_query)})
            tables = lappend(tables, make<SideTable>(table));
        if (view.is_format_1)
            return tables;
        return list_concat(
            tables, list_make3(make<SideTable>(marks_table(layout)), make<SideTable>(place_table()),
                               make<SideTable>(rejected_table(layout))));
    }

    bool captures_changes() const override { return true; }
    bool outlives_sources() const override { return true; }

    Query* whole_query(const ViewQuery& view_query) const override {
        return copyObject(view_query.query);
    }

    bool refresh(RefreshContext& refresh) const override { return refresh_to(refresh, {}); }

    void take_over(RefreshContext& refresh, const ViewQuery* old_query) const override {
        const TakeOver take_over(refresh, *old_query);
        take_over.convert_events();
        WatermarkState& state = read_watermark(refresh);
        state.attempts_expire = false;
        RowBuffer& changes = take_over.take_changes();
        RowBuffer matches(refresh.row_descriptor);
        take_in_and_match(refresh, state, {.position = {}, .changes = &changes}, matches);
        changes.close();
        emit(refresh, matches);
        take_over.replace_log();
    }

    void reset(RefreshContext& refresh) const override {
        check_sources(refresh);
        WatermarkState state;
        state.emitted = last_number_used(refresh);
        for (const SideTable* description :
             each<SideTable>(side_tables(refresh.view, refresh.view_query))) {
            SideRelation table(refresh.view, *description);
            table.remove_all();
            table.close();
        }
        see_own_writes();
        RowBuffer emitted(refresh.row_descriptor);
        take_in_and_match(refresh, state, {}, emitted);
        replace_contents_by_value(refresh, emitted);
        emitted.close();
    }

    std::optional<bool> is_stale(const Matview& view, const ViewQuery& view_query,
                                 const ViewState& state) const override {
        bool stale = !state.populated || has_logged_changes(view, view_query);
        if (!stale && can_move_without_rows(view, view_query))
            ask_rule(view, view_query, GetCurrentTimestamp(),
                     [&](WatermarkRule& rule) { stale = rule.is_due(); });
        return stale;
    }

    bool can_age(const Matview& view, const ViewQuery& view_query) const override {
        return can_move_without_rows(view, view_query);
    }

    TimestampTz next_deadline(const RefreshContext& refresh) const override {
        TimestampTz deadline = DT_NOEND;
        if (can_move_without_rows(refresh.view, refresh.view_query))
            ask_rule(refresh.view, refresh.view_query, refresh.snapshot_time,
                     [&](WatermarkRule& rule) { deadline = rule.next_deadline(); });
        return deadline;
    }
};

}  // namespace

const ViewKind& final_view() {
    static constexpr FinalView kind;
    return kind;
}

void advance_watermark(RefreshContext& refresh, Value position) {
    refresh_to(refresh, {position, false});
    refresh.save_refreshed();
}

void set_watermark(RefreshContext& refresh, Value position) {
    refresh_to(refresh, {position, true});
    refresh.save_refreshed();
}

}  // namespace rowmatch::views

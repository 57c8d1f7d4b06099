#include "views/final/final_view.h"

#include <algorithm>

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"
#include "views/access/trees.h"
#include "views/capture/change_log.h"
#include "views/capture/trigger.h"
#include "views/catalog/stream_kind.h"
#include "views/final/intake.h"
#include "views/final/matching.h"
#include "views/output/difference.h"
#include "views/query/ties.h"

extern "C" {
#include "catalog/pg_inherits.h"
#include "utils/rls.h"
}

namespace rowmatch::views {
namespace {

// Engine code.
bool has_endless_repeat(const Pattern& pattern) {
    return (pattern.kind == Pattern::Kind::repeat && pattern.max.value == unbounded) ||
           std::any_of(pattern.children.begin(), pattern.children.end(), has_endless_repeat);
}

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

// Adds an event with no position for each partition whose next attempt WITHIN has closed.
void add_timeouts(Partitions& partitions, Distance& within, const WatermarkState& state,
                  const EventLayout& layout, Sorter& events) {
    TupleTableSlot* event =
        MakeSingleTupleTableSlot(descriptor_of(layout.event_columns(false)), &TTSOpsVirtual);
    partitions.for_each_open([&](TupleTableSlot* row, Value opened) {
        if (!within.is_exceeded(opened, state.watermark))
            return false;
        copy_columns(row, blank(event), layout.view_query.partition.count);
        events.receive(event);
        return true;
    });
}

void match_settled(RefreshContext& refresh, const EventLayout& layout, WatermarkState& state,
                   Sorter& events, Waiting& waiting, RowBuffer& emitted) {
    Distance* within = Distance::of_within(layout.view_query);
    Partitions partitions(refresh.view, layout);
    const Value watermark = state.watermark;
    if (!watermark.null) {
        waiting.take_before(watermark, [&](TupleTableSlot* event) { events.receive(event); });
        if (within != nullptr)
            add_timeouts(partitions, *within, state, layout, events);
    }

    Matching matching(refresh, layout, partitions, state, within, emitted);
    while (TupleTableSlot* event = events.next()) {
        const Value position = column_of(event, layout.position_column());
        if (position.null ||
            (!watermark.null && layout.view_query.position->compare(position, watermark) < 0))
            matching.add(event);
        else
            waiting.insert(event);
    }
    matching.close();
    partitions.close();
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
    if (refresh.sources.why_unreliable != nullptr)
        ereport(WARNING, errmsg("materialized view \"%s\" may be missing rows", view.name()),
                errdetail_internal("%s", refresh.sources.why_unreliable));
}

// Takes in the new rows, moves the watermark, and matches what is then settled.
void take_in_and_match(RefreshContext& refresh, WatermarkState& state, Value requested,
                       RowBuffer& emitted) {
    const Matview& view = refresh.view;
    const EventLayout layout(refresh.view_query);
    Sorter events(descriptor_of(layout.event_columns(false)), 0, layout.event_order());
    Intake intake(view, layout, state, events);
    if (refresh.state.populated) {
        intake.read_log();
    } else {
        refresh.check_snapshot_covers_sources();
        intake.read_sources();
    }
    Waiting waiting(view, layout);
    intake.finish(waiting, requested);
    match_settled(refresh, layout, state, events, waiting, emitted);
    waiting.close();
    events.close();
    state.write(view, refresh.view_query);
    see_own_writes();
}

// A dump can leave out the rows of any table.
WatermarkState& read_watermark(const RefreshContext& refresh) {
    WatermarkState* state = WatermarkState::read(refresh.view, refresh.view_query);
    if (refresh.state.populated ? state == nullptr : has_rows(refresh.view.table))
        raise_damaged(refresh.view, Damage::to_state, "The record of what it has emitted is lost.");
    return refresh.state.populated ? *state : *make<WatermarkState>();
}

bool refresh_to(RefreshContext& refresh, Value requested) {
    check_sources(refresh);
    WatermarkState& state = read_watermark(refresh);
    if (refresh.state.populated && requested.null &&
        !has_logged_changes(refresh.view, refresh.view_query))
        return false;
    RowBuffer emitted(refresh.row_descriptor);
    take_in_and_match(refresh, state, requested, emitted);
    ViewWriter writer(refresh);
    writer.insert_all(emitted);
    writer.write();
    emitted.close();
    return true;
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
        // As the triggers will, but before the source's kind is relied on.
        LockRelationOid(branch->table, ShareRowExclusiveLock);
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
        if (options.lateness != nullptr)
            Distance::parse("lateness", options.lateness, *view_query.position);
        if (options.max_ahead != nullptr)
            Distance::parse("max_ahead", options.max_ahead, *view_query.position);
    }

    // The stored query has its ties broken: waiting rows must keep their columns whatever becomes
    // of a primary key.
    const Query* define(const Matview& view, const ViewQuery& view_query,
                        const ViewOptions&) const override {
        check_query(view_query);
        const Query* query = with_event_layout(*analyze_view_query(with_ties_broken(view_query)));

        if (Distance::of_within(view_query) == nullptr &&
            call_engine([&] { return has_endless_repeat(parse_spec(view_query.spec).pattern); }))
            ereport(
                NOTICE,
                errmsg("the state of materialized view \"%s\" can grow without bound", view.name()),
                errdetail("Rows are kept for as long as a match that starts at them is possible."),
                errhint("Add WITHIN to the pattern."));
        return query;
    }

    List* side_tables(const Matview& view, const ViewQuery& view_query) const override {
        const EventLayout layout(view_query);
        List* tables = NIL;
        for (const SideTable& table :
             {log_table(view, view_query), watermark_table(view_query), waiting_table(layout),
              held_table(layout), partitions_table(layout), failures_table(view_query)})
            tables = lappend(tables, make<SideTable>(table));
        return tables;
    }

    bool captures_changes() const override { return true; }
    bool outlives_sources() const override { return true; }

    Query* whole_query(const ViewQuery& view_query) const override {
        return copyObject(view_query.query);
    }

    bool refresh(RefreshContext& refresh) const override { return refresh_to(refresh, {}); }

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
        return !state.populated || has_logged_changes(view, view_query);
    }
};

bool is_populated_final(const Matview& view) {
    bool result = false;
    attempt([&] { result = view.options().kind == Kind::final && read_state(view).populated; });
    return result;
}

void warn_of_rows_in(Oid table) {
    for (const Matview* view : each<Matview>(views_reading(table))) {
        if (is_populated_final(*view) && has_rows(table))
            ereport(
                WARNING,
                errmsg("materialized view \"%s\" does not see the rows that table \"%s\" "
                       "already has",
                       view->name(), get_rel_name(table)),
                errdetail("A view that emits final matches takes in rows as they are inserted."),
                errhint("Attach a partition before you fill it."));
    }
}

}  // namespace

const ViewKind& final_view() {
    static constexpr FinalView kind;
    return kind;
}

void advance_watermark(RefreshContext& refresh, Value position) {
    refresh_to(refresh, position);
    refresh.save_refreshed();
}

void warn_of_attached_rows(Oid partition) {
    List* tables = find_all_inheritors(partition, AccessShareLock, nullptr);
    with_latest_snapshot([&] {
        for (int i = 0; i < list_length(tables); i++) {
            if (get_rel_relkind(list_nth_oid(tables, i)) == RELKIND_RELATION)
                warn_of_rows_in(list_nth_oid(tables, i));
        }
    });
}

}  // namespace rowmatch::views

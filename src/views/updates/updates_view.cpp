#include "views/updates/updates_view.h"

#include "views/access/run_sorter.h"
#include "views/capture/change_log.h"
#include "views/capture/place.h"
#include "views/capture/trigger.h"
#include "views/output/difference.h"
#include "views/query/indexes.h"
#include "views/query/ties.h"
#include "views/updates/affected_keys.h"
#include "views/updates/freezing.h"
#include "views/updates/full_scan.h"
#include "views/updates/generation.h"
#include "views/updates/later_steps.h"
#include "views/updates/rebuild/rebuild.h"
#include "views/updates/repair/cost.h"
#include "views/updates/repair/repair.h"

namespace rowmatch::views {
namespace {

void advise_indexes(const ViewQuery& view_query) {
    List* statements = NIL;
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        char* advice = index_statement(view_query, *branch);
        if (advice == nullptr)
            continue;
        String* statement = makeString(advice);
        if (list_member(statements, statement))
            continue;
        statements = lappend(statements, statement);
        ereport(NOTICE,
                errmsg("each refresh will scan table \"%s\", which has no index on the partition "
                       "and order keys",
                       get_rel_name(branch->table)),
                errhint("%s", strVal(statement)));
    }
}

void write_rows(RefreshContext& refresh, RowBuffer& rows, const FailedPartitions& failed) {
    // An empty view has nothing to be compared with, which saves the sort.
    if (!has_rows(refresh.view, refresh.destination)) {
        rows.rewind();
        ViewWriter(refresh).write(rows);
        return;
    }
    RunSorter sorter(refresh.row_descriptor);
    rows.for_each([&](TupleTableSlot* row) { sorter.receive(row); });
    replace_contents(refresh, sorter, [&](const RowKey& key) { return failed.contain(key); });
    sorter.close();
}

// What is frozen stays, so each partition is repaired from its floor.
void recompute_unfrozen(RefreshContext& refresh) {
    Invalidations all(refresh.view_query);
    all.take_whole_partitions();
    add_every_key(refresh, all);
    repair(refresh, all);
    all.close();
    record_sources(refresh.view, refresh.sources, refresh.state.generation);
}

void run_whole_query(RefreshContext& refresh) {
    if (refresh.sources.can_freeze)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("cannot refresh materialized view \"%s\" without losing its frozen matches",
                       refresh.view.name()),
                errdetail_internal("%s", refresh.sources.why_unreliable));
    refresh.check_snapshot_covers_sources();
    discard_log(refresh.view, refresh.view_query);
    begin_generation(refresh);
    keep_only_generation(refresh, ++refresh.state.generation);
    recompute_by_value(refresh);
}

void recompute(RefreshContext& refresh) {
    refresh.check_snapshot_covers_sources();
    discard_log(refresh.view, refresh.view_query);
    if (!refresh.horizon.position.null) {
        recompute_unfrozen(refresh);
        return;
    }
    begin_generation(refresh);
    ResultBuffer results(refresh.view_query, refresh.row_descriptor);
    match_all(refresh, results);
    GenerationWriter writer(refresh);
    repeat_in_scratch([&] {
        const ScanResult* result = results.next();
        if (result != nullptr)
            writer.add(*result);
        return result != nullptr;
    });
    writer.close();
    write_rows(refresh, results.rows, install_generation(refresh));
    results.close();
}

// Returns whether there was anything to do.
bool catch_up(RefreshContext& refresh) {
    const Matview& view = refresh.view;
    const Sources& sources = refresh.sources;
    if (const char* why =
            sources.why_unreliable ? sources.why_unreliable : sources.why_unrepeatable)
        ereport(NOTICE, errmsg("recomputing all of materialized view \"%s\"", view.name()),
                errdetail_internal("%s", why));

    if (sources.needs_whole_query) {
        run_whole_query(refresh);
        return true;
    }

    read_horizon(refresh);
    Invalidations invalid(refresh.view_query);
    invalid.ignore_before(refresh.horizon.position);
    if (refresh.horizon.position.null)
        invalid.limit_to(most_invalidations_to_repair(sources));

    // A new view has no record of its sources, so all of them are invalid.
    const bool is_record_old = compare_sources(view, sources, refresh.state.generation, invalid);
    if (!invalid.is_empty())
        refresh.check_snapshot_covers_sources();
    if (!invalid.covers_everything())
        consume_log(view, refresh.view_query, invalid);
    find_affected_keys(refresh, invalid);

    bool is_recomputed = false;
    if (!invalid.is_empty()) {
        LaterSteps later_steps(refresh);
        is_recomputed = invalid.covers_everything() ||
                        (invalid.count_unread() > 0 && !repair(refresh, invalid));
        if (is_recomputed)
            recompute(refresh);
        later_steps.run(invalid);
        advance_horizon(refresh);
    }
    if (is_record_old && !is_recomputed)
        record_sources(view, sources, refresh.state.generation);
    invalid.close();
    return is_record_old || !invalid.is_empty();
}

class UpdatesView final : public ViewKind {
    void check_options(const ViewQuery& view_query, const ViewOptions& options) const override {
        if (options.freeze_after != nullptr)
            check_freeze_after(view_query, options.freeze_after);
    }

    const Query* define(const Matview& view, const ViewQuery& view_query,
                        const ViewOptions&) const override {
        check_capture_privileges(view_query);
        if (view.id != 0)
            check_keeps_frozen(view, view_query);
        advise_indexes(view_query);
        return view_query.stored;
    }

    List* side_tables(const Matview& view, const ViewQuery& view_query) const override {
        SideTable segments = segments_table(view_query);
        if (view.is_format_1)
            segments.columns = list_truncate(
                segments.columns, list_length(segments.columns) - Segment::columns_since_format_1);
        List* tables = step_tables(view_query);
        for (const SideTable& table :
             {log_table(view, view_query), segments, failures_table(view_query), staging_table(),
              pending_table(view_query), progress_table(view_query)})
            tables = lappend(tables, make<SideTable>(table));
        if (view.is_format_1)
            return tables;
        for (const SideTable& table :
             {sources_table(view_query), horizon_table(view_query), place_table()})
            tables = lappend(tables, make<SideTable>(table));
        return tables;
    }

    bool captures_changes() const override { return true; }

    Query* whole_query(const ViewQuery& view_query) const override {
        return with_ties_broken(view_query);
    }

    void compute(RefreshContext& refresh, RowReceiver& receiver) const override {
        read_horizon(refresh);
        if (refresh.horizon.position.null) {
            ViewKind::compute(refresh, receiver);
            return;
        }
        refresh.state = read_state(refresh.view);
        const LaterSteps later_steps(refresh);
        RowBuffer rows(refresh.row_descriptor);
        match_after_frozen(refresh, rows);
        refresh.write_to({});
        run_later_steps(refresh.view_query, rows, receiver);
        rows.close();
    }

    // Without a log to rely on, only one snapshot gives a right result. The stages write only the
    // view's own table, and all of it.
    bool rebuilds_in_stages(const Sources& sources) const override {
        return sources.are_reliable() && !sources.can_freeze && sources.view_query->steps == NIL;
    }

    // So that matches freeze before anything is dropped from the sources.
    void follow_options(RefreshContext& context, const ViewOptions&) const override {
        if (context.view.options().freeze_after == nullptr)
            return;
        if (context.state.rebuilding)
            discard_rebuild(context);
        refresh(context);
        advance_horizon(context);
        context.save_refreshed();
    }

    bool refresh(RefreshContext& refresh) const override {
        const bool changed = catch_up(refresh);
        while (changed && refresh.sources.are_out_of_date(refresh.view)) {
            refresh.retake_snapshot();
            catch_up(refresh);
        }
        return changed;
    }

    void reset(RefreshContext& context) const override {
        discard_rebuild(context);
        keep_only_generation(context, -1);
        clear_horizon(context);
        refresh(context);
    }

    std::optional<bool> is_stale(const Matview& view, const ViewQuery& view_query,
                                 const ViewState& state) const override {
        if (view.is_format_1 || has_logged_changes(view, view_query))
            return true;
        Invalidations invalid(view_query);
        compare_sources(view, inspect_sources(view, view_query, false), state.generation, invalid);
        invalid.close();
        return !invalid.is_empty();
    }
};

}  // namespace

const ViewKind& updates_view() {
    static constexpr UpdatesView kind;
    return kind;
}

}  // namespace rowmatch::views

#include "views/updates/updates_view.h"

#include "views/capture/change_log.h"
#include "views/capture/trigger.h"
#include "views/output/difference.h"
#include "views/query/indexes.h"
#include "views/query/ties.h"
#include "views/updates/full_scan.h"
#include "views/updates/generation.h"
#include "views/updates/rebuild/rebuild.h"
#include "views/updates/repair/cost.h"
#include "views/updates/repair/repair.h"

extern "C" {
#include "utils/inval.h"
}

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
    if (!has_rows(refresh.view.table)) {
        ViewWriter writer(refresh);
        writer.insert_all(rows);
        writer.write();
        return;
    }
    Sorter sorter(refresh.row_descriptor);
    rows.for_each([&](TupleTableSlot* row) { sorter.receive(row); });
    replace_contents(refresh, sorter, [&](const RowKey& key) { return failed.contain(key); });
    sorter.close();
}

void recompute(RefreshContext& refresh) {
    refresh.check_snapshot_covers_sources();
    discard_log(refresh.view, refresh.view_query);
    begin_generation(refresh);
    if (refresh.sources.distributed) {
        keep_only_generation(refresh, ++refresh.state.generation);
        recompute_by_value(refresh);
        return;
    }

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

    // A new view has no record of its sources, so all of them are invalid.
    Invalidations invalid(refresh.view_query);
    invalid.limit_to(most_invalidations_to_repair(sources));
    const bool is_record_old = compare_sources(view, sources, refresh.state.generation, invalid);
    if (!invalid.covers_everything())
        consume_log(view, refresh.view_query, invalid);

    if (invalid.covers_everything() || (!invalid.is_empty() && !repair(refresh, invalid)))
        recompute(refresh);
    else if (is_record_old)
        record_sources(view, sources, refresh.state.generation);
    invalid.close();
    return is_record_old || !invalid.is_empty();
}

// ATTACH PARTITION does not wait for our locks.
bool sources_changed_meanwhile(const RefreshContext& refresh) {
    AcceptInvalidationMessages();
    return !inspect_sources(refresh.view, refresh.view_query, false).equal(refresh.sources);
}

class UpdatesView final : public ViewKind {
    const Query* define(const Matview&, const ViewQuery& view_query,
                        const ViewOptions&) const override {
        check_capture_privileges(view_query);
        advise_indexes(view_query);
        return view_query.stored;
    }

    List* side_tables(const Matview& view, const ViewQuery& view_query) const override {
        List* tables = NIL;
        for (const SideTable& table :
             {log_table(view, view_query), segments_table(view_query), failures_table(view_query),
              staging_table(), pending_table(view_query), progress_table(view_query)})
            tables = lappend(tables, make<SideTable>(table));
        return view.is_format_1 ? tables : lappend(tables, make<SideTable>(sources_table()));
    }

    bool captures_changes() const override { return true; }

    Query* whole_query(const ViewQuery& view_query) const override {
        return with_ties_broken(view_query);
    }

    // Without a log to rely on, only one snapshot gives a right result.
    bool rebuilds_in_stages(const Sources& sources) const override {
        return sources.are_reliable();
    }

    bool refresh(RefreshContext& refresh) const override {
        const bool changed = catch_up(refresh);
        while (changed && sources_changed_meanwhile(refresh)) {
            refresh.retake_snapshot();
            catch_up(refresh);
        }
        return changed;
    }

    void reset(RefreshContext& context) const override {
        discard_rebuild(context);
        keep_only_generation(context, -1);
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

#include "views/final/final_view.h"

#include <algorithm>

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"
#include "views/access/trees.h"
#include "views/capture/trigger.h"
#include "views/catalog/stream_kind.h"
#include "views/final/intake.h"
#include "views/final/matching.h"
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

WatermarkState& read_watermark(const Matview& view) {
    WatermarkState* clock = WatermarkState::read(view);
    if (clock == nullptr)
        elog(ERROR, "materialized view %d has no clock", view.id);
    return *clock;
}

// Adds an event with no position for each partition whose next attempt WITHIN has closed.
void add_timeouts(Partitions& partitions, Distance& within, const WatermarkState& clock,
                  const EventLayout& layout, Sorter& events) {
    TupleTableSlot* event =
        MakeSingleTupleTableSlot(descriptor_of(layout.event_columns(false)), &TTSOpsVirtual);
    partitions.for_each_open([&](TupleTableSlot* row, Value opened) {
        if (!within.is_exceeded(opened, clock.watermark))
            return false;
        copy_columns(row, blank(event), layout.view_query.partition.count);
        events.add(event);
        return true;
    });
}

void match_settled(RefreshContext& refresh, const EventLayout& layout, WatermarkState& clock,
                   Sorter& events, Waiting& waiting) {
    Distance* within = Distance::of_within(layout.view_query);
    Partitions partitions(refresh.view, layout);
    const Value watermark = clock.watermark;
    if (!watermark.null) {
        waiting.take_before(watermark, [&](TupleTableSlot* event) { events.add(event); });
        if (within != nullptr)
            add_timeouts(partitions, *within, clock, layout, events);
    }

    Matching matching(refresh, layout, partitions, clock, within);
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

void warn_of_rows_in(Oid table) {
    for (const Matview* view : each<Matview>(views_reading(table))) {
        if (view->emits_final && view->populated && has_rows(table))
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

Query* final_definition(const ViewQuery& view_query) {
    if (!view_query.ordered || view_query.position->descending)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("a view that emits final matches needs an ascending first ORDER BY key"));
    for (const Branch* branch : each<Branch>(view_query.branches)) {
        check_source_readable(branch->table);
        if (table_kind(branch->table) != StreamKind::append_only)
            ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("cannot emit final matches from \"%s\", which is not append-only",
                           get_rel_name(branch->table)),
                    errhint("Declare a table \"append_only\" with rowmatch.declare_stream, or use "
                            "emit => 'updates'."));
    }

    // What was a WITH query needs an alias in order to be dumped.
    Query* query = with_ties_broken(view_query);
    find_node(as_node(query), [](Node* node, int) {
        if (!IsA(node, RangeTblEntry))
            return false;
        auto* entry = castNode(RangeTblEntry, node);
        if (entry->rtekind == RTE_SUBQUERY && entry->alias == nullptr)
            entry->alias = copyObject(entry->eref);
        return false;
    });
    return query;
}

void create_final_state(const Matview& view, const ViewQuery& view_query,
                        const FinalOptions& options) {
    if (options.lateness != nullptr)
        Distance::parse("lateness", options.lateness, *view_query.position);
    if (options.max_ahead != nullptr)
        Distance::parse("max_ahead", options.max_ahead, *view_query.position);
    create_stores(view, EventLayout(view_query));

    WatermarkState clock;
    clock.lateness = options.lateness;
    clock.max_ahead = options.max_ahead;
    clock.write(view);

    if (Distance::of_within(view_query) == nullptr &&
        call_engine([&] { return has_endless_repeat(parse_spec(view_query.spec).pattern); }))
        ereport(NOTICE,
                errmsg("the state of materialized view \"%s\" can grow without bound", view.name()),
                errdetail("Rows are kept for as long as a match that starts at them is possible."),
                errhint("Add WITHIN to the pattern."));
}

bool refresh_final(RefreshContext& refresh) {
    const Matview& view = refresh.view;
    for (const Branch* branch : each<Branch>(refresh.view_query->branches)) {
        check_source_readable(branch->table);
        if (table_kind(branch->table) != StreamKind::append_only)
            ereport(WARNING,
                    errmsg("table \"%s\" is no longer append-only", get_rel_name(branch->table)),
                    errdetail("Materialized view \"%s\" does not see updates.", view.name()));
    }
    if (refresh.sources.why_unreliable != nullptr)
        ereport(WARNING, errmsg("materialized view \"%s\" may be missing rows", view.name()),
                errdetail_internal("%s", refresh.sources.why_unreliable));

    WatermarkState& clock = read_watermark(view);
    if (view.populated && clock.requested.null && !has_rows(part_oid(view, Part::log)))
        return false;

    const EventLayout layout(*refresh.view_query);
    Sorter events(descriptor_of(layout.event_columns(false)), 0, layout.event_order());
    Intake intake(view, layout, clock, events);
    if (view.populated) {
        intake.read_log();
    } else {
        refresh.check_snapshot_covers_sources();
        intake.read_sources();
    }
    Waiting waiting(view, layout);
    intake.finish(waiting);
    match_settled(refresh, layout, clock, events, waiting);
    waiting.close();
    events.close();
    clock.write(view);
    see_own_writes();
    return true;
}

void request_watermark(RefreshContext& refresh, const char* position) {
    const KeyType& type = *refresh.view_query->position;
    WatermarkState& clock = read_watermark(refresh.view);
    raise_to(&clock.requested, parse_value(position, type.type), type);
    clock.write(refresh.view);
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

void require_recomputable(const Matview& view, const char* action) {
    if (view.emits_final && view.populated)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("cannot %s materialized view \"%s\", which emits final matches", action,
                       view.name()),
                errdetail("Its sources need not hold the rows that it has matched."));
}

}  // namespace rowmatch::views

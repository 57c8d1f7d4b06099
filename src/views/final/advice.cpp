#include "views/final/advice.h"

#include <algorithm>

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"
#include "pg/markers.h"
#include "views/access/attempt.h"
#include "views/access/table.h"
#include "views/access/trees.h"
#include "views/final/clock.h"
#include "views/final/finality_check.h"
#include "views/final/upstream.h"
#include "views/query/executor.h"

namespace rowmatch::views {
namespace {

// Engine code, down to PatternTraits.

bool is_endless_repeat(const Pattern& pattern) {
    return pattern.kind == Pattern::Kind::repeat && pattern.max.value == unbounded;
}

bool has_endless_repeat(const Pattern& pattern) {
    return is_endless_repeat(pattern) || std::ranges::any_of(pattern.children, has_endless_repeat);
}

// Whether every way through the pattern passes a part of which `is_so` holds.
template <class Test>
bool always_passes(const Pattern& pattern, Test is_so) {
    const auto passes = [&](const Pattern& child) { return always_passes(child, is_so); };
    if (is_so(pattern))
        return true;
    if (pattern.kind == Pattern::Kind::alternation)
        return std::ranges::all_of(pattern.children, passes);
    return (pattern.kind != Pattern::Kind::repeat || pattern.min.value > 0) &&
           std::ranges::any_of(pattern.children, passes);
}

struct PatternTraits {
    bool is_window;
    bool is_endless;  // as far as the pattern and the frame go
    bool needs_end;
    bool takes_every_row;  // by a greedy repeat of a variable with no DEFINE
};

PatternTraits traits_of(const char* spec_text, const List* defined) {
    const PatternSpec spec = parse_spec(spec_text);
    const auto takes_every_row = [&](const Pattern& part) {
        if (!is_endless_repeat(part) || part.reluctant ||
            part.children[0].kind != Pattern::Kind::variable)
            return false;
        for (const char* name : each<char>(defined)) {
            if (spec.variables[part.children[0].variable] == name)
                return false;
        }
        return true;
    };
    const auto is_end = [](const Pattern& part) {
        return part.kind == Pattern::Kind::partition_end;
    };
    const bool seeks = spec.frame && spec.frame->seek;
    return {spec.frame.has_value(),
            !spec.has_bounded_frame() && (seeks || has_endless_repeat(spec.pattern)),
            always_passes(spec.pattern, is_end),
            !spec.has_bounded_frame() && always_passes(spec.pattern, takes_every_row)};
}

List* defined_variables(const ViewQuery& view_query) {
    List* names = NIL;
    find_node(as_node(clause_marker(find_clause(view_query.query))), [&](Node* node, int) {
        if (marker_of(node) == Marker::define)
            names = lappend(
                names, marker_text(static_cast<Node*>(linitial(castNode(FuncExpr, node)->args))));
        return false;
    });
    return names;
}

// Only a running scan knows, so this starts one on a row of NULLs.
bool attempts_expire(const EventLayout& layout) {
    struct Discard final : RowReceiver {
        void receive(TupleTableSlot*) override {}
    } discard;
    RowBuffer rows(layout.numbered_descriptor());
    TupleTableSlot* row = rows.new_row();
    set_column(row, layout.event_width() + EventLayout::partition_number, int8_value(0));
    rows.receive(row);

    PartitionScan scan;
    scan.rows = scan.start.row = 1;
    FinalityCheck check(layout.view_query, &scan, CurrentMemoryContext, false);
    const Observation observation{&check};
    attempt([&] {
        execute(plan_over_buffer(layout.matches_of_events()), discard,
                {.observation = &observation, .buffer = &rows});
    });
    rows.close();
    return check.attempts_expire().value_or(false);
}

bool has_filter(Query* query) {
    return find_node(as_node(query), [](Node* node, int) {
        return IsA(node, FromExpr) && castNode(FromExpr, node)->quals != nullptr;
    });
}

void advise_on_pattern(const Matview& view, const EventLayout& layout) {
    const ViewQuery& view_query = layout.view_query;
    const List* defined = defined_variables(view_query);
    const PatternTraits traits = call_engine([&] { return traits_of(view_query.spec, defined); });
    const bool has_within = Distance::of_within(view_query) != nullptr;

    if (traits.needs_end)
        ereport(WARNING, errmsg("materialized view \"%s\" can never emit a match", view.name()),
                errdetail("Its pattern needs $, and a stream has no end."),
                errhint("To match the absence of a row, end the pattern with NOT and a variable, "
                        "and add WITHIN."));
    else if (traits.takes_every_row && !has_within)
        ereport(
            WARNING, errmsg("materialized view \"%s\" can never emit a match", view.name()),
            errdetail("Its pattern repeats a variable that any row passes, so a longer match is "
                      "always possible."),
            errhint("Define the variable, or bound the repeat."));
    else if (traits.is_endless && !has_within && !attempts_expire(layout))
        ereport(NOTICE,
                errmsg("the state of materialized view \"%s\" can grow without bound", view.name()),
                errdetail("Rows are kept for as long as a match that starts at them is possible."),
                traits.is_window
                    ? errhint("End the frame at n FOLLOWING, or bound the ORDER BY key in DEFINE.")
                    : errhint("Add WITHIN to the pattern."));
}

void advise_on_watermark(const Matview& view, const EventLayout& layout,
                         const ViewOptions& options) {
    const ViewQuery& view_query = layout.view_query;
    if (options.max_delay != nullptr || Upstream::all_of(view_query, options, true) != NIL)
        return;
    const bool has_time_key = Clock::suits(*view_query.position);
    if (options.watermark_per != nullptr && strcmp(options.watermark_per, "partition") == 0)
        ereport(WARNING,
                errmsg("a partition of materialized view \"%s\" that falls silent never settles",
                       view.name()),
                errdetail("With watermark_per => 'partition', only a key's own rows move its "
                          "watermark."),
                has_time_key
                    ? errhint("Set max_delay, or call rowmatch.advance_watermark.")
                    : errhint("Call rowmatch.advance_watermark, or order by a time and set "
                              "max_delay."));
    else if (has_time_key && has_filter(layout.events_of_sources()))
        ereport(NOTICE,
                errmsg("matches of materialized view \"%s\" can be delayed by its input's filter",
                       view.name()),
                errdetail("Only rows that pass the filter move the watermark."),
                errhint("Set max_delay, so that the clock moves it too."));
}

}  // namespace

void advise(const Matview& view, const ViewQuery& view_query, const ViewOptions& options) {
    const EventLayout layout(view_query);
    advise_on_pattern(view, layout);
    advise_on_watermark(view, layout, options);
}

}  // namespace rowmatch::views

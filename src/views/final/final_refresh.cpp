#include "views/final/final_refresh.h"

#include "views/capture/change_log.h"
#include "views/final/intake.h"
#include "views/final/matching.h"

namespace rowmatch::views {
namespace {

void reopen(const Matview& view, const EventLayout& layout, Value watermark) {
    Stores stores(view, layout, false, RowExclusiveLock);
    stores.partitions.reopen(watermark, stores.waiting);
    if (!watermark.null)
        stores.marks.forget_all();
    stores.close();
    see_own_writes();
}

// They failed before the option was set, or in a way that it cannot skip.
bool has_failures_to_skip(const RefreshContext& refresh) {
    return refresh.view.options().on_error != nullptr &&
           has_rows(refresh.view, failures_table(refresh.view_query));
}

// Adds an event with only a key for each.
void add_failed_partitions(const RefreshContext& refresh, const EventLayout& layout,
                           Sorter& events) {
    TupleTableSlot* event =
        MakeSingleTupleTableSlot(descriptor_of(layout.event_columns(false)), &TTSOpsVirtual);
    FailureStore failures(refresh.view, refresh.view_query, refresh.state.generation);
    for (int i = 0; i < failures.count(); i++) {
        refresh.view_query.partition.write(blank(event), 0, failures.partition(i));
        events.receive(event);
    }
    failures.close();
}

class Refresh {
  public:
    Refresh(RefreshContext& refresh, const EventLayout& layout, const EventOrigins& origins,
            WatermarkState& state, WatermarkRule& rule)
        : refresh_(refresh),
          layout_(layout),
          state_(state),
          rule_(rule),
          moved_(layout, origins),
          rejections_(refresh.view, layout, origins, state),
          events_(descriptor_of(layout.event_columns(false)), layout.event_order()) {}

    void run(const WatermarkRequest& request, RowBuffer& matches) {
        take_in(request);
        rule_.advance(request.position, events_);
        if (request.has_new_query())
            rule_.hand_over_reopened_keys();
        if (has_failures_to_skip(refresh_))
            add_failed_partitions(refresh_, layout_, events_);
        match_settled(matches);
        events_.close();
        rejections_.close();
    }

  private:
    void take_in(const WatermarkRequest& request);
    void match_settled(RowBuffer& matches);

    RefreshContext& refresh_;
    const EventLayout& layout_;
    WatermarkState& state_;
    WatermarkRule& rule_;
    MovedRows moved_;
    Rejections rejections_;
    Sorter events_;
};

void Refresh::take_in(const WatermarkRequest& request) {
    Intake intake(refresh_.view, layout_, rule_, rejections_, events_);
    if (request.sets_back) {
        state_.late_rows -= take_late_rows(refresh_.view, layout_, request.position, intake);
        see_own_writes();
    }
    if (refresh_.state.populated) {
        intake.read_log(request.changes);
    } else {
        refresh_.check_snapshot_covers_sources();
        intake.read_sources();
    }
    state_.late_rows += intake.finish(moved_);
}

void Refresh::match_settled(RowBuffer& matches) {
    Matching matching(refresh_, layout_, rule_, state_, rejections_, matches);
    while (TupleTableSlot* event = events_.next()) {
        if (refresh_.state.populated && moved_.is_repeat(event))
            continue;
        const Value position = column_of(event, layout_.position_column());
        if (position.null ||
            is_below(position, rule_.watermark_of(event), *layout_.view_query.position))
            matching.add(event);
        else
            rule_.stores().waiting.insert(event);
    }
    matching.close();
}

}  // namespace

bool take_in_and_match(RefreshContext& refresh, WatermarkState& state,
                       const WatermarkRequest& request, RowBuffer& matches) {
    const Matview& view = refresh.view;
    const bool has_work = !refresh.state.populated || !request.position.null ||
                          request.has_new_query() || state.is_from_format_1 ||
                          has_logged_changes(view, refresh.view_query) ||
                          has_failures_to_skip(refresh);
    if (!has_work && !can_move_without_rows(view, refresh.view_query))
        return false;

    const EventLayout layout(refresh.view_query);
    const EventOrigins origins(layout);
    if (request.sets_back) {
        reopen(view, layout, request.position);
        state.highest = {};
        state.watermark = request.position;
    } else if (state.is_from_format_1) {
        reopen(view, layout, {});
    }

    WatermarkRule& rule =
        WatermarkRule::open({view, layout, origins, state, refresh.snapshot_time, true});
    const bool works = has_work || rule.would_move();
    if (works) {
        Refresh(refresh, layout, origins, state, rule).run(request, matches);
        state.write(view, refresh.view_query);
    }
    rule.close();
    see_own_writes();
    return works;
}

}  // namespace rowmatch::views

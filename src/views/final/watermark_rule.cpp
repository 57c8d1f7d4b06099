#include "views/final/watermark_rule.h"

#include "views/access/role.h"

namespace rowmatch::views {

bool can_move_without_rows(const Matview& view, const ViewQuery& view_query) {
    return view.options().max_delay != nullptr ||
           find_matview(view_query.branch(0).table) != nullptr;
}

WatermarkRule& WatermarkRule::open(const Setup& setup) {
    WatermarkRule* rule = open_chain_rule(setup);
    return rule != nullptr ? *rule : *open_row_rule(setup);
}

WatermarkRule::WatermarkRule(const Setup& setup, bool by_key)
    : view_(setup.view),
      layout_(setup.layout),
      type_(*layout_.view_query.position),
      state_(setup.state),
      now_(setup.now),
      clock_(Clock::of(view_.options(), type_)),
      context_(CurrentMemoryContext),
      stores_(view_, layout_, by_key && setup.writes,
              setup.writes ? RowExclusiveLock : AccessShareLock),
      keys_have_marks_(!stores_.marks.highest_watermark().null),
      key_event_(
          MakeSingleTupleTableSlot(descriptor_of(layout_.event_columns(false)), &TTSOpsVirtual)),
      key_context_(new_context()) {}

Value WatermarkRule::watermark_of(TupleTableSlot* row) {
    if (!keys_have_marks_)
        return state_.watermark;
    const KeyTypes& key_types = layout_.view_query.partition;
    if (key_ == nullptr || key_types.compare(row, key_) != 0) {
        MemoryContextReset(key_context_);
        in_context(key_context_, [&] {
            key_ = key_types.read(row, 0);
            key_watermark_ = stores_.marks.of_key(key_).watermark;
        });
    }
    return higher_of(state_.watermark, key_watermark_, type_);
}

Value WatermarkRule::lowest_to_come(const Value* key) {
    return higher_of(state_.watermark, stores_.marks.of_key(key).watermark, type_);
}

Value WatermarkRule::ceiling() {
    return higher_of(state_.watermark, stores_.marks.highest_watermark(), type_);
}

Value WatermarkRule::floor() {
    return clock_ != nullptr ? clock_->floor_at(now_) : Value{};
}

Value WatermarkRule::first_due_from(Value position) {
    const Value event = stores_.waiting.by_position().first_from(position);
    const Value deadline = stores_.partitions.by_deadline().first_from(position);
    return event.null || deadline.null ? higher_of(event, deadline, type_)
                                       : lower_of(event, deadline, type_);
}

TimestampTz WatermarkRule::next_deadline() {
    return clock_ != nullptr ? clock_->time_past(first_due_from(state_.watermark), now_) : DT_NOEND;
}

bool WatermarkRule::is_due() {
    const Value first = first_due_from({});
    return !first.null && is_below(first, higher_of(state_.watermark, floor(), type_), type_);
}

bool WatermarkRule::would_move() {
    return is_below(state_.watermark, floor(), type_) || is_due();
}

void WatermarkRule::hand_over_key(TupleTableSlot* row) {
    copy_columns(row, blank(key_event_), layout_.view_query.partition.count);
    due_->receive(key_event_);
}

void WatermarkRule::advance(Value requested, RowReceiver& due) {
    due_ = &due;
    const auto raise = [&](Value position) {
        state_.watermark = type_.copy(higher_of(state_.watermark, position, type_));
    };
    raise(requested);
    raise(floor());
    raise(follow_rows());

    PositionCursor& events = stores_.waiting.by_position();
    events.seek(BTLessStrategyNumber, state_.watermark);
    while (TupleTableSlot* event = events.next()) {
        due.receive(event);
        stores_.waiting.remove(event);
    }
    PositionCursor& deadlines = stores_.partitions.by_deadline();
    deadlines.seek(BTLessStrategyNumber, state_.watermark);
    while (TupleTableSlot* row = deadlines.next())
        hand_over_key(row);
    stores_.marks.forget_keys_up_to(state_.watermark);
    see_own_writes();

    follow_keys();
    see_own_writes();
    key_ = nullptr;
}

void WatermarkRule::hand_over_reopened_keys() {
    PositionCursor& deadlines = stores_.partitions.by_deadline();
    deadlines.seek(BTLessStrategyNumber, stores_.marks.highest_watermark());
    while (TupleTableSlot* row = deadlines.next()) {
        if (is_below(stores_.partitions.state_in(row).deadline, watermark_of(row), type_))
            hand_over_key(row);
    }
}

void WatermarkRule::raise_key(const Value* key, const Mark& old, const Mark& mark) {
    if (!is_below(higher_of(state_.watermark, old.watermark, type_), mark.watermark, type_))
        return;
    stores_.marks.put_key(key, mark);
    keys_have_marks_ = true;

    IndexCursor& events = stores_.waiting.of_key(key, BTLessStrategyNumber, mark.watermark);
    while (TupleTableSlot* event = events.next()) {
        due_->receive(event);
        stores_.waiting.remove(event);
    }
    if (TupleTableSlot* row = stores_.partitions.find(key)) {
        const Value deadline = stores_.partitions.state_in(row).deadline;
        if (!deadline.null && is_below(deadline, mark.watermark, type_))
            hand_over_key(row);
    }
}

}  // namespace rowmatch::views

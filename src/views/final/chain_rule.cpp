// The rule of a final view over other final views: its watermarks are theirs, less what they have
// yet to decide (upstream.h). Its own rows move nothing.
//
// An attempt can end upstream without a match, and so without a row here. A refresh therefore asks
// about each key that has a new row, and each whose waiting row or deadline the watermark upstream
// has passed. The latter costs a few index lookups for each key that an attempt is holding up.
#include <algorithm>
#include <optional>

#include "views/access/role.h"
#include "views/access/sorter.h"
#include "views/capture/change_log.h"
#include "views/final/upstream.h"
#include "views/final/watermark_rule.h"
#include "views/query/stability.h"

namespace rowmatch::views {
namespace {

class ChainRule final : public WatermarkRule {
  public:
    ChainRule(const Setup& setup, List* upstreams, bool by_key);

  private:
    void close() override;
    TimestampTz next_deadline() override;
    bool is_due() override;
    Value lowest_to_come(const Value* key) override;
    Value ceiling() override;
    void count(TupleTableSlot* event) override;
    Value floor() override;
    void follow_keys() override;

    TimestampTz next_deadline_from(const List* upstreams);
    bool has_caught_up();

    template <class Ask>
    Value lowest_upstream(Ask ask) {
        Value lowest = ask(*static_cast<Upstream*>(linitial(upstreams_)));
        for (int i = 1; i < list_length(upstreams_); i++)
            lowest = lower_of(lowest, ask(*static_cast<Upstream*>(list_nth(upstreams_, i))), type_);
        return lowest;
    }

    Value upstream_watermark(const Value* key) {
        return lowest_upstream([&](Upstream& upstream) { return upstream.watermark_of(key); });
    }

    Value upstream_ceiling() {
        return lowest_upstream([](Upstream& upstream) { return upstream.ceiling(); });
    }

    // Calls `visit` with each waiting event or partition's row that may have fallen due, and the
    // position at which it does.
    template <class Visit>
    void for_each_candidate(Visit visit) {
        const Value ceiling = upstream_ceiling();
        PositionCursor& events = stores_.waiting.by_position();
        events.seek(BTLessStrategyNumber, ceiling);
        while (TupleTableSlot* event = events.next())
            visit(event, column_of(event, layout_.position_column()));
        PositionCursor& deadlines = stores_.partitions.by_deadline();
        deadlines.seek(BTLessStrategyNumber, ceiling);
        while (TupleTableSlot* row = deadlines.next())
            visit(row, stores_.partitions.state_in(row).deadline);
    }

    List* upstreams_;
    Sorter* keys_ = nullptr;  // to ask about; null if all keys have one watermark
    TupleTableSlot* key_row_ = nullptr;
    std::optional<bool> has_caught_up_;
};

ChainRule::ChainRule(const Setup& setup, List* upstreams, bool by_key)
    : WatermarkRule(setup, by_key), upstreams_(upstreams) {
    for (Upstream* upstream : each<Upstream>(upstreams))
        upstream->open(now_);
    if (by_key) {
        const KeyTypes& key_types = layout_.view_query.partition;
        TupleDesc descriptor = descriptor_of(add_columns(NIL, "partition", key_types));
        keys_ = make<Sorter>(descriptor, key_types);
        key_row_ = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual);
    }
}

void ChainRule::close() {
    if (keys_ != nullptr)
        keys_->close();
    for (Upstream* upstream : each<Upstream>(upstreams_))
        upstream->close();
    WatermarkRule::close();
}

Value ChainRule::floor() {
    return higher_of(WatermarkRule::floor(),
                     lowest_upstream([](Upstream& upstream) { return upstream.floor(); }), type_);
}

bool ChainRule::is_due() {
    bool due = WatermarkRule::is_due();
    if (due || keys_ == nullptr)
        return due;
    MemoryContext scratch = new_context();
    for_each_candidate([&](TupleTableSlot* row, Value position) {
        in_scratch(scratch, [&] {
            const KeyTypes& key_types = layout_.view_query.partition;
            due = due || is_below(position, upstream_watermark(key_types.read(row, 0)), type_);
        });
    });
    return due;
}

bool ChainRule::has_caught_up() {
    if (!has_caught_up_.has_value())
        has_caught_up_ = WatermarkState::read(view_, layout_.view_query) != nullptr &&
                         !has_logged_changes(view_, layout_.view_query) && !is_due();
    return *has_caught_up_;
}

// A key with nothing due is not asked about, so its stored watermark falls behind.
Value ChainRule::lowest_to_come(const Value* key) {
    return higher_of(WatermarkRule::lowest_to_come(key),
                     has_caught_up() ? upstream_watermark(key) : Value{}, type_);
}

Value ChainRule::ceiling() {
    return higher_of(WatermarkRule::ceiling(), has_caught_up() ? upstream_ceiling() : Value{},
                     type_);
}

void ChainRule::count(TupleTableSlot* event) {
    if (keys_ == nullptr)
        return;
    copy_columns(event, blank(key_row_), layout_.view_query.partition.count);
    keys_->receive(key_row_);
}

void ChainRule::follow_keys() {
    if (keys_ == nullptr)
        return;
    for_each_candidate([&](TupleTableSlot* row, Value) { count(row); });
    const KeyTypes& key_types = layout_.view_query.partition;
    MemoryContext scratch = new_context();
    for (TupleTableSlot* row = keys_->next(); row != nullptr;) {
        in_scratch(scratch, [&] {
            const Value* key = key_types.read(row, 0);
            raise_key(key, stores_.marks.of_key(key), {{}, upstream_watermark(key), {}});
            while (row != nullptr && key_types.compare(row, key) == 0)
                row = keys_->next();
        });
    }
}

// A clock anywhere upstream moves this view too. If its time had come before this transaction
// began, then the worker does not refresh that view, and waking again would be in vain.
TimestampTz ChainRule::next_deadline_from(const List* upstreams) {
    check_stack_depth();
    TimestampTz earliest = DT_NOEND;
    for (const Upstream* upstream : each<Upstream>(upstreams)) {
        const ViewOptions& options = upstream->view.options();
        const Value due = first_due_from(upstream->state->watermark);
        with_settings([&] {
            apply_settings(upstream->view, options.settings);
            if (const Clock* clock = Clock::of(options, type_))
                earliest = std::min(earliest,
                                    clock->time_past(due, GetCurrentTransactionStartTimestamp()));
        });
        earliest =
            std::min(earliest, next_deadline_from(Upstream::all_of(upstream->view_query, options)));
    }
    return earliest;
}

TimestampTz ChainRule::next_deadline() {
    return std::min(WatermarkRule::next_deadline(), next_deadline_from(upstreams_));
}

}  // namespace

WatermarkRule* open_chain_rule(const WatermarkRule::Setup& setup) {
    const ViewQuery& view_query = setup.layout.view_query;
    List* upstreams = Upstream::all_of(view_query, setup.view.options());
    bool by_key = false;
    for (const Upstream* upstream : each<Upstream>(upstreams))
        by_key |= upstream->has_same_keys() && view_query.partition.count > 0;
    return upstreams != NIL ? make<ChainRule>(setup, upstreams, by_key) : nullptr;
}

}  // namespace rowmatch::views

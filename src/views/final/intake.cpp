#include "views/final/intake.h"

#include "views/capture/change_log.h"
#include "views/query/executor.h"

namespace rowmatch::views {
namespace {

constexpr int64 batch_rows = 4096;

}  // namespace

Intake::Intake(const Matview& view, const EventLayout& layout, WatermarkState& state,
               Sorter& events)
    : view_(view),
      layout_(layout),
      type_(*layout.view_query.position),
      state_(state),
      events_(events),
      context_(CurrentMemoryContext),
      converted_(descriptor_of(layout.event_columns(false))) {
    if (view.options().max_ahead == nullptr)
        return;
    TupleDesc descriptor = descriptor_of(add_column(NIL, "position", type_));
    positions_ = make<Sorter>(descriptor, 0,
                              KeyTypes{1, layout.event_order().types + layout.position_column()});
    position_row_ = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual);
}

// The snapshot sees a row in the log only if it sees its insertion into the source.
void Intake::read_sources() {
    discard_log(view_, layout_.view_query);
    execute(plan_query(layout_.events_of_sources()), *this);
}

void Intake::read_log() {
    plan_ = plan_over_buffer(layout_.events_of_log());
    MemoryContext scratch = new_context();
    RowBuffer batch(descriptor_of(layout_.log_columns(false)));
    const auto finish_batch = [&] {
        in_scratch(scratch, [&] { try_together_then_singly(&batch); });
        batch.renew();
    };

    bool lost_rows = false;
    SideRelation log(view_, log_table(view_, layout_.view_query));
    log.for_each([&](TupleTableSlot* row) {
        if (branch_of(row, layout_.view_query) >= 0)
            batch.receive(row);
        else
            lost_rows = true;
        log.remove(row);
        if (batch.count() == batch_rows)
            finish_batch();
    });
    if (batch.count() > 0)
        finish_batch();
    log.close();
    batch.close();
    if (lost_rows)
        ereport(WARNING, errmsg("materialized view \"%s\" may be missing rows", view_.name()),
                errdetail("A source was written while the view was damaged, or while its owner had "
                          "no right to that source."),
                errhint("Call rowmatch.reset to compute it again from its sources."));
}

void Intake::run(RowBuffer* rows) {
    execute(plan_, converted_, {.buffer = rows});
}

void Intake::keep(RowBuffer*) {
    converted_.for_each([&](TupleTableSlot* event) { receive(event); });
    converted_.clear();
}

void Intake::split(RowBuffer* rows) {
    rows->for_each([&](TupleTableSlot* row) {
        RowBuffer one(rows->descriptor());
        one.receive(row);
        try_alone(&one);
        one.close();
    });
}

// A row on which the input's own expressions fail can never be corrected, so it is left out.
void Intake::fail(RowBuffer*, const ErrorData& error) {
    if (failed_++ == 0)
        first_failure_ = MemoryContextStrdup(context_, error.message);
}

bool Intake::fits_index(TupleTableSlot* event) const {
    Size bytes = 0;
    for (int i = 0; i <= layout_.position_column(); i++)
        bytes += layout_.event_order()[i].size_of(column_of(event, i));
    return bytes <= max_key_bytes;
}

void Intake::receive(TupleTableSlot* event) {
    const Value position = column_of(event, layout_.position_column());
    if (position.null ||
        (!state_.watermark.null && type_.compare(position, state_.watermark) < 0)) {
        late_++;
        return;
    }
    if (!fits_index(event)) {
        if (failed_++ == 0)
            first_failure_ = "its keys are too long";
        return;
    }
    events_.receive(event);
    if (!state_.highest.null && type_.compare(position, state_.highest) <= 0)
        return;
    if (positions_ != nullptr)
        add_position(position);
    else
        in_context(context_, [&] { type_.replace(&state_.highest, position); });
}

void Intake::add_position(Value position) {
    set_column(blank(position_row_), 0, position);
    positions_->receive(position_row_);
    position_count_++;
}

// Raises the highest position by steps of at most max_ahead. The first rows of all have nothing to
// be measured against, so their median is trusted. Returns how many positions are out of reach.
int64 Intake::follow_positions(Waiting& waiting) {
    Distance& step = *Distance::parse("max_ahead", view_.options().max_ahead, type_);
    int64 trusted = 0;
    if (state_.highest.null)
        trusted = (position_count_ + 1) / 2;
    else
        waiting.for_each_after(state_.highest, [&](TupleTableSlot* event) {
            add_position(column_of(event, layout_.position_column()));
        });

    int64 passed = 0;
    while (TupleTableSlot* row = positions_->next()) {
        const Value position = column_of(row, 0);
        if (passed >= trusted && step.is_exceeded(state_.highest, position))
            break;
        raise_to(&state_.highest, position, type_);
        passed++;
    }
    positions_->close();
    return position_count_ - passed;
}

void Intake::finish(Waiting& waiting, Value requested) {
    converted_.close();
    const Value old_watermark = type_.copy(state_.watermark);
    const int64 new_positions = position_count_;
    raise_to(&state_.highest, requested, type_);
    raise_to(&state_.watermark, requested, type_);
    const int64 strays = positions_ ? follow_positions(waiting) : 0;
    const bool is_stuck = strays > 0 && strays == position_count_ && new_positions > 0;

    Value mark = state_.highest;
    if (!mark.null && view_.options().lateness != nullptr)
        mark = Distance::parse("lateness", view_.options().lateness, type_)->before(mark);
    raise_to(&state_.watermark, mark, type_);
    state_.late_rows += late_ + failed_;
    report(old_watermark, is_stuck ? strays : 0);
}

void Intake::report(Value old_watermark, int64 strays) const {
    const char* name = view_.name();
    if (late_ > 0)
        ereport(NOTICE,
                errmsg_plural("%lld late row was left out of materialized view \"%s\"",
                              "%lld late rows were left out of materialized view \"%s\"", late_,
                              static_cast<long long>(late_), name),
                old_watermark.null
                    ? errdetail("A row is late if its first ORDER BY key is null.")
                    : errdetail("A row is late if its first ORDER BY key is null or below the "
                                "watermark, which was %s.",
                                value_text(old_watermark, type_.type)));
    if (failed_ > 0)
        ereport(WARNING,
                errmsg_plural("could not take %lld row into materialized view \"%s\": %s",
                              "could not take %lld rows into materialized view \"%s\": %s", failed_,
                              static_cast<long long>(failed_), name, first_failure_),
                errdetail("Such rows are left out, and counted as late."));
    if (strays > 0)
        ereport(NOTICE,
                errmsg("new rows are too far ahead to move the watermark of materialized view "
                       "\"%s\"",
                       name),
                errhint("If the stream has really moved on, call rowmatch.advance_watermark."));
}

}  // namespace rowmatch::views

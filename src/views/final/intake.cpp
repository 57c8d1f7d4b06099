#include "views/final/intake.h"

#include "views/access/role.h"

namespace rowmatch::views {
namespace {

constexpr int64 batch_rows = 4096;

}  // namespace

Intake::Intake(const Matview& view, const EventLayout& layout, WatermarkState& clock,
               Sorter& events)
    : view_(view),
      layout_(layout),
      type_(*layout.view_query.position),
      state_(clock),
      events_(events),
      context_(CurrentMemoryContext),
      log_descriptor_(descriptor_of(layout.log_columns(false))),
      event_descriptor_(descriptor_of(layout.event_columns(false))) {
    if (clock.max_ahead == nullptr)
        return;
    TupleDesc descriptor = descriptor_of(add_column(NIL, "position", type_));
    positions_ = make<Sorter>(descriptor, 0,
                              KeyTypes{1, layout.event_order().types + layout.position_column()});
    position_row_ = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual);
}

// The snapshot sees a row in the log only if it sees its insertion into the source.
void Intake::read_sources() {
    discard_log(view_);
    run_query(layout_.events_of_sources(), *this);
}

void Intake::read_log() {
    plan_ = NamedRows::plan(layout_.events_of_log());
    MemoryContext scratch = new_context();
    NamedRows* batch = nullptr;
    const auto finish_batch = [&] {
        in_scratch(scratch, [&] { convert_batch(*std::exchange(batch, nullptr)); });
    };

    Table log(part_oid(view_, Part::log));
    log.scan([&](TupleTableSlot* row) {
        if (batch == nullptr)
            in_context(scratch, [&] { batch = make<NamedRows>(log_descriptor_); });
        batch->receive(row);
        log.remove(row);
        if (batch->count() == batch_rows)
            finish_batch();
        return true;
    });
    if (batch != nullptr)
        finish_batch();
    log.close();
}

ErrorData* Intake::convert(NamedRows& rows) {
    NamedRows events(event_descriptor_);
    ErrorData* error = attempt([&] { rows.run(plan_, nullptr, events); });
    if (error == nullptr)
        events.for_each([&](TupleTableSlot* event) { receive(event); });
    events.close();
    return error;
}

// A row on which the input's own expressions fail can never be corrected, so it is left out.
void Intake::convert_batch(NamedRows& rows) {
    if (convert(rows) != nullptr) {
        rows.for_each([&](TupleTableSlot* row) {
            NamedRows one(log_descriptor_);
            one.receive(row);
            const ErrorData* error = convert(one);
            if (error != nullptr && failed_++ == 0)
                first_failure_ = MemoryContextStrdup(context_, error->message);
            one.close();
        });
    }
    rows.close();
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
    events_.add(event);
    if (!state_.highest.null && type_.compare(position, state_.highest) <= 0)
        return;
    if (positions_ != nullptr)
        add_position(position);
    else
        in_context(context_, [&] { type_.replace(&state_.highest, position); });
}

void Intake::add_position(Value position) {
    set_column(blank(position_row_), 0, position);
    positions_->add(position_row_);
    position_count_++;
}

// Raises the highest position by steps of at most max_ahead. The first rows of all have nothing to
// be measured against, so their median is trusted. Returns how many positions are out of reach.
int64 Intake::follow_positions(Waiting& waiting) {
    Distance& step = *Distance::parse("max_ahead", state_.max_ahead, type_);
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

void Intake::finish(Waiting& waiting) {
    const Value old_watermark = type_.copy(state_.watermark);
    const int64 new_positions = position_count_;
    raise_to(&state_.highest, state_.requested, type_);
    raise_to(&state_.watermark, std::exchange(state_.requested, {}), type_);
    const int64 strays = positions_ ? follow_positions(waiting) : 0;
    const bool is_stuck = strays > 0 && strays == position_count_ && new_positions > 0;

    Value mark = state_.highest;
    if (!mark.null && state_.lateness != nullptr)
        mark = Distance::parse("lateness", state_.lateness, type_)->before(mark);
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

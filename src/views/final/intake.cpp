#include "views/final/intake.h"

#include "views/capture/shared_rows.h"
#include "views/query/executor.h"

namespace rowmatch::views {
namespace {

constexpr int64 batch_rows = 4096;

}  // namespace

Intake::Intake(const Matview& view, const EventLayout& layout, WatermarkRule& rule,
               Rejections& rejections, Sorter& events)
    : view_(view),
      layout_(layout),
      type_(*layout.view_query.position),
      rule_(rule),
      rejections_(rejections),
      events_(events),
      context_(CurrentMemoryContext),
      converted_(descriptor_of(layout.event_columns(false))) {}

// The snapshot sees a row in the log only if it sees its insertion into the source.
void Intake::read_sources() {
    discard_log(view_, layout_.view_query);
    execute(plan_query(layout_.events_of_sources()), *this);
}

void Intake::read_log(RowBuffer* in_place_of_log) {
    plan_ = plan_over_buffer(layout_.events_of_log());
    MemoryContext scratch = new_context();
    RowBuffer batch(descriptor_of(layout_.log_columns(false)));
    const auto finish_batch = [&] {
        in_scratch(scratch, [&] { try_together_then_singly(&batch); });
        batch.renew();
    };

    bool lost_rows = false;
    const auto take = [&](TupleTableSlot* row) {
        if (branch_of(row, layout_.view_query) >= 0)
            batch.receive(row);
        else
            lost_rows = true;
        if (batch.count() == batch_rows)
            finish_batch();
    };
    if (in_place_of_log != nullptr)
        in_place_of_log->for_each(take);
    else
        take_logged_rows(view_, layout_.view_query, take);
    if (batch.count() > 0)
        finish_batch();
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
void Intake::fail(RowBuffer* one, const ErrorData& error) {
    note_failure(error.message);
    one->for_each([&](TupleTableSlot* row) {
        rejections_.add_source_error(row, branch_of(row, layout_.view_query), error.message);
    });
}

void Intake::note_failure(const char* message) {
    if (failed_++ == 0)
        first_failure_ = MemoryContextStrdup(context_, message);
}

bool Intake::fits_index(TupleTableSlot* event) const {
    Size bytes = 0;
    for (int i = 0; i <= layout_.position_column(); i++)
        bytes += layout_.event_order()[i].size_of(column_of(event, i));
    return bytes <= max_key_bytes;
}

void Intake::receive(TupleTableSlot* event) {
    const Value position = column_of(event, layout_.position_column());
    if (position.null || is_below(position, rule_.watermark_of(event), type_)) {
        if (late_ == nullptr)
            in_context(context_, [&] {
                late_ = make<Sorter>(converted_.descriptor(), layout_.event_order());
            });
        late_->receive(event);
    } else if (!fits_index(event)) {
        constexpr const char* message = "its keys are too long";
        note_failure(message);
        rejections_.add_error(event, message);
    } else {
        events_.receive(event);
        rule_.count(event);
    }
}

int64 Intake::reject_late(MovedRows& moved) {
    int64 count = 0;
    const char* first_watermark = nullptr;
    MemoryContext scratch = new_context();
    while (TupleTableSlot* event = late_->next()) {
        in_scratch(scratch, [&] {
            if (moved.is_held(event, rule_.stores().partitions))
                return;
            count++;
            const Value watermark = rule_.watermark_of(event);
            const char* text = watermark.null ? nullptr : value_text(watermark, type_.type);
            if (first_watermark == nullptr && text != nullptr)
                first_watermark = MemoryContextStrdup(context_, text);
            rejections_.add_late(
                event, column_of(event, layout_.position_column()).null
                           ? "its first ORDER BY key is null"
                           : psprintf("its first ORDER BY key is below the watermark, %s", text));
        });
    }
    late_->close();
    moved.restart();

    if (count > 0)
        ereport(NOTICE,
                errmsg_plural("%lld late row was left out of materialized view \"%s\"",
                              "%lld late rows were left out of materialized view \"%s\"", count,
                              static_cast<long long>(count), view_.name()),
                first_watermark == nullptr
                    ? errdetail("A row is late if its first ORDER BY key is null.")
                    : errdetail("A row is late if its first ORDER BY key is null or below the "
                                "watermark, which was %s.",
                                first_watermark));
    return count;
}

int64 Intake::finish(MovedRows& moved) {
    const int64 late = late_ != nullptr ? reject_late(moved) : 0;
    converted_.close();
    if (failed_ > 0)
        ereport(WARNING,
                errmsg_plural("could not take %lld row into materialized view \"%s\": %s",
                              "could not take %lld rows into materialized view \"%s\": %s", failed_,
                              static_cast<long long>(failed_), view_.name(), first_failure_),
                errdetail("Such rows are left out, and counted as late."));
    return late + failed_;
}

}  // namespace rowmatch::views

#include "views/final/matching.h"

#include <algorithm>

namespace rowmatch::views {
namespace {

constexpr int group_partitions = 256;
constexpr int64 group_rows = 8192;

Resume shifted(Resume resume, int64 rows) {
    return {resume.row + rows, resume.matches, resume.covered + rows};
}

}  // namespace

Matching::Matching(RefreshContext& refresh, const EventLayout& layout, Partitions& partitions,
                   WatermarkState& state, Distance* within, RowBuffer& emitted)
    : refresh_(refresh),
      layout_(layout),
      partitions_(partitions),
      state_(state),
      failures_(refresh.view, layout.view_query, refresh.state.generation),
      emitted_(emitted),
      context_(CurrentMemoryContext),
      group_context_(new_context()),
      scratch_(new_context()),
      members_(make_array<Member>(group_partitions)),
      scans_(make_array<PartitionScan>(group_partitions)),
      rows_(layout.numbered_descriptor()),
      finality_(scans_, within, state.watermark) {}

void Matching::close() {
    if (count_ > 0)
        finish_group();
    rows_.close();
    failures_.close();
}

void Matching::add(TupleTableSlot* event) {
    if (!continues_partition(event)) {
        if (count_ == group_partitions || (count_ > 0 && rows_.count() >= group_rows))
            finish_group();
        in_context(group_context_, [&] { begin_partition(event); });
    }
    if (!column_of(event, layout_.position_column()).null)
        add_row(event, {});
}

bool Matching::continues_partition(TupleTableSlot* event) const {
    return count_ > 0 && layout_.view_query.partition.compare(event, members_[count_ - 1].key) == 0;
}

void Matching::begin_partition(TupleTableSlot* event) {
    Member& member = members_[count_] = {layout_.view_query.partition.read(event, 0), 0, 0, {}};
    PartitionScan& scan = scans_[count_++] = {};
    failures_.remove(member.key);

    PartitionState state;
    if (!partitions_.take_state(member.key, &state))
        return;
    member.first_number = state.next.row;
    partitions_.for_each_held(member.key, [&](TupleTableSlot* held, int64 number, int64 location) {
        member.first_number = std::min(member.first_number, number);
        add_row(held, value_of(Int64GetDatum(location)));
    });
    scan.start = shifted(state.next, -member.first_number);
    if (scan.start.row < 0 || scan.start.row > scan.rows)
        raise_damaged(refresh_.view, Damage::to_state, "Rows that it was holding are missing.");
}

void Matching::add_row(TupleTableSlot* event, Value location) {
    const int width = layout_.event_width();
    TupleTableSlot* numbered = rows_.new_row();
    copy_columns(event, numbered, width);
    set_column(numbered, width + EventLayout::partition_number,
               value_of(Int64GetDatum(count_ - 1)));
    set_column(numbered, width + EventLayout::row_number,
               value_of(Int64GetDatum(scans_[count_ - 1].rows++)));
    set_column(numbered, width + EventLayout::location, location);
    rows_.receive(numbered);
}

int64 Matching::number_in(TupleTableSlot* row, EventLayout::Numbering column) const {
    return DatumGetInt64(column_of(row, layout_.event_width() + column).datum);
}

void Matching::finish_group() {
    if (plan_ == nullptr)
        in_context(context_, [&] { plan_ = plan_over_buffer(layout_.matches_of_events()); });
    in_scratch(group_context_, [&] {
        try_together_then_singly({&rows_, 0, count_});
        rows_.for_each([&](TupleTableSlot* row) { keep_or_release(row); });
        for (int i = 0; i < count_; i++)
            save_state(i);
        refresh_.totals.partitions += count_;
        refresh_.totals.rows_read += rows_.count();
    });
    rows_.renew();
    count_ = 0;
}

void Matching::run(MemberRows batch) {
    old_mark_ = emitted_.mark();
    old_emitted_ = state_.emitted;
    // This stays if the planner proves that the query returns nothing.
    for (int i = batch.first; i < batch.end; i++)
        scans_[i] = {scans_[i].rows, scans_[i].start, {scans_[i].rows}};
    const Observation observation{&finality_};
    execute(plan_, *this, {.observation = &observation, .buffer = batch.rows});
}

// A final row never changes, so its key is just its number.
void Matching::receive(TupleTableSlot* match) {
    in_scratch(scratch_, [&] {
        const RowKey key = RowKey::from(0, 0, ++state_.emitted);
        TupleTableSlot* row = emitted_.new_row();
        widen_row(match, row);
        key.store(row);
        emitted_.receive(row);
    });
}

void Matching::keep(MemberRows batch) {
    for (int i = batch.first; i < batch.end; i++) {
        members_[i].keep_from = scans_[i].end.row - finality_.footprint().behind;
        refresh_.totals.skip_degradations += scans_[i].skip_degradations;
        refresh_.totals.degradation_kinds |= scans_[i].degradation_kinds;
    }
}

// The members stay as they were.
void Matching::discard(MemberRows batch) {
    emitted_.roll_back_to(old_mark_);
    state_.emitted = old_emitted_;
    for (int i = batch.first; i < batch.end; i++)
        scans_[i] = {scans_[i].rows, scans_[i].start, scans_[i].start};
}

void Matching::split(MemberRows batch) {
    RowBuffer own(batch.rows->descriptor());
    batch.rows->for_each([&](TupleTableSlot* row) {
        const auto member = static_cast<int>(number_in(row, EventLayout::partition_number));
        own.receive(row);
        if (own.count() == scans_[member].rows) {
            try_alone({&own, member, member + 1});
            own.renew();
        }
    });
    own.close();
}

void Matching::fail(MemberRows one, const ErrorData& error) {
    failures_.add(Failure::of(members_[one.first].key, error));
    members_[one.first].failed = true;
}

void Matching::keep_or_release(TupleTableSlot* row) {
    const int64 number = number_in(row, EventLayout::partition_number);
    Member& member = members_[number];
    const int64 index = number_in(row, EventLayout::row_number);
    const bool is_held = !column_of(row, layout_.event_width() + EventLayout::location).null;
    if (index < member.keep_from && is_held)
        partitions_.release(number_in(row, EventLayout::location));
    else if (index >= member.keep_from && !is_held)
        partitions_.hold(row, member.first_number + index);

    if (index == scans_[number].end.row && !member.failed && finality_.watermark_closes())
        member.opened =
            layout_.view_query.position->copy(column_of(row, layout_.position_column()));
}

void Matching::save_state(int member) {
    const Member& own = members_[member];
    const PartitionScan& scan = scans_[member];
    if (own.keep_from < scan.rows || (finality_.footprint().match_number && scan.end.matches > 0))
        partitions_.put_state(own.key, {shifted(scan.end, own.first_number), own.opened});
}

}  // namespace rowmatch::views

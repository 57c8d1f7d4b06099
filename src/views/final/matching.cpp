#include "views/final/matching.h"

#include <algorithm>

namespace rowmatch::views {
namespace {

constexpr int group_partitions = 256;
constexpr int64 group_rows = 8192;
constexpr int64 piece_rows = 1024;

Resume shifted(Resume resume, int64 rows) {
    return {resume.row + rows, resume.matches, resume.covered + rows};
}

}  // namespace

Matching::Matching(RefreshContext& refresh, const EventLayout& layout, WatermarkRule& rule,
                   WatermarkState& state, Rejections& rejections, RowBuffer& emitted)
    : refresh_(refresh),
      layout_(layout),
      rule_(rule),
      partitions_(rule.stores().partitions),
      state_(state),
      rejections_(rejections),
      skips_errors_(refresh.view.options().on_error != nullptr),
      failures_(refresh.view, layout.view_query, refresh.state.generation),
      emitted_(emitted),
      context_(CurrentMemoryContext),
      group_context_(new_context()),
      scratch_(new_context()),
      members_(make_array<Member>(group_partitions)),
      scans_(make_array<PartitionScan>(group_partitions)),
      rows_(layout.numbered_descriptor()),
      finality_(layout.view_query, scans_, group_context_, skips_errors_) {}

void Matching::close() {
    if (count_ > 0)
        finish_group();
    rows_.close();
    failures_.close();
    state_.attempts_expire = finality_.attempts_expire().value_or(state_.attempts_expire);
    if (skipped_rows_ > 0)
        ereport(NOTICE,
                errmsg_plural("skipped an error on %lld row of materialized view \"%s\": %s",
                              "skipped errors on %lld rows of materialized view \"%s\": %s",
                              skipped_rows_, static_cast<long long>(skipped_rows_),
                              refresh_.view.name(), first_skipped_),
                errhint("See rowmatch.rejected."));
}

void Matching::add(TupleTableSlot* event) {
    if (!continues_partition(event)) {
        if (count_ == group_partitions || (count_ > 0 && rows_.count() >= group_rows))
            finish_group();
        begin_member(event);
        failures_.remove(members_[count_ - 1].key);
    }
    if (column_of(event, layout_.position_column()).null)
        return;
    const int64 held = members_[count_ - 1].held_rows;
    if (skips_errors_ && scans_[count_ - 1].rows - held >= std::max(piece_rows, held))
        begin_piece(event);
    add_row(event, {});
}

bool Matching::continues_partition(TupleTableSlot* event) const {
    return count_ > 0 && layout_.view_query.partition.compare(event, members_[count_ - 1].key) == 0;
}

void Matching::begin_member(TupleTableSlot* event) {
    in_context(group_context_, [&] {
        Member& member = members_[count_] = {layout_.view_query.partition.read(event, 0)};
        PartitionScan& scan = scans_[count_++] = {};
        scan.watermark = layout_.view_query.position->copy(rule_.watermark_of(event));
        if (TupleTableSlot* state = partitions_.find(member.key))
            take_held(state, member, scan);
    });
}

// Matches what the partition has so far, for which this event's position is a watermark.
void Matching::begin_piece(TupleTableSlot* event) {
    const int last = count_ - 1;
    scans_[last].watermark = column_of(event, layout_.position_column());
    finish_group();
    const bool failed = members_[last].failed || members_[last].failed_before;
    see_own_writes();
    begin_member(event);
    members_[0].failed_before = failed;
}

void Matching::take_held(TupleTableSlot* state, Member& member, PartitionScan& scan) {
    const Resume next = partitions_.state_in(state).next;
    partitions_.remove(state);
    member.first_number = next.row;
    partitions_.for_each_held(member.key, [&](const Partitions::Held& held) {
        member.first_number = std::min(member.first_number, held.number);
        if (held.is_rejected)
            member.rejected_rows =
                bms_add_member(member.rejected_rows, static_cast<int>(scan.rows));
        add_row(held.event, int8_value(location_of(held.event)));
    });
    member.held_rows = scan.rows;
    scan.start = shifted(next, -member.first_number);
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
        scans_[i].outcome = {scans_[i].rows > 0 ? Resume{scans_[i].rows} : scans_[i].start};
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
        const PartitionScan::Outcome& outcome = scans_[i].outcome;
        members_[i].keep_from = outcome.end.row - finality_.footprint().behind;
        refresh_.totals.skip_degradations += outcome.skip_degradations;
        refresh_.totals.degradation_kinds |= outcome.degradation_kinds;
    }
}

// The members stay as they were.
void Matching::discard(MemberRows batch) {
    emitted_.roll_back_to(old_mark_);
    state_.emitted = old_emitted_;
    for (int i = batch.first; i < batch.end; i++)
        scans_[i].outcome = {scans_[i].start};
}

void Matching::split(MemberRows batch) {
    RowBuffer own(batch.rows->descriptor());
    batch.rows->for_each([&](TupleTableSlot* row) {
        const auto member = static_cast<int>(number_in(row, EventLayout::partition_number));
        own.receive(row);
        if (own.count() == scans_[member].rows) {
            try_member({&own, member, member + 1});
            own.renew();
        }
    });
    own.close();
}

void Matching::try_member(MemberRows one) {
    ErrorSkipper*& skipper = scans_[one.first].skipper;
    skipper = skips_errors_ ? make<ErrorSkipper>() : nullptr;
    do {
        if (skipper != nullptr)
            skipper->begin_scan();
        try_alone(one);
    } while (std::exchange(tries_again_, false));
}

void Matching::fail(MemberRows one, const ErrorData& error) {
    ErrorSkipper*& skipper = scans_[one.first].skipper;
    tries_again_ = skipper != nullptr && skipper->skip(error);
    if (tries_again_)
        return;
    skipper = nullptr;
    Member& member = members_[one.first];
    member.failed = true;
    if (!member.failed_before)
        failures_.add(Failure::of(member.key, error));
}

// Returns whether it has now listed the row.
bool Matching::reject_if_skipped(TupleTableSlot* row, int member, int64 index) {
    const ErrorSkipper* skipper = scans_[member].skipper;
    const char* message = skipper != nullptr ? skipper->error_of(index) : nullptr;
    if (message == nullptr ||
        bms_is_member(static_cast<int>(index), members_[member].rejected_rows))
        return false;
    rejections_.add_error(row, message);
    if (skipped_rows_++ == 0)
        first_skipped_ = MemoryContextStrdup(context_, message);
    return true;
}

void Matching::keep_or_release(TupleTableSlot* row) {
    const auto number = static_cast<int>(number_in(row, EventLayout::partition_number));
    Member& member = members_[number];
    const int64 index = number_in(row, EventLayout::row_number);
    const bool is_held = index < member.held_rows;
    const bool is_needed = index >= member.keep_from;
    const bool is_rejected = reject_if_skipped(row, number, index);
    if (is_held && (!is_needed || is_rejected))
        partitions_.release(number_in(row, EventLayout::location));
    if (is_needed && (!is_held || is_rejected))
        partitions_.hold({row, member.first_number + index, is_rejected});

    if (index == scans_[number].outcome.end.row)
        member.opened =
            layout_.view_query.position->copy(column_of(row, layout_.position_column()));
}

void Matching::save_state(int member) {
    const Member& own = members_[member];
    const PartitionScan::Outcome& outcome = scans_[member].outcome;
    const int64 rows = scans_[member].rows;
    if (own.keep_from < rows ||
        (outcome.end.matches > 0 && (finality_.footprint().match_number || rows == 0)))
        partitions_.put_state(
            own.key, {shifted(outcome.end, own.first_number), own.opened, outcome.deadline});
}

}  // namespace rowmatch::views

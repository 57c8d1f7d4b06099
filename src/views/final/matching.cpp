#include "views/final/matching.h"

#include <algorithm>

namespace rowmatch::views {
namespace {

constexpr int group_partitions = 256;
constexpr int64 group_rows = 8192;

Resume shifted(Resume resume, int64 rows) {
    return {resume.row + rows, resume.matches, resume.covered + rows};
}

// Gives the query's rows the columns of the view's table.
class Widener final : public RowReceiver {
  public:
    Widener(TupleTableSlot* wide, NamedRows& target)
        : wide_(wide), target_(target), scratch_(new_context()) {}

    void receive(TupleTableSlot* row) override {
        in_scratch(scratch_, [&] {
            widen_row(row, wide_);
            target_.receive(wide_);
        });
    }

  private:
    TupleTableSlot* wide_;
    NamedRows& target_;
    MemoryContext scratch_;
};

}  // namespace

Matching::Matching(RefreshContext& refresh, const EventLayout& layout, Partitions& partitions,
                   WatermarkState& clock, Distance* within)
    : refresh_(refresh),
      layout_(layout),
      partitions_(partitions),
      state_(clock),
      failures_(refresh.view, layout.view_query, refresh.view.generation),
      writer_(refresh.view, refresh.totals),
      numbered_(MakeSingleTupleTableSlot(layout.numbered_descriptor(), &TTSOpsVirtual)),
      output_(MakeSingleTupleTableSlot(refresh.row_descriptor, &TTSOpsVirtual)),
      context_(CurrentMemoryContext),
      group_context_(new_context()),
      members_(make_array<Member>(group_partitions)),
      scans_(make_array<PartitionScan>(group_partitions)),
      finality_(scans_, within, clock.watermark) {}

void Matching::close() {
    if (count_ > 0)
        finish_group();
    writer_.close();
    failures_.close();
}

void Matching::add(TupleTableSlot* event) {
    if (!continues_partition(event)) {
        if (count_ == group_partitions || (count_ > 0 && rows_->count() >= group_rows))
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
    if (count_ == 0)
        rows_ = make<NamedRows>(numbered_->tts_tupleDescriptor);
    Member& member = members_[count_] = {layout_.view_query.partition.read(event, 0), 0, 0, {}};
    PartitionScan& trial = scans_[count_++] = {};
    failures_.remove(member.key);

    PartitionState state;
    if (!partitions_.take_state(member.key, &state))
        return;
    member.first_number = state.next.row;
    partitions_.for_each_held(member.key, [&](TupleTableSlot* held, int64 number, int64 location) {
        member.first_number = std::min(member.first_number, number);
        add_row(held, value_of(Int64GetDatum(location)));
    });
    trial.start = shifted(state.next, -member.first_number);
}

void Matching::add_row(TupleTableSlot* event, Value location) {
    const int width = layout_.event_width();
    copy_columns(event, blank(numbered_), width);
    set_column(numbered_, width + EventLayout::partition_number,
               value_of(Int64GetDatum(count_ - 1)));
    set_column(numbered_, width + EventLayout::row_number,
               value_of(Int64GetDatum(scans_[count_ - 1].rows++)));
    set_column(numbered_, width + EventLayout::location, location);
    rows_->receive(numbered_);
}

int64 Matching::number_in(TupleTableSlot* row, EventLayout::Numbering column) const {
    return DatumGetInt64(column_of(row, layout_.event_width() + column).datum);
}

void Matching::finish_group() {
    if (plan_ == nullptr)
        in_context(context_, [&] { plan_ = NamedRows::plan(layout_.matches_of_events()); });
    in_scratch(group_context_, [&] {
        if (match(*rows_, 0, count_) != nullptr)
            match_singly();
        rows_->for_each([&](TupleTableSlot* row) { keep_or_release(row); });
        for (int i = 0; i < count_; i++)
            save_state(i);
        refresh_.totals.partitions += count_;
        refresh_.totals.rows_read += rows_->count();
        rows_->close();
    });
    count_ = 0;
}

// `rows` are those of the members from `first` up to `end`. After an error they stay as they were.
ErrorData* Matching::match(NamedRows& rows, int first, int end) {
    // This stays if the planner proves that the query returns nothing.
    for (int i = first; i < end; i++)
        scans_[i] = {scans_[i].rows, scans_[i].start, {scans_[i].rows}};

    NamedRows matches(refresh_.row_descriptor);
    Widener widener(output_, matches);
    ErrorData* error = attempt([&] { rows.run(plan_, &finality_, widener); });
    if (error == nullptr)
        emit(matches);
    matches.close();

    for (int i = first; i < end; i++) {
        PartitionScan& trial = scans_[i];
        if (error != nullptr)
            trial = {trial.rows, trial.start, trial.start};
        members_[i].keep_from = error ? 0 : trial.end.row - finality_.footprint().behind;
        refresh_.totals.skip_degradations += trial.skip_degradations;
        refresh_.totals.degradation_kinds |= trial.degradation_kinds;
    }
    return error;
}

void Matching::match_singly() {
    NamedRows* own = nullptr;
    rows_->for_each([&](TupleTableSlot* row) {
        const auto member = static_cast<int>(number_in(row, EventLayout::partition_number));
        if (own == nullptr)
            own = make<NamedRows>(numbered_->tts_tupleDescriptor);
        own->receive(row);
        if (own->count() < scans_[member].rows)
            return;
        if (const ErrorData* error = match(*own, member, member + 1)) {
            failures_.add(Failure::of(members_[member].key, error));
            members_[member].failed = true;
        }
        std::exchange(own, nullptr)->close();
    });
}

// A final row never changes, so its key is just its number.
void Matching::emit(NamedRows& matches) {
    matches.for_each([&](TupleTableSlot* row) {
        const RowKey key = RowKey::from(0, 0, ++state_.emitted);
        copy_columns(row, blank(output_), refresh_.row_descriptor->natts - row_key_columns);
        key.store(output_);
        writer_.insert(output_);
    });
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
    const PartitionScan& trial = scans_[member];
    if (own.keep_from < trial.rows || (finality_.footprint().match_number && trial.end.matches > 0))
        partitions_.put_state(own.key, {shifted(trial.end, own.first_number), own.opened});
}

}  // namespace rowmatch::views

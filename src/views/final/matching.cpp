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

Matching::Matching(Upkeep& upkeep, const Layout& layout, Partitions& partitions, Clock& clock,
                   Distance* within)
    : upkeep_(upkeep),
      layout_(layout),
      partitions_(partitions),
      clock_(clock),
      failures_(upkeep.view, layout.shape, upkeep.view.generation),
      contents_(upkeep.view, upkeep.totals),
      numbered_(MakeSingleTupleTableSlot(layout.numbered_descriptor(), &TTSOpsVirtual)),
      output_(MakeSingleTupleTableSlot(upkeep.row_descriptor, &TTSOpsVirtual)),
      context_(CurrentMemoryContext),
      group_context_(new_context()),
      members_(make_array<Member>(group_partitions)),
      trials_(make_array<Trial>(group_partitions)),
      judge_(trials_, within, clock.watermark) {}

void Matching::close() {
    if (count_ > 0)
        finish_group();
    contents_.close();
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
    return count_ > 0 && layout_.shape.partition.compare(event, members_[count_ - 1].key) == 0;
}

void Matching::begin_partition(TupleTableSlot* event) {
    if (count_ == 0)
        rows_ = make<NamedRows>(numbered_->tts_tupleDescriptor);
    Member& member = members_[count_] = {layout_.shape.partition.read(event, 0), 0, 0, {}};
    Trial& trial = trials_[count_++] = {};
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
    set_column(numbered_, width + Layout::partition_number, value_of(Int64GetDatum(count_ - 1)));
    set_column(numbered_, width + Layout::row_number,
               value_of(Int64GetDatum(trials_[count_ - 1].rows++)));
    set_column(numbered_, width + Layout::location, location);
    rows_->receive(numbered_);
}

int64 Matching::number_in(TupleTableSlot* row, Layout::Numbering column) const {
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
        upkeep_.totals.partitions += count_;
        upkeep_.totals.rows_read += rows_->count();
        rows_->close();
    });
    count_ = 0;
}

// `rows` are those of the members from `first` up to `end`. After an error they stay as they were.
ErrorData* Matching::match(NamedRows& rows, int first, int end) {
    // This stays if the planner proves that the query returns nothing.
    for (int i = first; i < end; i++)
        trials_[i] = {trials_[i].rows, trials_[i].start, {trials_[i].rows}};

    NamedRows matches(upkeep_.row_descriptor);
    Widener widener(output_, matches);
    ErrorData* error = attempt([&] { rows.run(plan_, &judge_, widener); });
    if (error == nullptr)
        emit(matches);
    matches.close();

    for (int i = first; i < end; i++) {
        Trial& trial = trials_[i];
        if (error != nullptr)
            trial = {trial.rows, trial.start, trial.start};
        members_[i].keep_from = error ? 0 : trial.end.row - judge_.footprint().behind;
        upkeep_.totals.skip_degradations += trial.skip_degradations;
        upkeep_.totals.degradation_kinds |= trial.degradation_kinds;
    }
    return error;
}

void Matching::match_singly() {
    NamedRows* own = nullptr;
    rows_->for_each([&](TupleTableSlot* row) {
        const auto member = static_cast<int>(number_in(row, Layout::partition_number));
        if (own == nullptr)
            own = make<NamedRows>(numbered_->tts_tupleDescriptor);
        own->receive(row);
        if (own->count() < trials_[member].rows)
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
        const RowKey key = RowKey::from(0, 0, ++clock_.emitted);
        copy_columns(row, blank(output_), upkeep_.row_descriptor->natts - row_key_columns);
        key.store(output_);
        contents_.insert(output_);
    });
}

void Matching::keep_or_release(TupleTableSlot* row) {
    const int64 number = number_in(row, Layout::partition_number);
    Member& member = members_[number];
    const int64 index = number_in(row, Layout::row_number);
    const bool is_held = !column_of(row, layout_.event_width() + Layout::location).null;
    if (index < member.keep_from && is_held)
        partitions_.release(number_in(row, Layout::location));
    else if (index >= member.keep_from && !is_held)
        partitions_.hold(row, member.first_number + index);

    if (index == trials_[number].end.row && !member.failed && judge_.watermark_closes())
        member.opened = layout_.shape.position->copy(column_of(row, layout_.position_column()));
}

void Matching::save_state(int member) {
    const Member& own = members_[member];
    const Trial& trial = trials_[member];
    if (own.keep_from < trial.rows || (judge_.footprint().match_number && trial.end.matches > 0))
        partitions_.put_state(own.key, {shifted(trial.end, own.first_number), own.opened});
}

}  // namespace rowmatch::views

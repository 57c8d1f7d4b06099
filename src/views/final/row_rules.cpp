// The rules by which rows move a watermark. Each follows the highest position of some streams of
// rows, and stays `lateness` behind: the view's one stream, each source's, or each key's.
//
// A position does not count while it is ahead of the clock, under max_delay, or is more than
// max_ahead past the highest. Its event waits like any other, and may count at a later refresh.
#include "views/access/sorter.h"
#include "views/final/watermark_rule.h"
#include "views/query/distance.h"

namespace rowmatch::views {
namespace {

struct Limits {
    const KeyType& type;
    const KeyTypes order;  // just that
    Distance* max_ahead;
    Value now;  // NULL without max_delay

    bool exist() const { return max_ahead != nullptr || !now.null; }
    bool is_in_future(Value position) const { return !now.null && is_below(now, position, type); }
};

// The highest position of one stream, through one refresh. Its memory is the context it is made in.
class Stream {
  public:
    Stream(const Limits& limits, Value highest);

    // In any order. Returns false for one that is ahead of the clock.
    bool add(Value position);

    // From here on, add() is given the positions of waiting events.
    void end_new_rows() { new_positions_ = positions_; }

    // Under max_ahead, the highest rises from `floor` by steps of at most that.
    void finish(Value floor);

    Value highest() const { return highest_; }
    Value least_ahead() const { return least_ahead_; }

    // Whether there were new rows, and all were too far ahead.
    bool is_stuck() const { return new_positions_ > 0 && counted_ == 0; }

  private:
    void raise_to(Value position);
    void note_ahead(Value position);

    const Limits& limits_;
    MemoryContext context_ = CurrentMemoryContext;
    Value highest_;
    Value least_ahead_;

    // Under max_ahead: the positions past the highest.
    Sorter* sorter_ = nullptr;
    TupleTableSlot* row_ = nullptr;
    int64 positions_ = 0;
    int64 new_positions_ = 0;
    int64 counted_ = 0;
};

// The highest may have counted before max_delay was set.
Stream::Stream(const Limits& limits, Value highest)
    : limits_(limits),
      highest_(limits.is_in_future(highest) ? Value{} : limits.type.copy(highest)) {}

void Stream::raise_to(Value position) {
    if (is_below(highest_, position, limits_.type))
        in_context(context_, [&] { limits_.type.replace(&highest_, position); });
}

void Stream::note_ahead(Value position) {
    if (least_ahead_.null || is_below(position, least_ahead_, limits_.type))
        in_context(context_, [&] { limits_.type.replace(&least_ahead_, position); });
}

bool Stream::add(Value position) {
    if (limits_.is_in_future(position)) {
        note_ahead(position);
        return false;
    }
    if (limits_.max_ahead == nullptr) {
        raise_to(position);
    } else if (is_below(highest_, position, limits_.type)) {
        if (sorter_ == nullptr) {
            in_context(context_, [&] {
                TupleDesc descriptor = descriptor_of(add_column(NIL, "position", limits_.type));
                sorter_ = make<Sorter>(descriptor, limits_.order);
                row_ = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual);
            });
        }
        set_column(blank(row_), 0, position);
        sorter_->receive(row_);
        positions_++;
    }
    return true;
}

// The first rows of all have nothing to be measured against, so their median is trusted.
void Stream::finish(Value floor) {
    const int64 trusted = highest_.null ? (positions_ + 1) / 2 : 0;
    if (!highest_.null)
        raise_to(floor);
    if (sorter_ == nullptr)
        return;
    while (TupleTableSlot* row = sorter_->next()) {
        const Value position = column_of(row, 0);
        if (counted_ >= trusted && limits_.max_ahead->is_exceeded(highest_, position)) {
            note_ahead(position);
            break;
        }
        raise_to(position);
        counted_++;
    }
    sorter_->close();
}

class RowRule : public WatermarkRule {
  protected:
    RowRule(const Setup& setup, bool by_key)
        : WatermarkRule(setup, by_key),
          limits_{type_,
                  {1, layout_.event_order().types + layout_.position_column()},
                  Distance::parse("max_ahead", view_.options().max_ahead, type_),
                  clock_ != nullptr ? position_at(now_, type_) : Value{}},
          lateness_(Distance::parse("lateness", view_.options().lateness, type_)) {}
    ~RowRule() = default;

    Value position_of(TupleTableSlot* event) const {
        return column_of(event, layout_.position_column());
    }

    // Ends the stream's refresh, and returns its watermark.
    Value finish(Stream& stream);

    const Limits limits_;

  private:
    const Distance* lateness_;
    bool has_reported_ = false;
};

Value RowRule::finish(Stream& stream) {
    stream.finish(state_.watermark);
    if (stream.is_stuck() && clock_ == nullptr && !std::exchange(has_reported_, true))
        ereport(NOTICE,
                errmsg("new rows are too far ahead to move the watermark of materialized view "
                       "\"%s\"",
                       view_.name()),
                errhint("If the stream has really moved on, call rowmatch.advance_watermark."));
    return lateness_ == nullptr || stream.highest().null ? stream.highest()
                                                         : lateness_->before(stream.highest());
}

class PerView final : public RowRule {
  public:
    explicit PerView(const Setup& setup)
        : RowRule(setup, false),
          stream_(limits_, higher_of(state_.highest, state_.watermark, type_)) {}

  private:
    void count(TupleTableSlot* event) override { stream_.add(position_of(event)); }

    Value follow_rows() override {
        stream_.end_new_rows();
        if (limits_.exist()) {
            PositionCursor& waiting = stores_.waiting.by_position();
            waiting.seek(BTGreaterStrategyNumber, type_.copy(stream_.highest()));
            while (TupleTableSlot* event = waiting.next()) {
                if (!stream_.add(position_of(event)))
                    break;
            }
        }
        const Value watermark = finish(stream_);
        state_.highest = stream_.highest();
        return watermark;
    }

    Stream stream_;
};

// The lowest of the branches' watermarks. One with no rows has none, and so leaves just the floor.
class PerSource final : public RowRule {
  public:
    explicit PerSource(const Setup& setup) : RowRule(setup, false), origins_(setup.origins) {
        for (int branch = 0; branch < list_length(layout_.view_query.branches); branch++) {
            const Mark mark = stores_.marks.of_source(branch);
            sources_ = lappend(sources_, make<Source>(Source{mark, {limits_, mark.highest}}));
        }
    }

  private:
    struct Source {
        Mark old;
        Stream stream;
    };

    Source& source(int branch) { return *static_cast<Source*>(list_nth(sources_, branch)); }

    void count(TupleTableSlot* event) override {
        source(origins_.branch_of(event)).stream.add(position_of(event));
    }

    void add_waiting(int branch) {
        PositionCursor& waiting = stores_.waiting.by_position();
        waiting.seek(BTGreaterEqualStrategyNumber, source(branch).old.ahead);
        while (TupleTableSlot* event = waiting.next()) {
            if (origins_.branch_of(event) == branch &&
                !source(branch).stream.add(position_of(event)))
                break;
        }
    }

    Value follow_rows() override {
        Value lowest;
        for (int branch = 0; branch < list_length(sources_); branch++) {
            auto& [old, stream] = source(branch);
            stream.end_new_rows();
            if (limits_.exist() && !old.ahead.null)
                add_waiting(branch);
            const Value watermark = finish(stream);
            lowest = branch == 0 ? watermark : lower_of(lowest, watermark, type_);
            if (type_.compare(stream.highest(), old.highest) != 0 ||
                type_.compare(stream.least_ahead(), old.ahead) != 0)
                stores_.marks.put_source(branch, {stream.highest(), {}, stream.least_ahead()});
        }
        return lowest;
    }

    const EventOrigins& origins_;
    List* sources_ = NIL;
};

class PerPartition final : public RowRule {
  public:
    explicit PerPartition(const Setup& setup) : RowRule(setup, true) {}

  private:
    void count(TupleTableSlot* event) override {
        const int width = layout_.position_column() + 1;
        if (positions_ == nullptr) {
            in_context(context_, [&] {
                TupleDesc descriptor =
                    descriptor_of(list_truncate(layout_.event_columns(false), width));
                positions_ = make<Sorter>(descriptor, KeyTypes{width, layout_.event_order().types});
                row_ = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual);
            });
        }
        copy_columns(event, blank(row_), width);
        positions_->receive(row_);
    }

    void follow_keys() override {
        if (positions_ == nullptr)
            return;
        MemoryContext scratch = new_context();
        for (TupleTableSlot* row = positions_->next(); row != nullptr;)
            in_scratch(scratch, [&] { row = follow_key(row); });
        positions_->close();
    }

    // From the key's first new position. Returns that of the next key.
    TupleTableSlot* follow_key(TupleTableSlot* row) {
        const KeyTypes& key_types = layout_.view_query.partition;
        const Value* key = key_types.read(row, 0);
        const Mark old = stores_.marks.of_key(key);
        Stream stream(limits_, old.highest);
        for (; row != nullptr && key_types.compare(row, key) == 0; row = positions_->next())
            stream.add(position_of(row));
        stream.end_new_rows();
        if (limits_.exist()) {
            IndexCursor& waiting =
                stores_.waiting.of_key(key, BTGreaterStrategyNumber, type_.copy(stream.highest()));
            while (TupleTableSlot* event = waiting.next()) {
                if (!stream.add(position_of(event)))
                    break;
            }
        }
        const Value watermark = finish(stream);
        raise_key(key, old, {stream.highest(), watermark, {}});
        return row;
    }

    Sorter* positions_ = nullptr;  // each after its key
    TupleTableSlot* row_ = nullptr;
};

}  // namespace

WatermarkRule* open_row_rule(const WatermarkRule::Setup& setup) {
    const char* per = setup.view.options().watermark_per;
    if (per != nullptr && strcmp(per, "partition") == 0)
        return make<PerPartition>(setup);
    if (per != nullptr && strcmp(per, "source") == 0)
        return make<PerSource>(setup);
    return make<PerView>(setup);
}

}  // namespace rowmatch::views

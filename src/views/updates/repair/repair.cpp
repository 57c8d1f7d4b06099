// For each changed range: start at the last point whose decisions read nothing in it, match
// forward, and stop at an old point from which the old run still holds. With points at 0, 32, 64
// and 96, a change to row 50 matches rows 32 to 64 again.
//
// The old segments that the new run passes give the keys that the view had there. A key that comes
// again is compared, a new one is inserted, and the rest are deleted. Only the keys of the segments
// around the current row are in memory. Where a segment is in parts, one part says nothing of a
// key that it lacks, so the keys that are left over on both sides are sorted and compared.
#include "views/updates/repair/repair.h"

#include <algorithm>

#include "views/access/attempt.h"
#include "views/output/difference.h"
#include "views/output/failures.h"
#include "views/query/frames.h"
#include "views/updates/freezing.h"
#include "views/updates/repair/cost.h"
#include "views/updates/segment_builder.h"

namespace rowmatch::views {
namespace {

// So many partitions share a subtransaction, until one of them fails.
constexpr int group_partitions = 256;
constexpr int group_ranges = 8192;

struct OldSegment {
    Segment segment;
    int64 location;
    MemoryContext context;
};

struct LeftoverKeys {
    SortedKeys old_keys;
    SortedKeys new_keys;
};

// What a repair will write. It waits here, since a BatchJob's subtransactions must not write.
struct Writes {
    explicit Writes(RefreshContext& refresh)
        : view(refresh),
          new_segments(descriptor_of(segments_table(refresh.view_query).columns)),
          old_segments(descriptor_of(add_column(NIL, "location", INT8OID))),
          totals(refresh.totals) {}

    struct Mark {
        ViewWriter::Mark view;
        int64 new_segments;
        int64 old_segments;
        RefreshTotals totals;
    };
    Mark mark() const { return {view.mark(), new_segments.mark(), old_segments.mark(), totals}; }
    void roll_back_to(const Mark& mark) {
        view.roll_back_to(mark.view);
        new_segments.roll_back_to(mark.new_segments);
        old_segments.roll_back_to(mark.old_segments);
        totals = mark.totals;
    }

    ViewWriter view;
    RowBuffer new_segments;
    RowBuffer old_segments;
    RefreshTotals& totals;
    int64 scans = 0;  // never taken back
};

// A partition's rows are those that its segments cover and those that have changed since. So its
// scan need not probe the table partitions outside that range.
Range extent_of(const RefreshContext& refresh, SegmentStore& segments, const Value* partition,
                const List* changes) {
    const KeyType& type = *refresh.view_query.position;
    if (!refresh.sources.may_have_bounds || !segments_have_extents(refresh.sources) ||
        refresh.view_query.summarizes || type.nulls_first || !refresh.horizon.position.null)
        return {};
    Range extent{static_cast<Range*>(linitial(changes))->low,
                 static_cast<Range*>(llast(changes))->high};
    const Range old = segments.extent_of(partition).value_or(extent);
    if (old.low.null || type.compare(old.low, extent.low) < 0)
        extent.low = old.low;
    if (type.compare(old.high, extent.high) > 0)
        extent.high = old.high;
    return extent;
}

class Repairer final : SegmentBuilder {
  public:
    Repairer(RefreshContext& refresh, Writes& writes);
    void close();

    void repair(const Value* partition, List* ranges);
    void repair_whole(const Value* partition);

  private:
    void put_row(TupleTableSlot* row, Value position) override;
    void put_segment(const Segment& segment) override;
    bool might_stop_at(Value position) override;
    bool stops_at(const ResumePoint& point, int64) override;
    bool survives_lost_start() override { return is_at_floor_; }
    bool admits(const RowKey& key, Value position, Value last_matched) override;

    ResumePoint floor_of(const Value* partition);
    List* with_frames(const Value* partition, const List* ranges);
    bool run_from(const Value* partition, const ResumePoint& start);
    void absorb_ranges(const ResumePoint& point);
    OldSegment* read_old();
    void advance_to(Value position);
    void retire(OldSegment* old);
    void keep(OldSegment* old);
    void remove_row(const RowKey& key);
    void remove_leftovers();

    Writes& writes_;
    ViewReader reader_;
    SegmentStore segments_;
    MemoryContext context_;
    KeySet unseen_;  // those of the two segments below that the new run has not given yet
    LeftoverKeys* leftovers_ = nullptr;  // once the run has met a segment that is in parts

    OldSegment* behind_ = nullptr;  // the last whose point is before the current position
    OldSegment* ahead_ = nullptr;   // the one after it

    bool is_at_floor_ = false;  // this run started there, and has yet to put that segment
    List* ranges_ = NIL;
    Range extent_;      // no row of the partition lies outside it; NULL ends are open
    int absorbed_ = 0;  // the ranges that this run or an earlier one answers for
};

Repairer::Repairer(RefreshContext& refresh, Writes& writes)
    : SegmentBuilder(refresh, false),
      writes_(writes),
      reader_(refresh.view, refresh.destination),
      segments_(refresh.view, refresh.view_query, refresh.state.generation),
      context_(CurrentMemoryContext) {
    watches_every_point_ = true;
}

void Repairer::close() {
    segments_.close();
    reader_.close();
}

OldSegment* Repairer::read_old() {
    MemoryContext context =
        AllocSetContextCreate(context_, "rowmatch segment", ALLOCSET_SMALL_SIZES);
    OldSegment* old = nullptr;
    in_context(context, [&] {
        OldSegment read{{}, 0, context};
        if (segments_.next(&read.segment, &read.location))
            old = make<OldSegment>(read);
    });
    if (old == nullptr) {
        MemoryContextDelete(context);
        return nullptr;
    }
    if (!refresh_.horizon.is_past(old->segment.last_matched))
        unseen_.add_keys_of(old->segment);
    if (old->segment.key_count() >= Segment::least_keys_of_part && leftovers_ == nullptr)
        in_context(context_, [&] { leftovers_ = make<LeftoverKeys>(); });
    return old;
}

void Repairer::remove_row(const RowKey& key) {
    if (TupleTableSlot* row = reader_.find(key))
        writes_.view.remove(row);
}

void Repairer::remove_leftovers() {
    LeftoverKeys* keys = std::exchange(leftovers_, nullptr);
    if (keys == nullptr)
        return;
    merge_by_key(keys->old_keys, keys->new_keys, [&](TupleTableSlot* old, TupleTableSlot* again) {
        if (again == nullptr)
            remove_row(RowKey::of(old));
    });
    keys->old_keys.close();
    keys->new_keys.close();
}

void Repairer::retire(OldSegment* old) {
    if (old == nullptr)
        return;
    for (int i = 0, count = old->segment.key_count(); i < count; i++) {
        const RowKey key = old->segment.key(i);
        if (!unseen_.remove(key))
            continue;
        if (leftovers_ != nullptr)
            leftovers_->old_keys.add(key);
        else
            remove_row(key);
    }
    refresh_.totals.skip_degradations -= old->segment.skip_degradations;
    TupleTableSlot* row = writes_.old_segments.new_row();
    set_column(row, 0, int8_value(old->location));
    writes_.old_segments.receive(row);
    MemoryContextDelete(old->context);
}

void Repairer::keep(OldSegment* old) {
    if (old == nullptr)
        return;
    for (int i = 0, count = old->segment.key_count(); i < count; i++)
        unseen_.remove(old->segment.key(i));
    MemoryContextDelete(old->context);
}

// A segment's matches start no later than the next segment's point.
void Repairer::advance_to(Value position) {
    while (ahead_ != nullptr &&
           (ahead_->segment.point.is_start() ||
            view_query_.position->compare(ahead_->segment.point.position, position) < 0)) {
        retire(std::exchange(behind_, ahead_));
        ahead_ = read_old();
    }
}

void Repairer::put_row(TupleTableSlot* row, Value position) {
    advance_to(position);
    const RowKey key = RowKey::of(row);
    const bool is_expected = unseen_.remove(key);
    if (!is_expected && leftovers_ != nullptr)
        leftovers_->new_keys.add(key);
    if (TupleTableSlot* old_row = is_expected || leftovers_ ? reader_.find(key) : nullptr)
        writes_.view.update_if_different(old_row, row);
    else
        writes_.view.insert(row);
}

bool Repairer::admits(const RowKey& key, Value position, Value last_matched) {
    advance_to(position);
    return is_admitted(refresh_.horizon, unseen_, reader_, key, last_matched);
}

void Repairer::put_segment(const Segment& found) {
    Segment segment = found;
    segment.is_floor = std::exchange(is_at_floor_, false);
    if (!segment.is_needed())
        return;
    TupleTableSlot* row = writes_.new_segments.new_row();
    segment.write(row, view_query_, refresh_.state.generation);
    writes_.new_segments.receive(row);
    refresh_.totals.skip_degradations += segment.skip_degradations;
}

bool Repairer::might_stop_at(Value position) {
    advance_to(position);
    return ranges_ != NIL && ahead_ != nullptr &&
           view_query_.position->compare(ahead_->segment.point.position, position) == 0;
}

void Repairer::absorb_ranges(const ResumePoint& point) {
    while (absorbed_ < list_length(ranges_) &&
           point.depends_on(static_cast<Range*>(list_nth(ranges_, absorbed_))->low, view_query_))
        absorbed_++;
}

bool Repairer::stops_at(const ResumePoint& point, int64) {
    if (!might_stop_at(point.position))
        return false;
    const KeyType& type = *view_query_.position;
    const ResumePoint& old = ahead_->segment.point;
    if (old.row != point.row || (uses_match_number() && old.matches != point.matches))
        return false;

    // The later points record how far the old run had read. That must cover the new run; and if
    // only the old one met the end, they are worth writing again.
    if (old.reach.null != point.reach.null || type.compare(point.reach, old.reach) > 0)
        return false;

    absorb_ranges(old);
    const auto* last = static_cast<Range*>(list_nth(ranges_, absorbed_ - 1));
    return type.compare(old.look_behind, last->high) > 0;
}

// False, with nothing written, if the start's row is gone.
bool Repairer::run_from(const Value* partition, const ResumePoint& start) {
    segments_.seek(partition, start);
    behind_ = nullptr;
    ahead_ = read_old();
    if (!start.is_start())
        behind_ = std::exchange(ahead_, read_old());
    const bool is_floor = is_at_floor_ = behind_ != nullptr && behind_->segment.is_floor;

    writes_.scans++;
    track({partition, view_query_.partition.count, 0, extent_.low, extent_.high}, start, true);
    if (is_at_floor_) {
        // The partition has no rows left, but must keep its floor.
        Segment floor{partition, start, behind_->segment.partition_hash};
        floor.set_keys(nullptr, 0);
        put_segment(floor);
    } else if (!found_start() && !is_floor) {
        keep(behind_);
        keep(ahead_);
        remove_leftovers();
        return false;
    }

    retire(behind_);
    if (stopped()) {
        keep(ahead_);
    } else {
        for (; ahead_ != nullptr; ahead_ = read_old())
            retire(ahead_);
        absorbed_ = list_length(ranges_);
    }
    remove_leftovers();
    return true;
}

ResumePoint Repairer::floor_of(const Value* partition) {
    return refresh_.horizon.position.null ? ResumePoint{} : segments_.first_point(partition);
}

void Repairer::repair_whole(const Value* partition) {
    ranges_ = NIL;
    extent_ = {};
    run_from(partition, floor_of(partition));
}

// The ranges, with the rows whose frames reach into them. NIL if those cannot be told.
List* Repairer::with_frames(const Value* partition, const List* ranges) {
    List* wider = NIL;
    Plans& plans = refresh_.plans();
    const auto at = [&](Value from) {
        return Slice{partition, view_query_.partition.count, 0, from};
    };
    for (const Range* range : each<Range>(ranges)) {
        if (range->low.null || !refresh_.sources.indexed)
            return NIL;
        const Value low =
            view_query_.frames->reads_ahead ? plans.frame_start(at(range->low)) : range->low;
        wider = lappend(wider, make<Range>(Range{low, plans.frame_end(at(range->high))}));
    }
    return wider;
}

void Repairer::repair(const Value* partition, List* ranges) {
    if (view_query_.frames != nullptr)
        ranges = with_frames(partition, ranges);
    if (ranges == NIL) {
        repair_whole(partition);
        return;
    }
    const Writes::Mark before = writes_.mark();
    ranges_ = ranges;
    extent_ = extent_of(refresh_, segments_, partition, ranges);
    absorbed_ = 0;
    while (absorbed_ < list_length(ranges)) {
        const Value change = static_cast<Range*>(list_nth(ranges, absorbed_))->low;
        // Without an index, every run costs a scan.
        absorbed_ = refresh_.sources.indexed ? absorbed_ + 1 : list_length(ranges);
        const ResumePoint start = segments_.last_point_before(partition, change);
        if (run_from(partition, start.is_start() ? floor_of(partition) : start))
            continue;

        // The row was changed by a statement whose triggers have yet to fire.
        writes_.roll_back_to(before);
        repair_whole(partition);
        return;
    }
}

// A batch is a List of InvalidPartition.
class GroupRepair final : BatchJob<List*> {
  public:
    explicit GroupRepair(RefreshContext& refresh)
        : refresh_(refresh),
          writes_(refresh),
          segments_(refresh.view, refresh.view_query, refresh.state.generation),
          failures_(refresh.view, refresh.view_query, refresh.state.generation) {}

    void repair(List* group) {
        if (!refresh_.horizon.position.null) {
            for (const InvalidPartition* partition : each<InvalidPartition>(group))
                raise_floor(refresh_, segments_, partition->key);
            see_own_writes();
        }
        try_together_then_singly(group);
    }

    int64 scans() const { return writes_.scans; }

    void finish() {
        failures_.close();
        segments_.close();
        writes_.new_segments.close();
        writes_.old_segments.close();
        writes_.view.write();
        see_own_writes();
    }

  private:
    void run(List* group) override {
        before_ = writes_.mark();
        Repairer repairer(refresh_, writes_);
        for (const InvalidPartition* partition : each<InvalidPartition>(group)) {
            if (failures_.contains(partition->key))
                repairer.repair_whole(partition->key);
            else
                repairer.repair(partition->key, partition->ranges);
        }
        repairer.close();
    }

    void keep(List* group) override {
        writes_.old_segments.for_each(
            [&](TupleTableSlot* row) { segments_.remove(int8_in(row, 0)); });
        writes_.new_segments.for_each([&](TupleTableSlot* row) { segments_.insert(row); });
        writes_.old_segments.clear();
        writes_.new_segments.clear();
        for (const InvalidPartition* partition : each<InvalidPartition>(group))
            failures_.remove(partition->key);
    }

    void discard(List*) override { writes_.roll_back_to(before_); }
    bool remove_obstacle() override { return refresh_.plans().exclude_keyless_rows(); }

    void split(List* group) override {
        MemoryContext scratch = new_context();
        for (InvalidPartition* partition : each<InvalidPartition>(group))
            in_scratch(scratch, [&] { try_alone(list_make1(partition)); });
    }

    void fail(List* one, const ErrorData& error) override {
        const Value* key = static_cast<InvalidPartition*>(linitial(one))->key;
        failures_.remove(key);
        failures_.add(Failure::of(key, error));
    }

    RefreshContext& refresh_;
    Writes writes_;
    Writes::Mark before_{};  // the latest run
    SegmentStore segments_;
    FailureStore failures_;
};

List* next_group(Invalidations& invalid, int64 partitions) {
    List* group = NIL;
    for (int ranges = 0; list_length(group) < partitions && ranges < group_ranges;) {
        InvalidPartition* partition = invalid.next();
        if (partition == nullptr)
            break;
        group = lappend(group, partition);
        ranges += list_length(partition->ranges);
    }
    return group;
}

}  // namespace

bool repair(RefreshContext& refresh, Invalidations& invalid) {
    GroupRepair groups(refresh);
    RepairCost cost(refresh.sources);
    const int64 rows_read_before = refresh.totals.rows_read;
    const bool may_give_up = refresh.horizon.position.null;
    const auto total = static_cast<double>(invalid.count_unread());
    const bool looks_ahead = may_give_up && cost.rules_out(total);
    int64 partitions = 0;
    bool gives_up = false;
    repeat_in_scratch([&] {
        // The first groups are small if they are the sample that may end the repair.
        List* group =
            next_group(invalid, looks_ahead ? group_partitions
                                            : std::clamp<int64>(partitions, 1, group_partitions));
        gives_up =
            looks_ahead && partitions == 0 &&
            cost.rules_out(list_length(group) * total / static_cast<double>(invalid.count_read()));
        if (gives_up)
            return false;
        partitions += list_length(group);
        groups.repair(group);
        cost.account(invalid.count_read(), groups.scans(),
                     refresh.totals.rows_read - rows_read_before);
        gives_up = may_give_up && cost.exceeds_recomputing(invalid.count_unread());
        return invalid.count_unread() > 0 && !gives_up;
    });
    groups.finish();
    if (gives_up)
        return false;
    refresh.totals.partitions += partitions;
    return true;
}

}  // namespace rowmatch::views

// For each changed range: start at the last point whose decisions read nothing in it, match
// forward, and stop at an old point from which the old run still holds. With points at 0, 32, 64
// and 96, a change to row 50 matches rows 32 to 64 again.
//
// The old segments that the new run passes give the keys that the view had there. A key that comes
// again is compared, a new one is inserted, and the rest are deleted. Only the keys of the segments
// around the current row are in memory.
#include "views/updates/repair/repair.h"

#include "views/output/failures.h"
#include "views/updates/segment_builder.h"

extern "C" {
#include "utils/hsearch.h"
}

namespace rowmatch::views {
namespace {

// So many partitions share a subtransaction, until one of them fails.
constexpr int group_partitions = 256;
constexpr int group_ranges = 8192;

// Without an index each partition costs a scan of the source. Recomputing costs about so many
// scans, and is not worth it for a small source.
constexpr int scans_per_recomputation = 8;
constexpr double small_source_pages = 20000;

struct OldSegment {
    Segment segment;
    ItemPointerData row;
    MemoryContext context;
};

class Repairer final : SegmentBuilder {
  public:
    explicit Repairer(RefreshContext& refresh);
    void close();

    void repair(const Value* partition, List* ranges);
    void repair_whole(const Value* partition);

  private:
    void put_row(TupleTableSlot* row, Value position) override;
    void put_segment(const Segment& segment) override;
    bool might_stop_at(Value position) override;
    bool stops_at(const ResumePoint& point, int64) override;
    bool survives_lost_start() override { return false; }

    bool run_from(const Value* partition, const ResumePoint& start);
    void absorb_ranges(const ResumePoint& point);
    OldSegment* read_old();
    void advance_to(Value position);
    void expect_keys(const OldSegment& old);
    void retire(OldSegment* old);
    void keep(OldSegment* old);

    ViewWriter writer_;
    SegmentStore segments_;
    MemoryContext context_;
    HTAB* unseen_;  // RowKeys of the two segments below that the new run has not given yet

    OldSegment* behind_ = nullptr;  // the last whose point is before the current position
    OldSegment* ahead_ = nullptr;   // the one after it

    List* ranges_ = NIL;
    int absorbed_ = 0;  // the ranges that this run or an earlier one answers for
};

Repairer::Repairer(RefreshContext& refresh)
    : SegmentBuilder(refresh, false),
      writer_(refresh.view, refresh.totals),
      segments_(refresh.view, *refresh.view_query, refresh.view.generation),
      context_(CurrentMemoryContext) {
    watches_every_point_ = true;
    HASHCTL options{};
    options.keysize = options.entrysize = sizeof(RowKey);
    options.hcxt = context_;
    unseen_ = hash_create("rowmatch keys", 64, &options, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

void Repairer::close() {
    segments_.close();
    writer_.close();
}

OldSegment* Repairer::read_old() {
    MemoryContext context =
        AllocSetContextCreate(context_, "rowmatch segment", ALLOCSET_SMALL_SIZES);
    OldSegment* old = nullptr;
    in_context(context, [&] {
        OldSegment read{{}, {}, context};
        if (segments_.next(&read.segment, &read.row))
            old = make<OldSegment>(read);
    });
    if (old == nullptr) {
        MemoryContextDelete(context);
        return nullptr;
    }
    expect_keys(*old);
    return old;
}

void Repairer::expect_keys(const OldSegment& old) {
    for (int i = 0, count = old.segment.key_count(); i < count; i++) {
        const RowKey key = old.segment.key(i);
        hash_search(unseen_, &key, HASH_ENTER, nullptr);
    }
}

void Repairer::retire(OldSegment* old) {
    if (old == nullptr)
        return;
    for (int i = 0, count = old->segment.key_count(); i < count; i++) {
        const RowKey key = old->segment.key(i);
        if (hash_search(unseen_, &key, HASH_REMOVE, nullptr) == nullptr)
            continue;
        if (TupleTableSlot* row = writer_.find(key))
            writer_.remove(row);
    }
    refresh_.totals.skip_degradations -= old->segment.skip_degradations;
    segments_.remove(&old->row);
    MemoryContextDelete(old->context);
}

void Repairer::keep(OldSegment* old) {
    if (old == nullptr)
        return;
    for (int i = 0, count = old->segment.key_count(); i < count; i++) {
        const RowKey key = old->segment.key(i);
        hash_search(unseen_, &key, HASH_REMOVE, nullptr);
    }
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
    if (hash_search(unseen_, &key, HASH_REMOVE, nullptr) != nullptr)
        writer_.put(row);
    else
        writer_.insert(row);
}

void Repairer::put_segment(const Segment& segment) {
    segments_.insert(segment);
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

    track({partition, view_query_.partition.count}, start, true);
    if (!found_start()) {
        keep(behind_);
        keep(ahead_);
        return false;
    }
    retire(behind_);
    if (stopped()) {
        keep(ahead_);
        return true;
    }
    for (; ahead_ != nullptr; ahead_ = read_old())
        retire(ahead_);
    absorbed_ = list_length(ranges_);
    return true;
}

void Repairer::repair_whole(const Value* partition) {
    ranges_ = NIL;
    run_from(partition, {});
}

void Repairer::repair(const Value* partition, List* ranges) {
    ranges_ = ranges;
    absorbed_ = 0;
    while (absorbed_ < list_length(ranges)) {
        const Value change = static_cast<Range*>(list_nth(ranges, absorbed_))->low;
        // Without an index, every run costs a scan.
        absorbed_ = refresh_.sources.indexed ? absorbed_ + 1 : list_length(ranges);
        if (run_from(partition, segments_.last_point_before(partition, change)))
            continue;

        // The row was changed by a statement whose triggers have yet to fire.
        writer_.flush();
        see_own_writes();
        repair_whole(partition);
        return;
    }
}

class Groups {
  public:
    explicit Groups(RefreshContext& refresh)
        : refresh_(refresh),
          failures_(refresh.view, *refresh.view_query, refresh.view.generation),
          scratch_(new_context()) {}
    void close() { failures_.close(); }

    void repair(List* group) {
        if (list_length(group) > 1 && try_to_repair(group) == nullptr) {
            for (const ChangedPartition* changed : each<ChangedPartition>(group))
                failures_.remove(changed->key);
            return;
        }
        for (ChangedPartition* changed : each<ChangedPartition>(group)) {
            const ErrorData* error = try_to_repair(list_make1(changed));
            failures_.remove(changed->key);
            if (error != nullptr)
                failures_.add(Failure::of(changed->key, error));
        }
    }

  private:
    // The error is valid until the next call.
    ErrorData* try_to_repair(List* group) {
        const RefreshTotals before = refresh_.totals;
        ErrorData* error = nullptr;
        MemoryContextReset(scratch_);
        in_context(scratch_, [&] { error = attempt([&] { repair_each(group); }); });
        if (error != nullptr)
            refresh_.totals = before;
        see_own_writes();
        if (error != nullptr && refresh_.plans->exclude_keyless_rows())
            return try_to_repair(group);
        return error;
    }

    void repair_each(List* group) {
        Repairer repairer(refresh_);
        for (const ChangedPartition* changed : each<ChangedPartition>(group)) {
            if (failures_.contains(changed->key))
                repairer.repair_whole(changed->key);
            else
                repairer.repair(changed->key, changed->ranges);
        }
        repairer.close();
    }

    RefreshContext& refresh_;
    FailureStore failures_;
    MemoryContext scratch_;
};

List* next_group(Changes& changes) {
    List* group = NIL;
    for (int ranges = 0; list_length(group) < group_partitions && ranges < group_ranges;) {
        ChangedPartition* changed = changes.next();
        if (changed == nullptr)
            break;
        group = lappend(group, changed);
        ranges += list_length(changed->ranges);
    }
    return group;
}

}  // namespace

bool repair(RefreshContext& refresh, Changes& changes) {
    check_primary_key(refresh.view);  // or its loss would be put down to the partitions
    Groups groups(refresh);
    MemoryContext context = new_context();
    int64 partitions = 0;
    bool worthwhile = true;
    for (bool more = true; more && worthwhile;) {
        in_scratch(context, [&] {
            List* group = next_group(changes);
            more = group != NIL;
            partitions += list_length(group);
            worthwhile =
                refresh.sources.indexed || partitions <= scans_per_recomputation ||
                static_cast<double>(partitions) * refresh.sources.pages <= small_source_pages;
            if (worthwhile)
                groups.repair(group);
        });
    }
    groups.close();
    if (worthwhile)
        refresh.totals.partitions += partitions;
    return worthwhile;
}

}  // namespace rowmatch::views

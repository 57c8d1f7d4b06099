// Each loaded segment has a checksum of its source rows. One scan reads the loaded part of the
// source, matching nothing, and logs the span of every segment whose checksum is no longer right.
// That restores the invariant of docs/view-internals.md.
//
// A small partition with no results has no segment, so one without segments is matched instead.
#include "views/updates/rebuild/audit.h"

#include "views/access/sorter.h"
#include "views/capture/log.h"
#include "views/output/failures.h"
#include "views/updates/key_reader.h"

namespace rowmatch::views {
namespace {

class Auditor final : ScanObserver, RowReceiver {
  public:
    Auditor(RefreshContext& refresh, const LoadProgress& progress);
    void close();

    Verdict run();

  private:
    Resume begin_partition(ObservedRows& rows) override;
    bool resume_point(ObservedRows&, const Progress&) override { return matching_; }
    void output_row(ObservedRows&, const Progress&, int64_t, int64_t) override {}
    void receive(TupleTableSlot*) override { note_result(); }
    void skip_degraded(Degradation) override { note_result(); }
    void end_partition(ObservedRows&, const Progress& progress) override;
    bool finished() override { return false; }

    int compare_with_place(const Value* partition) const;
    void scan();
    bool check_segments(ObservedRows& rows);
    void note_result();
    void log_between(Value low, Value high);
    void log_rest(Value low);
    bool log_vanished(int64* keys);
    bool staging_is_whole(int64 keys) const;

    RefreshContext& refresh_;
    const ViewQuery& view_query_;
    const LoadProgress& progress_;
    KeyReader keys_;
    FailureStore failures_;
    FoundChanges changes_;
    TupleTableSlot* seen_key_;
    Sorter seen_;  // the partitions that the scan met and that have segments
    MemoryContext partition_context_;
    SegmentStore* segments_ = nullptr;  // during the scan
    const Value* partition_ = nullptr;
    bool matching_ = false;
    int64 unchanged_rows_ = 0;
};

// A sort needs a key, and there may be no partition key. So a NULL follows.
TupleDesc seen_descriptor(const ViewQuery& view_query) {
    return descriptor_of(
        add_column(add_columns(NIL, "key", view_query.partition), "nil", *view_query.position));
}

Auditor::Auditor(RefreshContext& refresh, const LoadProgress& progress)
    : refresh_(refresh),
      view_query_(*refresh.view_query),
      progress_(progress),
      keys_(refresh, true),
      failures_(refresh.view, view_query_, refresh.view.generation + 1),
      changes_(view_query_),
      seen_key_(MakeSingleTupleTableSlot(seen_descriptor(view_query_), &TTSOpsVirtual)),
      seen_(seen_key_->tts_tupleDescriptor, 0,
            view_query_.partition.followed_by(view_query_.position)),
      partition_context_(new_context()) {}

void Auditor::close() {
    seen_.close();
    changes_.close();
    failures_.close();
}

// Positive if the load has not come to the partition.
int Auditor::compare_with_place(const Value* partition) const {
    return progress_.completed
               ? -1
               : view_query_.partition.compare(partition, progress_.place.partition);
}

// NULL stands for the partition's start, or for its end. A repair takes in either from the nearest
// point.
void Auditor::log_between(Value low, Value high) {
    changes_.add(partition_, {low.null ? high : low, high.null ? low : high});
}

void Auditor::log_rest(Value low) {
    log_between(low,
                compare_with_place(partition_) == 0 ? progress_.place.point.position : Value{});
}

// Returns whether the partition has any.
bool Auditor::check_segments(ObservedRows& rows) {
    bool any = false;
    bool differs = true;  // since `since`
    Value since;
    int64 row = 0;
    segments_->seek(partition_, {});
    segments_->for_each_next([&](const Segment& segment, ItemPointer) {
        any = true;
        const ResumePoint& point = segment.point;
        if (differs && !point.is_start())
            log_between(since, point.position);
        differs = (!point.is_start() && !keys_.find(rows, point, &row)) ||
                  !keys_.has_checksum(rows, row, segment);
        if (differs) {
            in_context(partition_context_,
                       [&] { view_query_.position->replace(&since, point.position); });
        } else {
            row += segment.source_rows;
            unchanged_rows_ += segment.source_rows;
        }
    });
    if (any && differs)
        log_rest(since);
    return any;
}

Resume Auditor::begin_partition(ObservedRows& rows) {
    matching_ = false;
    MemoryContextReset(partition_context_);
    in_context(partition_context_, [&] {
        partition_ = keys_.partition_key(rows);
        if (compare_with_place(partition_) > 0 || failures_.contains(partition_))
            return;
        matching_ = !check_segments(rows);
        if (!matching_) {
            view_query_.partition.write(blank(seen_key_), 0, partition_);
            seen_.add(seen_key_);
        }
    });
    return {};
}

void Auditor::note_result() {
    if (std::exchange(matching_, false))
        in_context(partition_context_, [&] { log_rest({}); });
}

void Auditor::end_partition(ObservedRows&, const Progress& progress) {
    if (std::exchange(matching_, false))
        unchanged_rows_ += progress.at.row;
}

void Auditor::scan() {
    Slice loaded{progress_.place.partition};
    if (!progress_.completed && view_query_.partition.count > 0 && !loaded.keys[0].null)
        loaded.next = BTLessEqualStrategyNumber;
    SegmentStore segments(refresh_.view, view_query_, refresh_.view.generation + 1);
    segments_ = &segments;
    refresh_.plans->match(loaded, false, {.observer = this, .whole_rows = true}, *this);
    std::exchange(segments_, nullptr)->close();
}

// Logs the segments of the partitions that the scan did not meet, and counts the keys of all.
// False if one lies past the place, as it can under a new collation.
bool Auditor::log_vanished(int64* keys) {
    SegmentStore segments(refresh_.view, view_query_, refresh_.view.generation + 1);
    segments.seek_first();
    TupleTableSlot* seen = seen_.next();
    bool in_order = true;
    segments.for_each_next([&](const Segment& segment, ItemPointer) {
        *keys += segment.key_count();
        in_order &= compare_with_place(segment.partition) <= 0;
        while (seen != nullptr && view_query_.partition.compare(seen, segment.partition) < 0)
            seen = seen_.next();
        if (seen == nullptr || view_query_.partition.compare(seen, segment.partition) > 0)
            changes_.add(segment.partition, {segment.point.position, segment.point.position});
    });
    segments.close();
    return in_order;
}

// A dump can leave out a table's rows. It also sees staging and pending empty if a merge truncates
// them after its snapshot.
bool Auditor::staging_is_whole(int64 keys) const {
    const Matview& view = refresh_.view;
    return count_rows(part_oid(view, Part::staging)) == keys &&
           count_rows(part_oid(view, Part::pending)) == view.rebuild_pending &&
           count_rows(view.table) >= keys - view.rebuild_pending;
}

Verdict Auditor::run() {
    if (failures_.has_keyless() || attempt([&] { scan(); }) != nullptr)
        return {"Some source rows raise an error."};
    if (unchanged_rows_ < progress_.total_rows() - unchanged_rows_)
        return {"Most of the rows that were loaded may have changed."};
    int64 keys = 0;
    if (!log_vanished(&keys))
        return {"The order of the partitions has changed."};
    if (!staging_is_whole(keys))
        return {"Some of what was loaded is missing."};

    // What they failed on may be gone.
    for (int i = 0; i < failures_.count(); i++)
        changes_.add(failures_.partition(i), {});
    // The last decisions may have read past the place, where no checksum reaches.
    if (const Place& place = progress_.place; !place.point.is_start())
        changes_.add(place.partition, {place.point.position, place.point.position});
    changes_.write(refresh_.view);
    return {nullptr, unchanged_rows_};
}

}  // namespace

Verdict audit_load(RefreshContext& refresh, const LoadProgress& progress) {
    if (progress.place.partition == nullptr)
        return {"Nothing had been loaded."};
    Auditor auditor(refresh, progress);
    const Verdict verdict = auditor.run();
    auditor.close();
    return verdict;
}

}  // namespace rowmatch::views

// Watches a scan, gives each row that it returns a key, and cuts it into segments.
#pragma once

#include "views/updates/key_reader.h"

namespace rowmatch::views {

class SegmentBuilder : ScanObserver, RowReceiver {
  protected:
    SegmentBuilder(RefreshContext& refresh, bool has_feed);
    ~SegmentBuilder() = default;

    // `start` must be the partition's start unless the slice is one partition. A feed must
    // give just the slice's partitions.
    void track(Slice slice, const ResumePoint& start, bool in_order, RowChunkFeed* feed = nullptr);

    // Neither argument outlives the call. `position` is that of the match's first row.
    virtual void put_row(TupleTableSlot* row, Value position) = 0;
    virtual void put_segment(const Segment& segment) = 0;

    // Asked before put_row, if matches can freeze. If not, the row is dropped.
    virtual bool admits(const RowKey&, Value /*position*/, Value /*last_matched*/) { return true; }

    // Whether stops_at should be asked about a point at this position, though no cut is due.
    virtual bool might_stop_at(Value) { return false; }

    // If so, the point's own segment is not put.
    virtual bool stops_at(const ResumePoint& point, int64 segment_rows) = 0;
    virtual bool stops_between_partitions() { return false; }
    virtual bool skips_partition(const Value*) { return false; }

    // Asked if the row of `start` is gone: whether to go on from the next position.
    virtual bool survives_lost_start() = 0;

    // After an error, the partition that was being matched, if any.
    const Value* current_partition() const { return matching_ ? segment_.partition : nullptr; }
    bool stopped() const { return stopped_; }
    bool found_start() const { return found_start_; }
    bool uses_match_number() const { return footprint_.match_number; }

    RefreshContext& refresh_;
    const ViewQuery& view_query_;
    bool watches_every_point_ = false;

  private:
    Resume begin_partition(ObservedRows& rows) override;
    bool wants_point(int64_t row) const override;
    bool resume_point(ObservedRows& rows, const Progress& progress) override;
    void output_row(ObservedRows& rows, const Progress& progress, int64_t first,
                    int64_t current) override;
    void skip_degraded(Degradation kind) override;
    void end_partition(ObservedRows& rows, const Progress& progress) override;
    bool finished() override { return stopped_; }
    void receive(TupleTableSlot* row) override;

    void read_partition_key(ObservedRows& rows);
    void hash_partition_key();
    bool inherit_partition_hash();
    void note_first_row(ObservedRows& rows, int64 first);
    void note_last_row(ObservedRows& rows);
    bool is_cut_due(int64 row) const;
    bool describe_point(ObservedRows& rows, const Progress& progress, ResumePoint* point);
    void consider_point(ObservedRows& rows, const Progress& progress, bool due);
    void begin_segment(const ResumePoint& point, int64 row);
    void end_segment(ObservedRows& rows, const Progress& progress, int64 row);
    void end_extent(ObservedRows& rows, int64 row);
    void put_part_if_full();

    const KeyTypes& row_order_;
    const bool records_extents_;
    bool keys_vary_ = false;  // a partition's key may have several forms
    KeyReader keys_;
    MemoryContext partition_context_;
    MemoryContext segment_context_;
    MemoryContext scratch_;
    TupleTableSlot* output_;
    Digest digest_;

    // The scan.
    const Value* only_partition_ = nullptr;
    ResumePoint start_;
    bool found_start_ = false;
    bool stopped_ = false;
    bool matching_ = false;  // in a partition that is not skipped
    Footprint footprint_;

    // The segment.
    Segment segment_;
    int64 segment_row_ = 0;
    StringInfoData segment_keys_;

    // The latest match.
    int64 first_row_ = -1;
    Value* first_key_ = nullptr;
    int64 occurrence_ = 0;  // earlier matches that start at a duplicate of its first row
    RowKey key_{};
    Value last_matched_;
};

}  // namespace rowmatch::views

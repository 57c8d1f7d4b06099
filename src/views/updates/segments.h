// A partition's scan is cut at resume points into segments of a few dozen rows. A segment records
// how to start the scan at its point, and the keys of the view's rows whose match starts in it.
//
// The points of a partition have distinct positions, none NULL. The first segment has no point,
// and is left out if it has nothing to record.
//
// One match can have millions of rows. A segment with that many keys is stored in several parts,
// which all have its point and come in no particular order.
#pragma once

#include <optional>

#include "views/capture/sources.h"

extern "C" {
#include "utils/array.h"
}

namespace rowmatch::views {

struct ResumePoint {
    Value position;  // of the row at which the next attempt starts; NULL at the partition's start
    Value look_behind;  // of the first row that this attempt or a later one can read
    Value reach;        // of the last row that earlier decisions read; NULL if they met the end
    int64 row = 0;      // a digest, to tell the row from its peers
    int64 matches = 0;  // before the point

    static constexpr int columns = 5;
    static List* add_columns(List* columns, const ViewQuery& view_query);
    static ResumePoint read(TupleTableSlot* slot, int first_column,
                            const ViewQuery& view_query);  // a copy
    void write(TupleTableSlot* slot, int first_column) const;

    bool is_start() const { return position.null; }

    // Whether a change at that position can alter a decision made before the point.
    bool depends_on(Value change, const ViewQuery& view_query) const {
        return !is_start() && (reach.null || view_query.position->compare(change, reach) <= 0);
    }
};

struct Segment {
    const Value* partition = nullptr;
    ResumePoint point;
    int64 partition_hash = 0;   // RowKey::partition
    ArrayType* keys = nullptr;  // a uuid[] of RowKey::match
    int64 skip_degradations = 0;

    // Not stored.
    int64 source_rows = 0;
    bool is_continued = false;  // it is a part, and not the last

    // The positions of its first and last rows, if segments_have_extents.
    Range extent{};

    // If matches can freeze (freezing.h).
    Value last_matched{};      // the furthest position of a row in its matches
    int64 matches_at_end = 0;  // in the partition
    bool is_floor = false;     // all that comes before its point is frozen

    static constexpr int least_keys_of_part = 4096;
    static constexpr int columns_since_format_1 = 5;

    static Segment read(TupleTableSlot* slot, const ViewQuery& view_query);  // a copy
    void write(TupleTableSlot* slot, const ViewQuery& view_query, int64 generation) const;

    void set_keys(const pg_uuid_t* matches, int count);
    int key_count() const { return ArrayGetNItems(ARR_NDIM(keys), ARR_DIMS(keys)); }
    RowKey key(int i) const {
        return {partition_hash, reinterpret_cast<const pg_uuid_t*>(ARR_DATA_PTR(keys))[i]};
    }
    bool is_needed() const {
        return !point.is_start() || key_count() > 0 || skip_degradations > 0 || !extent.low.null ||
               !extent.high.null;
    }
};

SideTable segments_table(const ViewQuery& view_query);

inline bool segments_have_extents(const Sources& sources) {
    return sources.view_query->ordered && (sources.may_have_bounds || sources.can_freeze);
}

// One generation of a view's segments.
class SegmentStore {
  public:
    SegmentStore(const Matview& view, const ViewQuery& view_query, int64 generation,
                 LOCKMODE mode = RowExclusiveLock);
    void close();

    void insert(const Segment& segment);
    void insert(TupleTableSlot* row) { table_.insert(row); }
    void remove(int64 location) { table_.remove(table_.fetch(pointer_to(location))); }

    // The partition's last point that does not depend on a change at that position.
    ResumePoint last_point_before(const Value* partition, Value change);

    // Where the partition's matching begins: at its floor, or else at its start.
    ResumePoint first_point(const Value* partition);

    // The positions of the partition's first and last rows, if the segments record them. Either may
    // be NULL for unknown. There is no range if the partition had no rows.
    std::optional<Range> extent_of(const Value* partition);

    // Moves to the segment at that point. Then next() gives it and the partition's later ones.
    void seek(const Value* partition, const ResumePoint& point);
    bool next(Segment* segment, int64* location);

  private:
    void seek(const Value* partition, Value position, int strategy);

    const ViewQuery& view_query_;
    int64 generation_;
    SideRelation table_;
    IndexCursor cursor_;
};

}  // namespace rowmatch::views

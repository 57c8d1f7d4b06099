// A row's key is a digest of its partition, the whole order key of its match's first row, and its
// offset in the match. Rows that are equal in that order are counted off, so no point may fall
// between two of them. Where the position is an integer or a time it leads the key, so that new
// matches go side by side in the primary key's index.
#include "views/updates/segment_builder.h"

#include <algorithm>

namespace rowmatch::views {
namespace {

// A repair reads about one and a half times this many rows more than it must.
constexpr int64 segment_spacing = 32;

// Together they fit an entry of the index on segments.
constexpr Size max_partition_bytes = 2200;
constexpr Size max_position_bytes = 256;

bool as_integer(Value position, Oid type, int64* number) {
    if (position.null)
        return false;
    if (type == INT2OID)
        *number = DatumGetInt16(position.datum);
    else if (type == INT4OID || type == DATEOID)
        *number = DatumGetInt32(position.datum);
    else if (type == INT8OID || type == TIMESTAMPOID || type == TIMESTAMPTZOID)
        *number = DatumGetInt64(position.datum);
    else
        return false;
    return true;
}

}  // namespace

SegmentBuilder::SegmentBuilder(RefreshContext& refresh, bool has_feed)
    : refresh_(refresh),
      view_query_(refresh.view_query),
      row_order_(refresh.plans().row_order()),
      records_extents_(segments_have_extents(refresh.sources)),
      keys_(refresh, has_feed),
      partition_context_(new_context()),
      segment_context_(new_context()),
      scratch_(new_context()),
      output_(MakeSingleTupleTableSlot(refresh.row_descriptor, &TTSOpsVirtual)) {
    initStringInfo(&segment_keys_);
    for (int i = 0; i < view_query_.partition.count; i++) {
        const KeyType& type = view_query_.partition[i];
        keys_vary_ |= type.type != NUMERICOID && !type.equal_means_identical();
    }
}

void SegmentBuilder::track(Slice slice, const ResumePoint& start, bool in_order,
                           RowChunkFeed* feed) {
    only_partition_ = slice.equal == view_query_.partition.count ? slice.keys : nullptr;
    start_ = start;
    found_start_ = start.is_start();
    stopped_ = matching_ = false;
    if (!start.is_start())
        slice.from = start.look_behind;
    refresh_.plans().match(slice, in_order, {this, feed != nullptr, feed}, *this);
}

void SegmentBuilder::read_partition_key(ObservedRows& rows) {
    const KeyTypes& types = view_query_.partition;
    segment_.partition = types.copy(only_partition_ ? only_partition_ : keys_.partition_key(rows));

    Size bytes = 0;
    for (int i = 0; i < types.count; i++)
        bytes += types[i].size_of(segment_.partition[i]);
    if (bytes > max_partition_bytes)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("partition key of %zu bytes exceeds the maximum of %zu", bytes,
                       max_partition_bytes));

    if (!keys_vary_ || !inherit_partition_hash())
        hash_partition_key();
}

// Any of the partition's rows may have given the key, as 1.0 or as 1.00.
void SegmentBuilder::hash_partition_key() {
    const KeyTypes& types = view_query_.partition;
    digest_.reset();
    for (int i = 0; i < types.count; i++) {
        Value value = segment_.partition[i];
        if (types[i].type == NUMERICOID && !value.null)
            value.datum = DirectFunctionCall1(numeric_trim_scale, value.datum);
        digest_.add(value, types[i].type, types[i].by_value, types[i].length);
    }
    segment_.partition_hash = static_cast<int64>(digest_.hash());
}

// Other such types have no standard form, so a partition keeps the hash that it was first given.
bool SegmentBuilder::inherit_partition_hash() {
    SegmentStore segments(refresh_.view, view_query_, refresh_.state.generation);
    segments.seek(segment_.partition, {});
    Segment stored;
    int64 location = 0;
    const bool found = segments.next(&stored, &location);
    segments.close();
    segment_.partition_hash = stored.partition_hash;
    return found;
}

Resume SegmentBuilder::begin_partition(ObservedRows& rows) {
    MemoryContextReset(partition_context_);
    in_context(partition_context_, [&] {
        read_partition_key(rows);
        first_key_ = make_array<Value>(row_order_.count);
        std::fill_n(first_key_, row_order_.count, Value{});
    });
    footprint_ = rows.footprint();
    first_row_ = -1;
    last_matched_ = {};

    int64 row = 0;
    found_start_ = start_.is_start() || keys_.find(rows, start_, &row);
    stopped_ = !found_start_ && !survives_lost_start();
    in_scratch(scratch_, [&] { matching_ = !stopped_ && !skips_partition(segment_.partition); });
    begin_segment(start_, row);
    if (records_extents_ && start_.is_start() && rows.has_row(0))
        in_context(segment_context_, [&] { segment_.extent.low = keys_.position(rows, 0); });
    return {row, start_.matches};
}

void SegmentBuilder::begin_segment(const ResumePoint& point, int64 row) {
    MemoryContextReset(segment_context_);
    in_context(segment_context_, [&] {
        const KeyType& type = *view_query_.position;
        segment_.point = {type.copy(point.position), type.copy(point.look_behind),
                          type.copy(point.reach), point.row, point.matches};
    });
    segment_.skip_degradations = 0;
    segment_.extent = {records_extents_ ? segment_.point.position : Value{}, {}};
    segment_.last_matched = {};
    segment_row_ = row;
    resetStringInfo(&segment_keys_);
}

// Up to the row before that one, or the partition's last.
void SegmentBuilder::end_extent(ObservedRows& rows, int64 row) {
    while (row > 0 && !rows.has_row(row - 1))
        row--;
    segment_.extent.high = row > segment_row_ ? keys_.position(rows, row - 1) : segment_.extent.low;
    if (refresh_.sources.can_freeze && row > segment_row_)
        refresh_.horizon.note(segment_.extent.high);
}

void SegmentBuilder::end_segment(ObservedRows& rows, const Progress& progress, int64 row) {
    if (records_extents_)
        end_extent(rows, progress.at.row);
    segment_.matches_at_end = progress.at.matches;
    segment_.set_keys(reinterpret_cast<const pg_uuid_t*>(segment_keys_.data),
                      segment_keys_.len / UUID_LEN);
    segment_.source_rows = row - segment_row_;
    put_segment(segment_);
}

// Keeps enough keys for the last part. A frozen match is told by its one segment.
void SegmentBuilder::put_part_if_full() {
    constexpr int bytes = Segment::least_keys_of_part * UUID_LEN;
    if (segment_keys_.len < 2 * bytes || refresh_.sources.can_freeze)
        return;
    Segment part{segment_.partition, segment_.point, segment_.partition_hash};
    part.is_continued = true;
    part.extent.low = segment_.extent.low;
    part.set_keys(reinterpret_cast<const pg_uuid_t*>(segment_keys_.data),
                  Segment::least_keys_of_part);
    put_segment(part);
    memcpy(segment_keys_.data, segment_keys_.data + bytes, bytes);
    segment_keys_.len = bytes;
}

// False if no point can stand here.
bool SegmentBuilder::describe_point(ObservedRows& rows, const Progress& progress,
                                    ResumePoint* point) {
    const KeyType& type = *view_query_.position;
    const int64 row = progress.at.row;
    const Value* key = keys_.order_key(rows, row);
    point->position = keys_.position_in(key);
    point->look_behind = keys_.position(rows, row - footprint_.behind);
    if (point->position.null || point->look_behind.null ||
        type.size_of(point->position) > max_position_bytes ||
        (!segment_.point.is_start() &&
         type.compare(point->position, segment_.point.position) <= 0) ||
        row_order_.compare(keys_.order_key(rows, row - 1), key) == 0)
        return false;

    // The point depends on its own row too, since that is how it is found again. The reach allows
    // for NEXT, and so may lie past an end that the scan has not come to yet.
    const int64 last_read = std::max(progress.reach - 1, row);
    const ResumePoint& previous = segment_.point;
    if (!progress.met_end && rows.has_row(last_read) &&
        (previous.is_start() || !previous.reach.null)) {
        point->reach = keys_.position(rows, last_read);
        if (!previous.is_start() && type.compare(previous.reach, point->reach) > 0)
            point->reach = type.copy(previous.reach);
    }
    point->row = static_cast<int64>(keys_.digest_of(key));
    point->matches = progress.at.matches;
    return true;
}

void SegmentBuilder::consider_point(ObservedRows& rows, const Progress& progress, bool due) {
    const int64 row = progress.at.row;
    const bool watched = watches_every_point_ && might_stop_at(keys_.position(rows, row));
    ResumePoint point;
    if (!(due || watched) || !describe_point(rows, progress, &point))
        return;
    stopped_ = stops_at(point, row - segment_row_);
    if (stopped_ || due) {
        end_segment(rows, progress, row);
        begin_segment(point, row);
    }
}

bool SegmentBuilder::is_cut_due(int64 row) const {
    return row - segment_row_ >= segment_spacing || !segment_.last_matched.null;
}

bool SegmentBuilder::wants_point(int64_t row) const {
    return !matching_ || (view_query_.ordered && (is_cut_due(row) || watches_every_point_) &&
                          row > segment_row_ && row >= footprint_.behind);
}

bool SegmentBuilder::resume_point(ObservedRows& rows, const Progress& progress) {
    const int64 row = progress.at.row;
    if (matching_ && rows.has_row(row)) {
        in_scratch(scratch_, [&] { consider_point(rows, progress, is_cut_due(row)); });
        if (stopped_) {
            matching_ = false;
            refresh_.totals.rows_read += std::max(progress.reach, row + 1);
        }
    }
    return matching_;
}

void SegmentBuilder::note_first_row(ObservedRows& rows, int64 first) {
    const Value* key = keys_.order_key(rows, first);
    const bool duplicate = first_row_ >= 0 && row_order_.compare(key, first_key_) == 0;
    occurrence_ = duplicate ? occurrence_ + 1 : 0;
    first_row_ = first;
    in_context(partition_context_, [&] {
        for (int i = 0; i < row_order_.count; i++)
            row_order_[i].replace(&first_key_[i], key[i]);
    });
}

void SegmentBuilder::note_last_row(ObservedRows& rows) {
    const KeyType& type = *view_query_.position;
    const Value last = keys_.position(rows, rows.last_row_of_match());
    in_context(partition_context_, [&] { type.replace(&last_matched_, last); });
    if (!last.null && (segment_.last_matched.null || type.compare(last, segment_.last_matched) > 0))
        in_context(segment_context_, [&] { type.replace(&segment_.last_matched, last); });
}

void SegmentBuilder::output_row(ObservedRows& rows, const Progress&, int64_t first,
                                int64_t current) {
    in_scratch(scratch_, [&] {
        if (first != first_row_)
            note_first_row(rows, first);
        if (refresh_.sources.can_freeze)
            note_last_row(rows);
        digest_.reset();
        if (view_query_.keyed_by_partition)
            digest_.add(view_query_.partition, segment_.partition);
        else
            digest_.add(row_order_, first_key_);
    });
    digest_.add(occurrence_);
    digest_.add(current - first);

    int64 number = 0;
    const uint64 high =
        !view_query_.keyed_by_partition &&
                as_integer(keys_.position_in(first_key_), view_query_.position->type, &number)
            ? static_cast<uint64>(number) ^ (uint64{1} << 63)
            : digest_.hash(1);
    key_ = RowKey::from(segment_.partition_hash, high, digest_.hash());
}

// Follows the row's output_row, unless the query's filter drops the row.
void SegmentBuilder::receive(TupleTableSlot* row) {
    if (!matching_ || (refresh_.sources.can_freeze &&
                       !admits(key_, keys_.position_in(first_key_), last_matched_)))
        return;
    appendBinaryStringInfoNT(&segment_keys_, reinterpret_cast<const char*>(&key_.match), UUID_LEN);
    in_scratch(scratch_, [&] {
        widen_row(row, output_);
        key_.store(output_);
        put_row(output_, keys_.position_in(first_key_));
        put_part_if_full();
    });
}

void SegmentBuilder::skip_degraded(Degradation kind) {
    segment_.skip_degradations++;
    refresh_.totals.degradation_kinds |= 1 << static_cast<int>(kind);
}

void SegmentBuilder::end_partition(ObservedRows& rows, const Progress& progress) {
    if (!std::exchange(matching_, false))
        return;
    const int64 end = std::max(progress.reach, progress.at.row);
    refresh_.totals.rows_read += end;
    in_scratch(scratch_, [&] { end_segment(rows, progress, end); });
    stopped_ = stops_between_partitions();
}

}  // namespace rowmatch::views

// Lets the maintenance of a view start a RowMatch scan inside a partition, watch its decisions and
// stop it early.
//
// Rows are numbered from 0 in each partition, in the order that the scan is given them. Everything
// here is server code (pg/boundary.h). An observed scan must not be parallel.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/match/progress.h"
#include "pg/scan/degradation.h"
#include "pg/server.h"

extern "C" {
#include "nodes/execnodes.h"
}

namespace rowmatch {

// Which rows still to come could change the outcome of an attempt.
struct AttemptDeadline {
    enum class Kind : uint8_t {
        settled,    // none
        bounded,    // none, unless the first of them has a first ORDER BY key no later than `key`
        unbounded,  // any
    };

    Kind kind = Kind::unbounded;
    Datum key = 0;  // of that key's type
};

// The rows of the partition being matched. Values are in CurrentMemoryContext.
class ObservedRows {
  public:
    // Reads on as far as `row`, if it has to.
    virtual bool has_row(int64_t row) = 0;

    // One value for each item of the planned window's PARTITION BY. Not for a scan of row chunks.
    virtual void partition_key(Datum* values, bool* nulls) = 0;

    // The first `count` items of the window's ORDER BY. The row must exist, and be one that is
    // needed or lie no more than footprint().behind + 1 rows before the latest resume point.
    virtual void order_key(int64_t row, int count, Datum* values, bool* nulls) = 0;

    virtual Footprint footprint() = 0;

    // During output_row: the last row of the match or, if it has none, the row that is returned.
    virtual int64_t last_row_of_match() = 0;

    // At a resume point: keeps earlier attempts out of the Progress of later ones.
    virtual void forget_attempts() = 0;

    // During attempt_stands, for an attempt whose Progress has met the end. It counts WITHIN, the
    // wait of NOT and deadlines in DEFINE. An attempt that waits for $ or NEXT is unbounded. This
    // may make the attempt again, and so raise the errors of its conditions.
    virtual AttemptDeadline deadline() = 0;

    // Whether that is never unbounded, but where a deadline lies past the end of the key's type.
    virtual bool always_has_deadline() = 0;

  protected:
    ~ObservedRows() = default;
};

class ScanObserver {
  public:
    // Where to make the first attempt. Rows before it are only looked back at; to keep ^ from
    // matching in mid-partition, supply footprint().behind of them.
    virtual Resume begin_partition(ObservedRows& rows) = 0;

    // The first is asked before each attempt from which the scan could be resumed, and must not
    // raise. If so the second is called, and returning false skips the rest of the partition.
    virtual bool wants_point(int64_t /*row*/) const { return true; }
    virtual bool resume_point(ObservedRows& rows, const Progress& progress) = 0;

    // Called just before the scan returns a row. `first` is the row at which the match starts, and
    // `current` the row returned under ALL ROWS PER MATCH; an unmatched row is both.
    // `progress.reach` includes what the match and its measures read.
    virtual void output_row(ObservedRows& rows, const Progress& progress, int64_t first,
                            int64_t current) = 0;

    // An observed scan always degrades, and raises no NOTICE itself. Called before the match's
    // rows.
    virtual void skip_degraded(Degradation kind) = 0;

    // Called when the partition has been matched to its end.
    virtual void end_partition(ObservedRows& rows, const Progress& progress) = 0;

    // Asked after each partition. If true, the scan ends without reading further.
    virtual bool finished() = 0;

    // The scan keeps the partition's rows from this one on.
    virtual int64_t first_row_needed() const { return INT64_MAX; }

    // If so, every attempt has a resume point, which must be resumed with its `covered`, and is
    // followed by attempt_stands, before any of its measures is computed. Returning false from that
    // drops the attempt and the rest of the partition.
    virtual bool judges_attempts() const { return false; }
    virtual bool attempt_stands(const Progress&) { return true; }

    // If so, the first two surround each conjunct of DEFINE that the server evaluates on a row,
    // which is false unless begin_test is true. The third is asked before each output row is
    // computed, and false leaves it out; it must not raise.
    virtual bool skips_errors() const { return false; }
    virtual bool begin_test(int64_t /*row*/) { return true; }
    virtual void end_test() {}
    virtual bool shows_match(int64_t /*current*/) { return true; }

  protected:
    ~ScanObserver() = default;
};

// A row chunk is some consecutive rows of a partition, as bytes that depend on no snapshot.
class RowChunkReceiver {
  public:
    // A partition's chunks come together and in order. The values are the last row's order key.
    virtual void receive(std::string_view chunk, const Datum* values, const bool* nulls) = 0;

  protected:
    ~RowChunkReceiver() = default;
};

// A RowChunkReader that may raise. It is a type of its own so that the core cannot be given one.
class RowChunkFeed {
  public:
    // Skips what is left of the current partition.
    virtual bool next_partition() = 0;

    // Good until the next call. Empty at the end of the partition.
    virtual std::string_view next_chunk() = 0;

  protected:
    ~RowChunkFeed() = default;
};

struct Observation {
    ScanObserver* observer = nullptr;

    // Lays the rows out in the same way under any plan for the query, as row chunks
    // need. The window's ORDER BY must end with the keys of its PARTITION BY.
    bool whole_rows = false;

    RowChunkFeed* feed = nullptr;  // is read in place of the scan's input

    // In place of an observer: gets the input in order, and nothing is matched.
    RowChunkReceiver* chunks = nullptr;
};

// Between ExecutorStart and the first row. `plan` must be a RowMatch scan under filters and
// projections, unless the planner proved it empty; so plan it with rowmatch.enable_partitionwise
// off.
void observe_scan(PlanState* plan, const Observation& observation);

// Before ExecutorEnd: how many skips have degraded in this process, in the plan's unobserved scans.
int64_t count_degradations(PlanState* plan);

}  // namespace rowmatch

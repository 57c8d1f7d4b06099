// What a scan counts for EXPLAIN ANALYZE. Plain data, so that it can pass through shared memory.
#pragma once

#include <chrono>
#include <cstdint>

namespace rowmatch {

struct VariableStats {
    int64_t tested = 0;
    int64_t passed = 0;
};

struct ScanStats {
    bool timing = false;

    int64_t rows = 0;
    int64_t page_rows = 0;  // that the host read straight from a table's pages
    int64_t partitions = 0;
    int64_t shares = 0;  // of partitions, beyond their first, in which matching began
    int64_t sorts = 0;   // stretches of a partition that arrived out of order
    int64_t runs = 0;
    int64_t matches = 0;
    int64_t one_pass_matches = 0;
    int64_t steps = 0;
    int64_t degradations = 0;
    int64_t fallbacks = 0;  // expressions that the host evaluated
    int64_t input_memory = 0;
    int64_t match_memory = 0;
    int64_t disk = 0;

    // Nanoseconds, if `timing`.
    int64_t partition_time = 0;           // the whole of reading and partitioning
    int64_t partition_operator_time = 0;  // of that, reading, hashing, sorting and writing
    int64_t feed_time = 0;                // the whole of bringing ordered rows to the matcher
    int64_t feed_operator_time = 0;       // of that, reading and merging
};

// Adds its lifetime to a counter. It reads the clock twice, so it belongs around a chunk of rows.
class Stopwatch {
  public:
    Stopwatch(const ScanStats& stats, int64_t& total) : total_(stats.timing ? &total : nullptr) {
        if (total_ != nullptr)
            *total_ -= now();
    }
    ~Stopwatch() {
        if (total_ != nullptr)
            *total_ += now();
    }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;

  private:
    static int64_t now() {
        return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch())
            .count();
    }

    int64_t* total_;
};

}  // namespace rowmatch

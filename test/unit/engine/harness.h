// Runs a Case on the engine.
#pragma once

#include <string>
#include <vector>

#include "core/match/scan.h"
#include "unit/engine/case.h"

namespace rowmatch::test {

struct RunOptions {
    ScanOptions scan{.page_memory = size_t{64} << 20, .memo = {.memory = size_t{64} << 20}};
    Resume resume{};        // if scan.resumable
    bool describes = true;  // false for long matches, whose labels would take long to spell
    size_t max_outputs = SIZE_MAX;
    int64_t cancel_at = -1;        // counts checks for interrupts
    int highest_sure = INT32_MAX;  // compiled conditions leave higher values to the host
    bool numbers_matches = true;
    bool finds_outlooks = false;  // if scan.judged

    // If not 0, partitions are matched in shares of so many rows, where the clause allows.
    int share_rows = 0;
};

struct Outcome {
    struct ResumePoint {
        Progress progress;
        size_t outputs;  // before it
    };

    struct Attempt {
        int64_t row = 0;
        int64_t end = 0;   // of its match, or -1
        int64_t next = 0;  // where the scan goes on
        std::string labels{};

        bool operator==(const Attempt&) const = default;
    };
    using Attempts = std::vector<Attempt>;

    std::vector<std::string> output;
    Attempts attempts;              // if scan.judged
    std::vector<Outlook> outlooks;  // for each of them
    bool always_has_deadline = false;
    Shortcuts shortcuts;
    std::vector<ResumePoint> resume_points;
    ScanStats stats;
    size_t rows_read = 0;
};

Outcome run(const Case& input, const RunOptions& options = {});

}  // namespace rowmatch::test

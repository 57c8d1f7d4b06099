#include "pg/scan/statistics.h"

#include <algorithm>

namespace rowmatch {

void Statistics::add(const Statistics& other) {
    for (const auto counter :
         {&ScanStats::rows, &ScanStats::page_rows, &ScanStats::shares, &ScanStats::one_pass_matches,
          &ScanStats::partitions, &ScanStats::sorts, &ScanStats::runs, &ScanStats::matches,
          &ScanStats::steps, &ScanStats::degradations, &ScanStats::fallbacks,
          &ScanStats::partition_time, &ScanStats::partition_operator_time, &ScanStats::feed_time,
          &ScanStats::feed_operator_time})
        scan.*counter += other.scan.*counter;
    for (const auto peak : {&ScanStats::input_memory, &ScanStats::match_memory, &ScanStats::disk})
        scan.*peak = std::max(scan.*peak, other.scan.*peak);

    worker_cpu += other.worker_cpu;
    partition_processes = std::max(partition_processes, other.partition_processes);
    match_processes = std::max(match_processes, other.match_processes);
    variable_count = std::max(variable_count, other.variable_count);
    for (int i = 0; i < other.variable_count; i++) {
        variables[i].tested += other.variables[i].tested;
        variables[i].passed += other.variables[i].passed;
    }
}

}  // namespace rowmatch

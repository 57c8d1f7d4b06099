// rowmatch.rebuild of the V shape: filling an empty view, and going over one that is right.
#include <tuple>

#include "ticks_copy.h"

namespace rowmatch::bench {
namespace {

struct Times {
    double table;
    double filling;
    double again;
};

double fill(TicksCopy& copy) {
    copy.create_view(false);
    return copy.rebuild();
}

// The sizes are timed in turn, so that the machine's drift falls on both.
std::pair<Times, Times> time_rebuilds(TicksCopy& tenth, TicksCopy& full, int runs) {
    std::vector<std::function<double()>> steps;
    for (TicksCopy* copy : {&tenth, &full}) {
        steps.emplace_back([=] { return copy->create_table_as(); });
        steps.emplace_back([=] { return fill(*copy); });
        steps.emplace_back([=] { return copy->rebuild(); });
    }
    const auto times = medians(steps, runs);
    tenth.check_view();
    full.check_view();
    return {{times[0], times[1], times[2]}, {times[3], times[4], times[5]}};
}

double peak_of_filling(TicksCopy& copy) {
    copy.create_view(false);
    Session db = copy.connect({.work_mem = kDefaultWorkMem});
    const double peak = peak_megabytes(db, [&] { db.run(kRebuild); });
    copy.check_view();
    return peak;
}

}  // namespace

void measure_rebuild(Benchmark& bench) {
    Table table = {"Rebuilding a view",
                   {"Rows", "CREATE TABLE AS", "An empty view", "A view that is right",
                    "Peak private memory with 4MB"}};
    const long long rows = bench.options.rows;
    TicksCopy small(bench, "rebuild_tenth", rows / 10);
    TicksCopy large(bench, "rebuild_full", rows);
    const auto [tenth, full] = time_rebuilds(small, large, bench.options.runs);
    const std::vector<double> peaks = {peak_of_filling(small), peak_of_filling(large)};
    for (const auto& [count, time, peak] :
         {std::tuple{rows / 10, tenth, peaks[0]}, {rows, full, peaks[1]}}) {
        table.rows.push_back({with_commas(count), format(time.table, kSeconds),
                              format(time.filling, kSeconds), format(time.again, kSeconds),
                              format(peak, kMegabytes)});
    }
    bench.report.table(table);
    bench.report.at_most("rebuild of an empty view over CREATE TABLE AS", full.filling / full.table,
                         4, kTimes);
    bench.report.at_most("rebuild of a view that is right over CREATE TABLE AS",
                         full.again / full.table, 4, kTimes);
    bench.report.at_most("Time of a rebuild for ten times the rows, worst",
                         largest({full.filling / tenth.filling, full.again / tenth.again}), 13,
                         kTimes);
    bench.report.at_most("Private memory of a rebuild", largest(peaks), kMostMegabytes, kMegabytes);
}

}  // namespace rowmatch::bench

// Each workload against its floor, a bare count(*), its window-function rewrite and Trino.
#include <cmath>
#include <optional>

#include "benchmark.h"
#include "chart.h"
#include "support/files.h"
#include "trino.h"

namespace rowmatch::bench {
namespace {

double rewrite_seconds(Benchmark& bench, const Workload& workload) {
    if (!bench.options.rewrites || workload.rewrite.empty()) {
        return NAN;
    }
    Session db = bench.connect();
    return seconds_of(checked(db, workload.rewrite, bench.answer(workload)));
}

// The better of two runs, since the first also warms up the JVM.
double trino_seconds(Benchmark& bench, Trino& trino, const Workload& workload) {
    const double first = trino.seconds(workload, bench.answer(workload));
    return std::min(first, trino.seconds(workload, bench.answer(workload)));
}

std::string cell(double seconds, double floor) {
    return std::isnan(seconds)
               ? ""
               : format(seconds, kSeconds) + " (" + format(seconds / floor, kTimes) + ")";
}

}  // namespace

void measure_workloads(Benchmark& bench) {
    Table table = {"Time, and multiples of the floor (a plain GROUP BY)",
                   {"Workload", "Floor", "count(*)", "rowmatch", "Window rewrite, one run"}};
    // Before Trino has had work to do, and garbage to collect.
    for (const Workload& workload : bench.chosen_workloads()) {
        bench.baseline(workload);
    }
    std::optional<Trino> trino;
    if (!bench.options.trino.empty()) {
        Session db = bench.connect();
        trino.emplace(bench.options.trino).load(db);
        table.header.emplace_back("Trino, all cores, best of two");
    }

    std::vector<double> ratios;
    std::vector<BarGroup> bars;
    for (const Workload& workload : bench.chosen_workloads()) {
        const auto [count, floor, ours] = bench.baseline(workload);
        const double rewrite = rewrite_seconds(bench, workload);
        const double theirs = trino ? trino_seconds(bench, *trino, workload) : NAN;
        table.rows.push_back({workload.name, format(floor, kSeconds), cell(count, floor),
                              cell(ours, floor), cell(rewrite, floor), cell(theirs, floor)});
        table.rows.back().resize(table.header.size());
        ratios.push_back(ours / floor);
        bars.push_back({workload.name, {ours / floor, rewrite / floor, theirs / floor}});
    }
    bench.report.table(table);
    bench.report.at_most("Workloads over their floors, geometric mean", geometric_mean(ratios),
                         0.65, kTimes);
    bench.report.at_most("Workloads over their floors, worst", largest(ratios), 1.2, kTimes);

    if (!bench.options.chart.empty()) {
        const std::string title = "Time at " + with_commas(bench.options.rows) +
                                  " rows, in multiples of a plain GROUP BY (shorter is better)";
        const Cells series = {"rowmatch, one core", "window rewrite, one core", "Trino, all cores"};
        test::write_file(bench.options.chart, svg_chart(title, series, bars));
    }
}

}  // namespace rowmatch::bench

// The workloads with one parallel worker, if the planner chooses to use it.
#include "benchmark.h"

namespace rowmatch::bench {
namespace {

// These queries are short, and a second core is what the machine gives least steadily.
constexpr int kRunsFactor = 3;

// The scan of the table can be parallel while the matching is not.
bool matches_in_parallel(Session& db, const Workload& workload) {
    const std::string plan = db.value("EXPLAIN (FORMAT json) " + workload.statement());
    return plan.find("Gather") < plan.find("RowMatch");
}

}  // namespace

void measure_parallel(Benchmark& bench) {
    Table table = {"Two cores",
                   {"Workload", "One core", "Two cores", "Speed-up", "The floor's", "Matching"}};
    std::vector<double> speedups;
    for (const Workload& workload : bench.chosen_workloads()) {
        Session serial = bench.connect();
        Session db = bench.connect({.cores = 2});
        const Rows& answer = bench.answer(workload);
        // The floor's speed-up shows how much of a second core the machine had to give.
        const auto times =
            median_seconds({checked(serial, workload.statement(), answer),
                            checked(db, workload.statement(), answer),
                            [&] { serial.run(workload.floor); }, [&] { db.run(workload.floor); }},
                           kRunsFactor * bench.options.runs);
        const double one = times[0];
        const double two = times[1];
        if (workload.partitioned()) {
            speedups.push_back(one / two);
        } else {
            bench.report.at_least("Speed-up on two cores, " + workload.name, one / two, 1.3,
                                  kTimes);
        }
        table.rows.push_back({workload.name, format(one, kSeconds), format(two, kSeconds),
                              format(one / two, kTimes), format(times[2] / times[3], kTimes),
                              matches_in_parallel(db, workload) ? "parallel" : "serial"});
    }
    bench.report.table(table);
    if (!speedups.empty()) {
        bench.report.at_least("Speed-up on two cores with PARTITION BY, geometric mean",
                              geometric_mean(speedups), 1.6, kTimes);
    }
}

}  // namespace rowmatch::bench

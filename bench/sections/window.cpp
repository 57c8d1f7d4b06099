// The window form against its floor. It returns a row for each row of its input.
#include "benchmark.h"

namespace rowmatch::bench {

void measure_window(Benchmark& bench) {
    Session db = bench.connect();
    Table table = {"The window form", {"Workload", "Floor", "rowmatch", "Over the floor"}};
    for (const Workload& workload : load_workloads("bench/window.toml")) {
        const auto times =
            median_seconds({[&] { db.run(workload.floor); },
                            checked(db, workload.statement(), bench.answer(workload))},
                           bench.options.runs);
        const double ratio = times[1] / times[0];
        table.rows.push_back({workload.name, format(times[0], kSeconds), format(times[1], kSeconds),
                              format(ratio, kTimes)});
        bench.report.at_most(workload.name + " over its floor", ratio, 2, kTimes);
    }
    bench.report.table(table);
}

}  // namespace rowmatch::bench

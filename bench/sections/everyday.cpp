// Queries as people write them, each against its floor, at two sizes.
#include <iostream>
#include <set>

#include "benchmark.h"
#include "support/command.h"

namespace rowmatch::bench {
namespace {

constexpr long long kRecordedRows = 100000;

// These need only a few partitions, and an index finds them.
const std::set<std::string> kSelective = {"keys_from_join", "rare_first_event"};

// Makes the tables of bench/everyday.sql, in place of any earlier ones, and connects to them.
Session load(long long rows) {
    std::cerr << "(making the everyday tables of " << with_commas(rows) << " rows)\n";
    const std::string settings =
        "SET search_path = everyday, public; SET TimeZone = 'UTC'; SET work_mem = '" +
        Setup().work_mem + "'";
    Session db;
    db.run("DROP SCHEMA IF EXISTS everyday CASCADE; CREATE SCHEMA everyday");
    test::output_of("psql -X -q -v ON_ERROR_STOP=1 -v rows=" + std::to_string(rows) + " -c \"" +
                    settings + "\" -f bench/everyday.sql");
    db.run("CHECKPOINT");
    db.run(settings + "; SET jit = off; SET max_parallel_workers_per_gather = 0");
    return db;
}

// What the query gives when the server sorts its input.
Rows answer_when_sorted(Session& db, const Workload& workload) {
    db.run("SET rowmatch.input_strategy = ordered");
    Rows answer = db.rows(workload.statement());
    db.run("RESET rowmatch.input_strategy");
    return answer;
}

void measure_at(Benchmark& bench, const std::vector<Workload>& workloads, long long rows) {
    Session db = load(rows);
    const std::string size = " at " + with_commas(rows) + " rows";
    Table table = {"Everyday queries" + size, {"Workload", "Floor", "rowmatch", "Over the floor"}};
    std::vector<double> ratios;
    for (const Workload& workload : workloads) {
        const auto times =
            median_seconds({[&] { db.run(workload.floor); },
                            checked(db, workload.statement(), answer_when_sorted(db, workload))},
                           bench.options.runs);
        ratios.push_back(times[1] / times[0]);
        table.rows.push_back({workload.name, format(times[0], kSeconds), format(times[1], kSeconds),
                              format(ratios.back(), kTimes)});
        if (kSelective.contains(workload.name))
            bench.report.at_most(workload.name + " over its floor" + size, ratios.back(), 0.2,
                                 kTimes);
    }
    bench.report.table(table);
    const std::string figure = "Everyday queries over their floors" + size;
    bench.report.at_most(figure + ", geometric mean", geometric_mean(ratios), 1.2, kTimes);
    bench.report.at_most(figure + ", worst", largest(ratios), 4, kTimes);
}

}  // namespace

void measure_everyday(Benchmark& bench) {
    const std::vector<Workload> workloads = load_workloads("bench/everyday.toml");
    {
        Session db = load(kRecordedRows);
        for (const Workload& workload : workloads)
            check_answer(workload.name, db.rows(workload.statement()), workload.recorded_answer);
    }
    for (const long long rows : {(bench.options.rows + 4) / 5, bench.options.rows})
        measure_at(bench, workloads, rows);
    Session().run("DROP SCHEMA everyday CASCADE");
}

}  // namespace rowmatch::bench

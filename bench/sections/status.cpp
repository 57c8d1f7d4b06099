// What a monitor pays to ask how many views are doing.
#include "benchmark.h"

namespace rowmatch::bench {
namespace {

constexpr int kViews = 500;
constexpr int kTables = 50;

// Half of the views emit final matches.
void create_views(Session& db) {
    db.run("CREATE SCHEMA status");
    for (int i = 0; i < kViews; ++i) {
        const std::string table = "status.t" + std::to_string(i % kTables);
        if (i < kTables) {
            db.run("CREATE TABLE " + table + " (p int, id int, v int, PRIMARY KEY (p, id))");
            db.run("SELECT rowmatch.declare_stream('" + table + "', 'append_only')");
        }
        const std::string query = "SELECT * FROM " + table + R"( MATCH_RECOGNIZE (
            PARTITION BY p ORDER BY id MEASURES count(*) AS n PATTERN (down+ up+) WITHIN 100
            DEFINE down AS v < PREV(v), up AS v > PREV(v)))";
        db.run("SELECT rowmatch.create_matview('status.v" + std::to_string(i) + "', " +
               test::literal(query) + (i < kViews / 2 ? ")" : ", emit => 'final')"));
    }
}

// One at a time, since each takes many locks.
void drop_views(Session& db) {
    for (int i = 0; i < kTables; ++i) {
        db.run("DROP TABLE status.t" + std::to_string(i) + " CASCADE");
    }
    db.run("DROP SCHEMA status");
}

}  // namespace

void measure_status(Benchmark& bench) {
    Session db;
    db.run("SET client_min_messages = warning");
    create_views(db);
    Table table = {"The status of 500 views, from one connection",
                   {"Rows waiting", "First call", "State and lag", "Every column"}};
    std::vector<double> times;
    const long long backlog = std::max(bench.options.rows / 25, 1LL);
    for (const long long rows : {0LL, backlog}) {
        db.run("INSERT INTO status.t0 SELECT i, 0, 0 FROM generate_series(1, " +
               std::to_string(rows) + ") i");
        Session monitor;
        const auto health = checked(monitor,
                                    "SELECT count(*) FROM rowmatch.matviews WHERE state <> 'ready' "
                                    "OR last_error IS NOT NULL OR lag > '0'",
                                    {{std::to_string(rows > 0 ? kViews / kTables : 0)}});
        const auto everything = [&] { monitor.run("SELECT * FROM rowmatch.matviews"); };
        const double first = seconds_of(health) * 1000;
        everything();
        const std::vector<double> seconds = median_seconds({health, everything}, 5);
        times.push_back(seconds[1] * 1000);
        table.rows.push_back({with_commas(rows), format(first, kMilliseconds),
                              format(seconds[0] * 1000, kMilliseconds),
                              format(seconds[1] * 1000, kMilliseconds)});
    }
    drop_views(db);
    bench.report.table(table);
    bench.report.at_most("Status of 500 views, every column", largest(times), 100, kMilliseconds);
}

}  // namespace rowmatch::bench

// Alerts that the clock raises: how soon after its deadline one is visible, what other open
// deadlines add to that, and what the background processes spend when there is none.
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "benchmark.h"

namespace rowmatch::bench {
namespace {

constexpr int kAlerts = 21;
constexpr int kPatienceSeconds = 60;
constexpr auto kIdleTime = std::chrono::seconds(2);

// The orders that are timed have negative ids, and are due 100 ms apart. The others are due half an
// hour later. All are in the past, and the first max_delay keeps the clock away from them.
void create_orders(Session& db, long long open) {
    db.run(R"(CREATE SCHEMA deadlines;
        CREATE TABLE deadlines.orders (id int, at timestamptz, paid boolean);
        SELECT rowmatch.declare_stream('deadlines.orders', 'append_only');
        INSERT INTO deadlines.orders
        SELECT i, timestamptz '2020-01-01 00:00Z' +
                  CASE WHEN i < 0 THEN -i * interval '100 ms' ELSE '30 minutes' END, false
        FROM generate_series()" +
           std::to_string(-kAlerts) + ", " + std::to_string(open - 1) + ") i");
    db.run(R"(SELECT rowmatch.create_matview('deadlines.unpaid', $$
          SELECT * FROM deadlines.orders MATCH_RECOGNIZE (
            PARTITION BY id ORDER BY at
            MEASURES placed.at + interval '1 hour' AS deadline
            PATTERN (placed NOT payment) WITHIN interval '1 hour'
            DEFINE placed AS NOT paid, payment AS paid)
        $$, emit => 'final', max_delay => '1000 years', background => true);
        SELECT rowmatch.advance_watermark('deadlines.unpaid', '2020-01-01 00:45Z'))");
    db.run("CHECKPOINT");
}

// The median, from an alert's deadline plus max_delay until this session has read it.
double milliseconds_to_alert(Session& db) {
    db.run("LISTEN rowmatch");
    const std::string delay =
        "interval '" +
        db.value("SELECT extract(epoch FROM now() - '2020-01-01 00:59:59Z') || ' seconds'") + "'";
    db.run("SELECT rowmatch.alter_matview('deadlines.unpaid', max_delay => " + delay + ")");

    std::map<int, double> delays;
    while (delays.size() < kAlerts) {
        if (db.connection().await_notification(kPatienceSeconds, 0) == 0) {
            throw std::runtime_error("no alert came at its deadline");
        }
        for (const auto& row : db.rows("SELECT id, 1000 * extract(epoch FROM now() - " + delay +
                                       " - deadline) FROM deadlines.unpaid")) {
            const auto [id, late] = std::pair(std::stoi(row[0].value()), std::stod(row[1].value()));
            if (id >= 0) {
                throw std::runtime_error("an alert came before its deadline");
            }
            delays.emplace(id, late);
        }
    }
    std::vector<double> sorted;
    sorted.reserve(delays.size());
    for (const auto& [id, late] : delays) {
        sorted.push_back(late);
    }
    std::ranges::sort(sorted);
    return sorted[sorted.size() / 2];
}

// 0 for a process that has exited.
double cpu_milliseconds(const std::string& pid) {
    std::string line;
    std::getline(std::ifstream("/proc/" + pid + "/stat"), line);
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    std::string skipped;
    for (int field = 3; field < 14; ++field) {
        fields >> skipped;
    }
    double user = 0;
    double system = 0;
    fields >> user >> system;
    return (user + system) * 1000 / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double idle_cpu_milliseconds(Session& db) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));  // the last refresh ends
    std::map<std::string, double> before;
    for (const std::string& pid :
         db.lines("SELECT pid FROM pg_stat_activity WHERE backend_type LIKE 'rowmatch %'")) {
        before[pid] = cpu_milliseconds(pid);
    }
    std::this_thread::sleep_for(kIdleTime);
    double total = 0;
    for (const auto& [pid, start] : before) {
        total += std::max(cpu_milliseconds(pid) - start, 0.0);
    }
    return total;
}

}  // namespace

void measure_deadlines(Benchmark& bench) {
    Session db;
    if (db.value("SHOW shared_preload_libraries").find("rowmatch") == std::string::npos) {
        bench.report.paragraph("Deadlines need shared_preload_libraries = rowmatch.");
        return;
    }
    create_orders(db, 0);
    const double alone = milliseconds_to_alert(db);
    const double idle = idle_cpu_milliseconds(db);
    db.run("DROP SCHEMA deadlines CASCADE");

    const long long many = std::max(bench.options.rows / 5, 1000LL);
    create_orders(db, many);
    const double among_many = milliseconds_to_alert(db);
    db.run("DROP SCHEMA deadlines CASCADE");

    bench.report.table({"An absence alert: from its deadline plus max_delay until it is visible",
                        {"Other open deadlines", "Median"},
                        {{"0", format(alone, kMilliseconds)},
                         {with_commas(many), format(among_many, kMilliseconds)}}});
    bench.report.at_most("Deadline to visible alert, median", alone, 50, kMilliseconds);
    bench.report.at_most("The same among many open deadlines", among_many, 50, kMilliseconds);
    bench.report.at_most("CPU of background refresh in 2 s with no deadline", idle, 0,
                         kMilliseconds);
}

}  // namespace rowmatch::bench

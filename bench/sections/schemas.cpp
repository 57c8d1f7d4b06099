// What a refresh costs when the query has more than the clause: plain views, lookups, groups and
// windows, or inheritance children.
#include <algorithm>
#include <stdexcept>

#include "ticks_copy.h"

namespace rowmatch::bench {
namespace {

constexpr Unit kFraction = {"x", 3};

struct Shape {
    const char* name;
    const char* before;  // the clause
    const char* after;
    const char* lookup_change = nullptr;
};

constexpr const char* kClause = R"( MATCH_RECOGNIZE (
    PARTITION BY symbol ORDER BY ts MEASURES FIRST(ts) AS began, LAST(down.price) AS bottom
    PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price)) m )";

constexpr const char* kListingChange =
    "UPDATE listings SET factor = factor + 1 WHERE symbol = 'S7'";

constexpr Shape kShapes[] = {
    {"A plain view", "SELECT * FROM traded", ""},
    {"A lookup below",
     "SELECT * FROM (SELECT symbol, ts, price * factor AS price FROM ticks JOIN listings "
     "USING (symbol)) t",
     "", kListingChange},
    {"A lookup above", "SELECT m.*, factor FROM ticks", "JOIN listings USING (symbol)",
     kListingChange},
    {"Bars",
     "SELECT * FROM (SELECT symbol, date_bin('5 seconds', ts, '2026-01-01') AS ts, "
     "max(price) AS price FROM ticks GROUP BY 1, 2) t",
     ""},
    {"A moving average",
     "SELECT * FROM (SELECT symbol, ts, avg(price) OVER (PARTITION BY symbol ORDER BY ts "
     "ROWS 4 PRECEDING) AS price FROM ticks) t",
     ""},
    {"GROUP BY above", "SELECT symbol, began::date, count(*), min(bottom) FROM ticks",
     "GROUP BY 1, 2"},
    {"An inheritance child", "SELECT * FROM all_ticks", ""},
};

Cells measure_shape(Benchmark& bench, TicksCopy& copy, const Shape& shape) {
    Session& db = copy.db;
    const std::string query = test::literal(std::string(shape.before) + kClause + shape.after);
    db.run("SELECT rowmatch.create_matview('dips', " + query + ")");
    const auto recompute = [&] {
        return seconds_of([&] { db.run("SELECT rowmatch.reset('dips')"); });
    };
    const auto refresh_after = [&](const std::string& change) {
        return [&copy, change] {
            copy.db.run(change);
            return copy.refresh();
        };
    };
    const std::string row_change =
        "UPDATE ticks SET price = price + 1 WHERE symbol = 'S7' AND ts = "
        "(SELECT min(ts) FROM ticks WHERE symbol = 'S7')";
    const auto append = [&] {
        const std::string days = db.value("SELECT nextval('days')");
        return seconds_of([&] {
            db.run("INSERT INTO ticks SELECT symbol, ts + interval '" + days +
                   " days', price, exact_price, volume FROM batch");
        });
    };
    const auto times =
        medians({recompute, refresh_after(row_change),
                 refresh_after(shape.lookup_change ? shape.lookup_change : row_change), append,
                 [&] { return copy.refresh(); }},
                bench.options.runs);
    if (db.number("SELECT count(*) FROM rowmatch.verify('dips')") != 0) {
        throw std::runtime_error(std::string(shape.name) + ": the view differs from its query");
    }
    db.run("DROP TABLE dips; DELETE FROM ticks WHERE ts >= '2026-01-02'");
    db.run("VACUUM ticks");

    const double one_row = std::max(times[1], times[2]);
    const std::string name = shape.name;
    bench.report.at_most(name + ": refresh of one row over recomputing", one_row / times[0], 0.02,
                         kFraction);
    bench.report.at_most(name + ": refresh over the INSERT", times[4] / times[3], 1, kTimes);
    return {name, format(times[0], kSeconds), format(one_row, kSeconds), format(times[3], kSeconds),
            format(times[4], kSeconds)};
}

}  // namespace

void measure_schemas(Benchmark& bench) {
    const long long rows = bench.options.rows * 2 / 5;
    const long long batch = std::max(rows / 20, 1LL);
    TicksCopy copy(bench, "schemas", rows);
    copy.db.run("CREATE TABLE batch AS SELECT * FROM ticks ORDER BY ts LIMIT " +
                std::to_string(batch));
    copy.db.run(R"(
        CREATE SEQUENCE days;
        CREATE TABLE listings (symbol text PRIMARY KEY, factor int);
        INSERT INTO listings SELECT DISTINCT symbol, 1 FROM ticks;
        CREATE VIEW traded AS SELECT * FROM ticks WHERE volume > 1;
        CREATE TABLE all_ticks (LIKE ticks INCLUDING INDEXES);
        ALTER TABLE ticks INHERIT all_ticks;
        ANALYZE listings, all_ticks)");

    Table table = {"Views over " + with_commas(rows) + " rows, by what the query has",
                   {"Query", "Recomputing", "Refresh of one row",
                    "INSERT of " + with_commas(batch) + " rows", "Their refresh"}};
    for (const Shape& shape : kShapes) {
        table.rows.push_back(measure_shape(bench, copy, shape));
    }
    bench.report.table(table);
}

}  // namespace rowmatch::bench

// What many views, many keys and many table partitions cost, each against the simple case.
#include <algorithm>
#include <stdexcept>

#include "benchmark.h"

namespace rowmatch::bench {
namespace {

using std::to_string;

std::string dips(const std::string& input) {
    return "SELECT * FROM " + input + R"( MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
        MEASURES FIRST(ts) AS began, count(*) AS n
        PATTERN (down+ up+) DEFINE down AS v < PREV(v), up AS v > PREV(v)))";
}

std::string every_row(const std::string& input) {
    return "SELECT * FROM " + input +
           " MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES ts AS at PATTERN (a)"
           " DEFINE a AS v >= 0)";
}

class Many {
  public:
    explicit Many(Benchmark& bench) : bench_(bench) {}
    void run();

  private:
    // A size that is meant for the standard number of rows.
    long long scaled(long long size, long long least) const {
        return std::max(size * std::min(bench_.options.rows, kStandardRows) / kStandardRows, least);
    }

    static Session connect();
    double timed(const std::string& sql) {
        return seconds_of([&] { db_.run(sql); });
    }
    void create_table(const std::string& name) {
        db_.run("CREATE TABLE " + name + " (k int, ts bigint, v int, PRIMARY KEY (k, ts))");
    }
    void fill(const std::string& table, const std::string& key, long long rows);
    double create_view(const std::string& name, const std::string& query,
                       const std::string& options = "");
    void create_views(const std::string& table, long long count, const std::string& options = "");
    void drop_views();
    double create_and_drop(const std::string& query);
    double creation(const std::string& query);
    double refresh(const std::string& view) {
        return timed("SELECT rowmatch.refresh('" + view + "')");
    }
    void check(const std::string& view) {
        check_answer(view, db_.rows("SELECT * FROM rowmatch.verify('" + view + "') LIMIT 5"), {});
    }
    void compare(const std::string& figure, double value, double baseline, Unit unit, double limit);

    void create_final_views(const std::string& table, long long count);
    void measure_commits(bool are_final);
    void measure_bulk_insert();
    double alert_milliseconds();
    void measure_alerts();
    void measure_bulk_refresh(const std::string& change, const std::function<void()>& prepare);
    void measure_bulk_refreshes();
    void measure_table_partitions();
    void measure_bad_row();
    void measure_row_security();
    void measure_long_match();

    Benchmark& bench_;
    Session db_ = connect();
    Table table_ = {"Many views, keys and partitions", {"Case", "Measured", "Baseline", "Ratio"}};
};

Session Many::connect() {
    Session db;
    db.run(
        "SET search_path = many; SET synchronous_commit = off; SET jit = off;"
        "SET client_min_messages = error; SET work_mem = " +
        test::literal(kDefaultWorkMem));
    return db;
}

void Many::fill(const std::string& table, const std::string& key, long long rows) {
    db_.run("INSERT INTO " + table + " SELECT " + key + ", i, hashint4(i) & 15" +
            " FROM generate_series(0, " + to_string(rows - 1) + ") i");
}

double Many::create_view(const std::string& name, const std::string& query,
                         const std::string& options) {
    return timed("SELECT rowmatch.create_matview('" + name + "', " + test::literal(query) +
                 options + ")");
}

void Many::create_views(const std::string& table, long long count, const std::string& options) {
    for (long long i = 0; i < count; i++) {
        create_view(table + "_" + to_string(i), dips(table), options);
    }
}

// One at a time, since the lock table could not hold them all.
void Many::drop_views() {
    for (const std::string& view : db_.lines("SELECT matview FROM rowmatch.matviews, pg_class c"
                                             " WHERE c.oid = matview"
                                             " AND relnamespace = 'many'::regnamespace")) {
        db_.run("DROP TABLE " + view);
    }
}

double Many::create_and_drop(const std::string& query) {
    const double time = create_view("fresh", query);
    db_.run("DROP TABLE fresh");
    return time;
}

double Many::creation(const std::string& query) {
    return medians({[&] { return create_and_drop(query); }}, bench_.options.runs)[0];
}

void Many::compare(const std::string& figure, double value, double baseline, Unit unit,
                   double limit) {
    table_.rows.push_back(
        {figure, format(value, unit), format(baseline, unit), format(value / baseline, kTimes)});
    bench_.report.at_most(figure, value / baseline, limit, kTimes);
}

// They do not all read the same columns.
void Many::create_final_views(const std::string& table, long long count) {
    db_.run("ALTER TABLE " + table + " ADD w int DEFAULT 1; SELECT rowmatch.declare_stream('" +
            table + "', 'append_only')");
    const std::vector<std::string> values = {"v", "w", "v + w"};
    for (long long i = 0; i < count; i++) {
        create_view(
            table + "_" + to_string(i),
            dips("(SELECT k, ts, " + values[i % values.size()] + " AS v FROM " + table + ")"),
            ", emit => 'final'");
    }
}

void Many::measure_commits(bool are_final) {
    const long long commits = scaled(4000, 40);
    const long long views = scaled(50, 5);
    std::vector<std::function<double()>> actions;
    for (const std::string table : {"watched_once", "watched_often"}) {
        create_table(table);
        const long long count = table == "watched_once" ? 1 : views;
        if (are_final) {
            create_final_views(table, count);
        } else {
            create_views(table, count);
        }
        const std::string loop =
            "DO $$ BEGIN FOR i IN 1 .. " + to_string(commits) + " LOOP INSERT INTO " + table +
            " VALUES (i % 100, nextval('ticks'), i % 7); COMMIT; END LOOP; END $$";
        actions.emplace_back([this, loop, commits] { return timed(loop) * 1e6 / commits; });
        actions.emplace_back([this, loop, commits] {
            const std::string before = db_.value("SELECT pg_current_wal_insert_lsn()");
            db_.run(loop);
            return std::stod(db_.value("SELECT pg_current_wal_insert_lsn() - '" + before + "'")) /
                   commits;
        });
    }
    const auto figures = medians(actions, 5 * bench_.options.runs);
    const std::string name =
        "One-row commits, " + to_string(views) + (are_final ? " final" : "") + " views over 1: ";
    compare(name + "time", figures[2], figures[0], kMicroseconds, 1.5);
    compare(name + "WAL", figures[3], figures[1], {" bytes", 0}, 1.5);
    refresh("watched_often_0");
    if (are_final) {
        refresh("watched_often_3");
        check_answer("two final views with one query",
                     db_.rows("SELECT count(*), sum(began), sum(n) FROM watched_often_0"),
                     db_.rows("SELECT count(*), sum(began), sum(n) FROM watched_often_3"));
    } else {
        check("watched_often_0");
    }
    drop_views();
    db_.run("DROP TABLE watched_once, watched_often");
}

void Many::measure_bulk_insert() {
    const long long views = scaled(500, 5);
    double peak = 0;
    std::vector<std::function<double()>> actions;
    for (const std::string table : {"loaded_once", "loaded_often"}) {
        create_table(table);
        create_views(table, table == "loaded_once" ? 1 : views);
        actions.emplace_back([table, &peak, run = 0]() mutable {
            Session writer = connect();
            const std::string insert = "INSERT INTO " + table + " SELECT i, " + to_string(run++) +
                                       ", 1 FROM generate_series(1, 20000) i";
            double time = 0;
            peak = std::max(peak, peak_megabytes(writer, [&] {
                                time = seconds_of([&] { writer.run(insert); });
                            }));
            return time;
        });
    }
    const auto times = medians(actions, bench_.options.runs);
    compare("Inserting 20,000 keys, " + to_string(views) + " views over 1", times[1], times[0],
            kSeconds, 3);
    bench_.report.at_most("Private memory of that writer", peak, kMostMegabytes, kMegabytes);
    drop_views();
}

// From sending a commit until its match can be read.
double Many::alert_milliseconds() {
    const auto alert = [&] {
        const std::string tick = db_.value("SELECT nextval('ticks')");
        const auto sent = Clock::now();
        db_.run("INSERT INTO events VALUES (1, " + tick + ", 1)");
        while (db_.rows("SELECT FROM alerts WHERE at = " + tick).empty()) {
            if (Clock::now() > sent + std::chrono::seconds(60)) {
                throw std::runtime_error("background refresh did not raise an alert");
            }
            db_.connection().await_notification(0, 500);
        }
        return 1e3 * seconds_between(sent, Clock::now());
    };
    return medians({alert}, static_cast<int>(scaled(301, 21)))[0];
}

void Many::measure_alerts() {
    if (db_.value("SHOW shared_preload_libraries").find("rowmatch") == std::string::npos) {
        bench_.report.paragraph("Background refresh needs shared_preload_libraries = rowmatch.");
        return;
    }
    const std::string background = ", background => true";
    for (const char* table : {"events", "idle", "heavy"}) {
        create_table(table);
    }
    create_view("alerts", every_row("events"), background);
    db_.run("LISTEN rowmatch");
    const double alone = alert_milliseconds();

    const long long views = scaled(200, 5);
    create_views("idle", views, background);
    const std::string name = "Commit to visible match, beside ";
    const double beside_idle = alert_milliseconds();
    compare(name + to_string(views) + " idle views, over alone", beside_idle, alone, kMilliseconds,
            1.5);
    bench_.report.at_most(name + "them, median", beside_idle, 5, kMilliseconds);

    create_view("slow", every_row("heavy"), background);
    db_.run(R"(CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
                   AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
               CREATE TRIGGER stall BEFORE INSERT ON slow FOR EACH ROW EXECUTE FUNCTION stall();
               INSERT INTO heavy VALUES (1, 1, 1))");
    compare(name + "a slow view, over alone", alert_milliseconds(), alone, kMilliseconds, 1.5);
    drop_views();
}

// Each run starts from a new table and view, which `prepare` makes and leaves stale.
void Many::measure_bulk_refresh(const std::string& change, const std::function<void()>& prepare) {
    const auto refresh_anew = [&] {
        db_.run("DROP TABLE IF EXISTS of_bulk, bulk");
        create_table("bulk");
        prepare();
        db_.run("VACUUM ANALYZE bulk");
        return refresh("of_bulk");
    };
    const auto times =
        medians({refresh_anew, [&] { return create_and_drop(dips("bulk")); }}, bench_.options.runs);
    check("of_bulk");
    compare("Refresh after " + change + ", over create_matview", times[0], times[1], kSeconds, 2.5);
    drop_views();
}

void Many::measure_bulk_refreshes() {
    const long long keys = scaled(1000000, 1000);
    measure_bulk_refresh(with_commas(keys) + " new keys", [&] {
        create_view("of_bulk", dips("bulk"));
        fill("bulk", "i", keys);
    });
    measure_bulk_refresh("every row has changed", [&] {
        fill("bulk", "i % 500", scaled(500000, 5000));
        create_view("of_bulk", dips("bulk"));
        db_.run("UPDATE bulk SET v = 15 - v");
    });
}

void Many::measure_table_partitions() {
    const long long parts = scaled(1000, 10);
    const long long rows = 200 * parts;
    db_.run(
        "CREATE TABLE split (k int, ts bigint, v int, PRIMARY KEY (k, ts))"
        " PARTITION BY RANGE (ts)");
    for (long long i = 0; i < parts; i++) {
        db_.run("CREATE TABLE split_" + to_string(i) + " PARTITION OF split FOR VALUES FROM (" +
                to_string(i * 200) + ") TO (" +
                (i == parts - 1 ? "MAXVALUE" : to_string((i + 1) * 200)) + ")");
    }
    create_table("whole");
    std::vector<std::function<double()>> one_row;
    for (const std::string table : {"whole", "split"}) {
        fill(table, "i / 25", rows);
        db_.run("VACUUM ANALYZE " + table);
        create_view("of_" + table, dips(table));
        one_row.emplace_back([this, table, rows, ts = rows]() mutable {
            db_.run("INSERT INTO " + table + " VALUES (" + to_string(rows / 25 - 1) + ", " +
                    to_string(ts++) + ", 3)");
            return 1e3 * refresh("of_" + table);
        });
    }
    const std::string over = " over " + with_commas(parts) + " table partitions, over ";
    const auto times = medians(one_row, 5 * bench_.options.runs);
    compare("One-row refresh" + over + "a plain table", times[1], times[0], kMilliseconds, 10);

    const auto new_keys = [&, first = rows]() mutable {
        first += 1000;
        db_.run("INSERT INTO split SELECT i, i, 1 FROM generate_series(" + to_string(first) + ", " +
                to_string(first + 999) + ") i");
        return refresh("of_split");
    };
    compare("Refresh of 1,000 new keys" + over + "create_matview",
            medians({new_keys}, bench_.options.runs)[0], creation(dips("split")), kSeconds, 1);
    check("of_split");
    drop_views();
    db_.run("DROP TABLE split");
}

void Many::measure_bad_row() {
    const long long rows = scaled(50000, 1000);
    db_.run("CREATE TABLE documents AS SELECT i % " + to_string(rows / 5) +
            " AS k, i AS ts, jsonb_build_object('v', hashint4(i) & 15) AS payload"
            " FROM generate_series(1, " +
            to_string(rows) + ") i; ANALYZE documents");
    const std::string query = dips("(SELECT k, ts, (payload ->> 'v')::int AS v FROM documents)");
    const double clean = creation(query);
    db_.run(R"(INSERT INTO documents VALUES (1, 0, '{"v": "n/a"}'))");
    compare("create_matview with one bad row and no index, over none", creation(query), clean,
            kSeconds, 3);
}

void Many::measure_row_security() {
    db_.run("CREATE TABLE guarded (k numeric, ts bigint, v int, PRIMARY KEY (k, ts))");
    fill("guarded", "i % 500", scaled(500000, 5000));
    db_.run(R"(ANALYZE guarded; CREATE ROLE rowmatch_bench;
               ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
               CREATE POLICY small ON guarded USING (v < 1000);
               GRANT ALL ON SCHEMA many TO rowmatch_bench; GRANT ALL ON guarded TO rowmatch_bench;
               SET ROLE rowmatch_bench)");
    create_view("of_guarded", dips("guarded"));
    const auto change = [&] { db_.run("UPDATE guarded SET v = v + 1 WHERE ts < 500"); };
    const auto times = medians({[&] {
                                    change();
                                    return refresh("of_guarded");
                                },
                                [&] {
                                    change();
                                    return timed("SELECT rowmatch.reset('of_guarded')");
                                }},
                               5 * bench_.options.runs);
    compare("Refresh under row security with a numeric key, over recomputing", times[0], times[1],
            kSeconds, 1.1);
    db_.run(
        "DROP TABLE of_guarded; RESET ROLE; DROP OWNED BY rowmatch_bench;"
        "DROP ROLE rowmatch_bench");
}

void Many::measure_long_match() {
    create_table("run");
    fill("run", "1", scaled(1000000, 1000));
    Session db = connect();
    db.run("SET maintenance_work_mem = '4MB'");  // which the server takes to build the primary key
    const double peak = peak_megabytes(db, [&] {
        db.run(R"(SELECT rowmatch.create_matview('of_run', $$SELECT * FROM run MATCH_RECOGNIZE (
            PARTITION BY k ORDER BY ts ALL ROWS PER MATCH PATTERN (a+) DEFINE a AS v >= 0)$$))");
        db.run("UPDATE run SET v = v + 1 WHERE ts = 500; SELECT rowmatch.refresh('of_run')");
    });
    bench_.report.at_most("Private memory of a view of one huge ALL ROWS match", peak,
                          kMostMegabytes, kMegabytes);
    drop_views();
}

void Many::run() {
    db_.run("CREATE SCHEMA many");
    db_.run("CREATE SEQUENCE ticks");
    measure_commits(false);
    measure_commits(true);
    measure_bulk_insert();
    measure_alerts();
    measure_bulk_refreshes();
    measure_table_partitions();
    measure_bad_row();
    measure_row_security();
    measure_long_match();
    db_.run("DROP SCHEMA many CASCADE");
    bench_.report.table(table_);
}

}  // namespace

void measure_many(Benchmark& bench) {
    Many(bench).run();
}

}  // namespace rowmatch::bench

// Views that emit final matches: the rate of a refresh, the size of the buffer, and idle
// partitions.
#include <algorithm>

#include "ticks_copy.h"

namespace rowmatch::bench {
namespace {

constexpr const char* kDips = R"(ticks MATCH_RECOGNIZE (
    PARTITION BY symbol ORDER BY ts
    MEASURES LAST(down.price) AS bottom, LAST(ts) AS ended, count(*) AS n
    PATTERN (down+ up+) WITHIN interval '1 minute'
    DEFINE down AS price < PREV(price), up AS price > PREV(price)))";

// No row ends a match, so each is kept until WITHIN closes its attempt.
constexpr const char* kUnfinished = R"(SELECT * FROM events MATCH_RECOGNIZE (
    PARTITION BY who ORDER BY ts MEASURES count(*) AS n
    PATTERN (failed+ success) WITHIN %BOUND% DEFINE failed AS NOT ok, success AS ok))";

void create_final(Session& db, const std::string& table, const std::string& query) {
    db.run("SELECT rowmatch.declare_stream('" + table + "', 'append_only')");
    db.run("SELECT rowmatch.create_matview('dips', " + test::literal(query) + ", emit => 'final')");
}

void create_unfinished(Session& db, long long bound) {
    std::string query = kUnfinished;
    const std::string mark = "%BOUND%";
    create_final(db, "events", query.replace(query.find(mark), mark.size(), std::to_string(bound)));
}

void create_events(Session& db) {
    db.run("CREATE TABLE events (who bigint, ts bigint, ok boolean)");
}

// `who` is an expression in the event's number, i.
void add_events(Session& db, const std::string& who, long long first, long long count) {
    db.run("INSERT INTO events SELECT " + who + ", i, false FROM generate_series(" +
           std::to_string(first) + "::bigint, " + std::to_string(first + count - 1) + ") i");
}

// Each call appends the table "batch", a year later than the call before.
std::function<double()> appender(TicksCopy& copy) {
    return [&copy, years = 0]() mutable {
        const std::string insert = "INSERT INTO ticks SELECT symbol, ts + interval '" +
                                   std::to_string(++years) +
                                   " years', price, exact_price, volume FROM batch";
        return seconds_of([&] { copy.db.run(insert); });
    };
}

void measure_rate(Benchmark& bench) {
    const long long batch = std::max(bench.options.rows / 50, 1LL);
    TicksCopy plain(bench, "final_plain", batch * 5);
    TicksCopy watched(bench, "final_watched", batch * 5);
    for (TicksCopy* copy : {&plain, &watched}) {
        copy->db.run("CREATE TABLE batch AS SELECT * FROM ticks ORDER BY ts LIMIT " +
                     std::to_string(batch));
    }
    create_final(watched.db, "ticks", std::string("SELECT * FROM ") + kDips);
    const auto times =
        medians({appender(plain), appender(watched), [&] { return watched.refresh(); }},
                bench.options.runs);

    watched.db.run("SELECT rowmatch.advance_watermark('dips', '9999-01-01')");
    const std::string checksum = "SELECT count(*), sum(n), max(ended), sum(bottom::numeric) FROM ";
    check_answer("the final view", watched.db.rows(checksum + "dips"),
                 watched.db.rows(test::matching(checksum + kDips)));

    const auto row = [&](const std::string& name, double time) {
        return Cells{name, format(time, kSeconds),
                     with_commas(static_cast<long long>(static_cast<double>(batch) / time))};
    };
    bench.report.table({"A final view of the V shape, " + with_commas(batch) + " events at a time",
                        {"Statement", "Time", "Events a second"},
                        {row("INSERT without a view", times[0]),
                         row("INSERT with a view", times[1]), row("refresh", times[2])}});
    bench.report.at_most("Final refresh over the plain INSERT", times[2] / times[0], 1, kTimes);
}

long long buffered_rows(Session& db) {
    const std::string id =
        db.value("SELECT id FROM rowmatch._matviews() WHERE matview = 'dips'::regclass");
    long long rows = 0;
    for (const std::string part : {"log_", "waiting_", "held_", "partitions_"}) {
        rows += db.number(("SELECT count(*) FROM rowmatch_state." + part).append(id));
    }
    return rows;
}

void measure_buffer(Benchmark& bench) {
    constexpr int kBatches = 100;
    const long long batch = std::max(bench.options.rows * 2 / kBatches, 100LL);
    TicksCopy copy(bench, "final_buffer", 0);
    create_events(copy.db);
    create_unfinished(copy.db, batch / 10);

    std::vector<double> sizes;
    for (int i = 0; i < kBatches; ++i) {
        add_events(copy.db, "i / 25", i * batch, batch);
        copy.refresh();
        copy.db.run("TRUNCATE events");
        sizes.push_back(static_cast<double>(buffered_rows(copy.db)));
    }
    const auto row = [&](int batches) {
        return Cells{with_commas(batches * batch),
                     with_commas(static_cast<long long>(sizes[batches - 1]))};
    };
    bench.report.table({"A final view's buffer under WITHIN",
                        {"Events", "Rows kept"},
                        {row(1), row(kBatches / 10), row(kBatches)}});
    bench.report.at_most("Largest buffer over the first", largest(sizes) / sizes[0], 1.1, kTimes);
}

// Each call times the refresh of 10,000 events in new partitions, beside `idle` open ones.
std::function<double()> beside_idle(TicksCopy& copy, long long idle) {
    constexpr long long kBatch = 10000;
    create_events(copy.db);
    add_events(copy.db, "i", 0, idle);
    create_unfinished(copy.db, 1000000000);
    copy.db.run("CHECKPOINT");
    return [&copy, next = idle]() mutable {
        add_events(copy.db, "-1 - i / 25", next, kBatch);
        next += kBatch;
        return copy.refresh();
    };
}

void measure_idle(Benchmark& bench) {
    const long long many = std::max(bench.options.rows / 5, 1000LL);
    TicksCopy few_idle(bench, "final_few", 0);
    TicksCopy many_idle(bench, "final_many", 0);
    const auto times =
        medians({beside_idle(few_idle, 1000), beside_idle(many_idle, many)}, bench.options.runs);
    bench.report.table(
        {"A final view's refresh of 10,000 events",
         {"Idle partitions", "Time"},
         {{"1,000", format(times[0], kSeconds)}, {with_commas(many), format(times[1], kSeconds)}}});
    bench.report.at_most("Final refresh with many idle partitions over few", times[1] / times[0],
                         1.5, kTimes);
}

}  // namespace

void measure_final(Benchmark& bench) {
    measure_rate(bench);
    measure_buffer(bench);
    measure_idle(bench);
}

}  // namespace rowmatch::bench

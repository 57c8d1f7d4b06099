// Views that emit final matches, against the plain query over every row that was ever inserted.
#include <algorithm>
#include <map>
#include <vector>

#include "matview_support.h"
#include "support/command.h"

namespace rowmatch::test {
namespace {

using Lines = std::vector<std::string>;

constexpr const char* kLetters = "a AS v = 0, b AS v = 1, c AS v >= 2";
constexpr const char* kMeasures = "MEASURES FIRST(id) AS first_id, count(*) AS n, sum(v) AS total ";

struct Pattern {
    std::string clause;
    bool awaits_rows = false;  // its last matches need a later row, whatever the watermark
};

std::vector<Pattern> patterns() {
    const std::string letters = std::string(" DEFINE ") + kLetters;
    const std::string all = "MEASURES CLASSIFIER() AS label, MATCH_NUMBER() AS number ";
    const std::string one = kMeasures;
    return {
        {one + "PATTERN (a b c d | a b) WITHIN 9" + letters + ", d AS v <= 1"},
        {one + "PATTERN (x n n | n) WITHIN 9 DEFINE x AS v = 0, n AS v > 0"},
        {one + "PATTERN (d+ u+) WITHIN 30 DEFINE d AS v < PREV(v), u AS v >= PREV(v, 2)"},
        {one + "PATTERN (a x* z | c) WITHIN 12 DEFINE a AS v = 0, z AS v = 9, c AS v = 2"},
        {one + "AFTER MATCH SKIP TO NEXT ROW PATTERN (a (b | c)*? a) WITHIN 15" + letters},
        {one + "AFTER MATCH SKIP TO LAST b PATTERN (a b* c?) WITHIN 15" + letters},
        {one + "PATTERN (^ x{2} | PERMUTE(a, b, c)) WITHIN 20" + letters},
        {one + "PATTERN (x+ y) WITHIN 25 DEFINE x AS sum(v) < 6, y AS v > FIRST(v)"},
        {all + "ALL ROWS PER MATCH PATTERN (a* {- b -} c*) WITHIN 10" + letters},
        {all + "ALL ROWS PER MATCH WITH UNMATCHED ROWS AFTER MATCH SKIP TO NEXT ROW " +
         "PATTERN (a c* b?) WITHIN 10" + letters},
        {one + "PATTERN (a b c d | a b)" + letters + ", d AS v <= 1", true},
        {one + "PATTERN (d+ u+) DEFINE d AS v < PREV(v), u AS v > PREV(v) AND v < 4", true},
        {one + "PATTERN (x y+) WITHIN 8 DEFINE x AS v < NEXT(v, 2), y AS v >= NEXT(v)", true},
        {one + ", NEXT(v) AS after PATTERN (a b* | c $ | x{3} $) WITHIN 8" + letters, true},
    };
}

class FinalView : public DatabaseTest {
  protected:
    FinalView() {
        db.run(R"(CREATE TABLE events (p int, ts int, id int PRIMARY KEY, v int, unused text);
                  CREATE TABLE archive (LIKE events);
                  SELECT rowmatch.declare_stream('events', 'append_only'))");
    }

    static std::string query(const std::string& table, const std::string& order,
                             const std::string& clause) {
        return "SELECT * FROM (SELECT p, ts, id, v FROM " + table +
               ") t MATCH_RECOGNIZE (PARTITION BY p ORDER BY " + order + " " + clause + ")";
    }

    // Ties are broken by the primary key, which the plain query must be told.
    static Lines expected(Session& session, const std::string& clause) {
        return sorted(session.lines(matching("SELECT to_jsonb(m) - 'id' FROM (" +
                                             query("archive", "ts, id", clause) + ") m")));
    }
    static Lines contents(Session& session, const std::string& view) {
        return sorted(session.lines("SELECT to_jsonb(m) - '{id,_partition,_match}'::text[] FROM " +
                                    view + " m"));
    }
    static Lines sorted(Lines lines) {
        std::sort(lines.begin(), lines.end());
        return lines;
    }

    long long buffered() {
        return db.number(R"(SELECT (SELECT count(*) FROM rowmatch_state.log_1)
            + (SELECT count(*) FROM rowmatch_state.waiting_1) + (SELECT count(*) FROM rowmatch_state.held_1)
            + (SELECT count(*) FROM rowmatch_state.partitions_1))");
    }

    void run_feed(unsigned seed, bool restarts);
};

struct Event {
    int arrival;
    std::string values;
};

// No row is overtaken by one that is more than `lateness` after it.
std::vector<Event> random_feed(Dice& dice, int lateness, int* last) {
    std::vector<Event> feed;
    int ts = 0;
    for (int i = 0; i < 150; i++) {
        ts += dice.one_in(25) ? 20 : dice.below(3);
        feed.push_back({ts + dice.below(lateness + 1),
                        "(" + dice.nullable(2, 6) + "," + std::to_string(ts) + "," +
                            std::to_string(i * 37 % 151) + "," + dice.number(4) + ")"});
    }
    std::stable_sort(feed.begin(), feed.end(),
                     [](const Event& a, const Event& b) { return a.arrival < b.arrival; });
    *last = ts;
    return feed;
}

std::string insert_into_both(const std::string& values) {
    return "INSERT INTO events VALUES " + values + "; INSERT INTO archive VALUES " + values;
}

void FinalView::run_feed(unsigned seed, bool restarts) {
    Dice dice(seed);
    auto session = std::make_unique<Session>(database.name());
    const int lateness = dice.below(3) * 4;
    int last = 0;
    const std::vector<Event> feed = random_feed(dice, lateness, &last);
    const std::vector<Pattern> all = patterns();
    const auto view = [](size_t i) { return "v" + std::to_string(i); };
    const std::string refresh = "SELECT rowmatch.refresh(matview) FROM rowmatch.matviews";

    size_t next = 0;
    const auto send = [&](int count) {
        for (; count > 0 && next < feed.size(); count--)
            session->run(insert_into_both(feed[next++].values));
    };
    session->run("TRUNCATE events, archive");
    send(dice.below(20));
    for (size_t i = 0; i < all.size(); i++)
        create_view(*session, view(i), query("events", "ts", all[i].clause),
                    ", emit => 'final', lateness => '" + std::to_string(lateness) + "'");

    for (int step = 0; next < feed.size(); step++) {
        send(1 + dice.below(dice.one_in(4) ? 30 : 6));
        if (dice.one_in(3))
            session->run(dice.one_in(3) ? "TRUNCATE events" : "DELETE FROM events WHERE v < 2");
        if (restarts && step % 10 == 5) {
            crash_cluster();
            session = std::make_unique<Session>(database.name());
        }
        session->run(dice.one_in(8) ? "BEGIN; " + refresh + "; ROLLBACK" : refresh);
    }

    const auto advance = [&](int to) {
        session->run("SELECT rowmatch.advance_watermark(matview, '" + std::to_string(to) +
                     "') FROM rowmatch.matviews");
    };
    advance(last + 100);
    for (size_t i = 0; i < all.size(); i++) {
        const Lines found = contents(*session, view(i));
        const Lines wanted = expected(*session, all[i].clause);
        if (!all[i].awaits_rows) {
            EXPECT_EQ(found, wanted) << all[i].clause;
        }
    }

    // Rows far ahead end what is still open, and leave nothing open themselves.
    for (int i = 0; i < 4; i++) {
        const std::string ts = std::to_string(last + 200 + i * 100);
        session->run(insert_into_both("(0," + ts + ",1000+" + ts + ",NULL), (1," + ts + ",3000+" +
                                      ts + ",NULL), (NULL," + ts + ",5000+" + ts + ",NULL)"));
    }
    advance(last + 1000);
    for (size_t i = 0; i < all.size(); i++) {
        EXPECT_EQ(contents(*session, view(i)), expected(*session, all[i].clause)) << all[i].clause;
        EXPECT_EQ(session->number("SELECT sum(late_rows) FROM rowmatch.matviews"), 0);
        session->run("DROP TABLE " + view(i));
    }
}

TEST_F(FinalView, EndsEqualToTheQueryForAnyArrivalBatchingAndRetention) {
    for (unsigned seed = 1; seed <= 6; seed++) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        run_feed(seed, false);
    }
}

TEST_F(FinalView, SurvivesCrashes) {
    run_feed(100, true);
}

// Views over two sources, and views over those, whose every attempt has a deadline.
class Watermarks : public FinalView, public testing::WithParamInterface<std::string> {
  protected:
    using ByPartition = std::map<std::string, Lines>;

    struct View {
        std::string name;
        bool is_first;  // of its chain
        ByPartition wanted;
    };

    // Each view's output has the columns of its input, so that another can read it.
    void add_view(const std::string& name, const std::string& source, const std::string& rest,
                  const std::string& options = "") {
        const std::string clause =
            "MEASURES LAST(ts) AS ts, LAST(id) AS id, (count(*) % 4)::int AS v " + rest;
        const auto over = [&](const std::string& schema) {
            std::string input = source;
            for (size_t at = 0; (at = input.find('@')) != std::string::npos;)
                input.replace(at, 1, schema + ".");
            return query("(" + input + ") s", "ts, id", clause);
        };
        db.run("CREATE TABLE whole." + name + " AS " + matching(over("whole")));
        create_view(db, "live." + name, over("live"), ", emit => 'final'" + options);
        views.push_back({name, !options.empty(), read("whole." + name + " ORDER BY ctid")});
    }

    ByPartition read(const std::string& from) {
        ByPartition found;
        for (const Row& row : db.rows("SELECT p, (ts, id, v) FROM " + from))
            found[row[0].value_or("")].push_back(row[1].value());
        return found;
    }

    // Returns the share of all the matches that the views have.
    double refresh_and_check() {
        double found_rows = 0;
        double wanted_rows = 0;
        for (const View& view : views) {
            db.run("SELECT rowmatch.refresh('live." + view.name + "')");
            for (const auto& [key, found] : read("live." + view.name + " ORDER BY _match")) {
                Lines wanted = view.wanted.contains(key) ? view.wanted.at(key) : Lines{};
                wanted.resize(std::min(wanted.size(), found.size()));
                EXPECT_EQ(found, wanted) << view.name << ", partition " << key;
                found_rows += static_cast<double>(found.size());
            }
            for (const auto& [key, wanted] : view.wanted)
                wanted_rows += static_cast<double>(wanted.size());
        }
        return found_rows / wanted_rows;
    }

    void advance(const std::string& to) {
        for (const View& view : views) {
            if (view.is_first)
                db.run("SELECT rowmatch.advance_watermark('live." + view.name + "', " + to + ")");
        }
    }

    void write_feed(Dice& dice, int lateness);
    void add_views(const std::string& options);

    std::vector<View> views;
};

// A row is at most `lateness` behind others of its own stream, but some streams run far behind.
void Watermarks::write_feed(Dice& dice, int lateness) {
    std::string values;
    for (int id = 0, ts = 0; id < 200; id++) {
        ts += dice.one_in(25) ? 20 : dice.below(3);
        const int key = dice.below(4);
        const int source = dice.below(2);
        const int stream = GetParam() == "source" ? source : GetParam() == "partition" ? key : 0;
        values += std::string(id > 0 ? ", (" : "(") + (key < 3 ? std::to_string(key) : "NULL");
        for (const int value : {ts, id * 37 % 211, dice.below(4), source,
                                ts + dice.below(lateness + 1) + 25 * stream})
            values += ", " + std::to_string(value);
        values += ")";
    }
    db.run(R"(CREATE SCHEMA whole; CREATE SCHEMA live;
        CREATE TABLE whole.feed (p, ts, id, v, source, arrival) AS VALUES )" +
           values + R"(;
        CREATE TABLE whole.a AS SELECT p, ts, id, v FROM whole.feed WHERE source = 0;
        CREATE TABLE whole.b AS SELECT p, ts, id, v FROM whole.feed WHERE source = 1;
        CREATE TABLE live.a (LIKE whole.a, PRIMARY KEY (id)); CREATE TABLE live.b (LIKE whole.b);
        SELECT rowmatch.declare_stream('live.a', 'append_only'),
               rowmatch.declare_stream('live.b', 'append_only'))");
}

void Watermarks::add_views(const std::string& options) {
    const std::string both = "TABLE @a UNION ALL TABLE @b";
    const std::string sessions = "PATTERN (x y*) DEFINE y AS ts - PREV(ts) <= ";
    add_view("absent", both, "PATTERN (x+ NOT y) WITHIN 7 DEFINE x AS v < 2, y AS v = 3", options);
    add_view("sessions", both, sessions + "4", options);
    add_view("mixed", both,
             "AFTER MATCH SKIP TO LAST y PATTERN (x y+ (z z)?) "
             "DEFINE x AS v > 0, y AS ts < x.ts + 9 AND v < 3, z AS FIRST(ts) + 14 >= ts",
             options);
    add_view("same_keys", "TABLE @sessions", "PATTERN (x NOT y) WITHIN 12 DEFINE y AS v > 1");
    add_view("third", "TABLE @same_keys", sessions + "15");
    add_view("other_keys", "SELECT id % 2 AS p, ts, id, v FROM @absent", sessions + "6");
}

TEST_P(Watermarks, GiveAPrefixOfTheAnswerAndAllOfItAfterTheLastDeadline) {
    const char* seeds = std::getenv("SEEDS");
    for (int seed = 1; seed <= (seeds != nullptr ? std::atoi(seeds) : 2) && !HasFailure(); seed++) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Dice dice(seed);
        const int lateness = dice.below(3) * 4;
        write_feed(dice, lateness);
        add_views(", lateness => " + std::to_string(lateness) + ", watermark_per => '" +
                  GetParam() + "'");

        double share = 0;
        const long long last = db.number("SELECT max(arrival) FROM whole.feed");
        for (int from = 0, to = 0; from <= last; from = to + 1) {
            to = from + dice.below(dice.one_in(3) ? 90 : 20);
            const std::string arrived =
                " SELECT p, ts, id, v FROM whole.feed WHERE arrival BETWEEN " +
                std::to_string(from) + " AND " + std::to_string(to);
            db.run("INSERT INTO live.a" + arrived + " AND source = 0; INSERT INTO live.b" +
                   arrived + " AND source = 1");
            if (dice.one_in(4))
                advance("(SELECT coalesce(min(ts), 0) FROM whole.feed WHERE arrival > " +
                        std::to_string(to) + ")");
            share = refresh_and_check();
        }
        EXPECT_GT(share, 0.5);
        advance(std::to_string(last + 100));
        EXPECT_EQ(refresh_and_check(), 1);
        EXPECT_EQ(db.number("SELECT sum(late_rows) FROM rowmatch.matviews"), 0);
        db.run("DROP SCHEMA whole, live CASCADE");
        views.clear();
    }
}

INSTANTIATE_TEST_SUITE_P(FinalView, Watermarks, testing::Values("view", "source", "partition"),
                         [](const auto& test) { return test.param; });

TEST_F(FinalView, KeepsALevelBufferWithWithin) {
    create_view(
        db, "alerts",
        query("events", "ts",
              std::string(kMeasures) + "PATTERN (x+ z) WITHIN 100 DEFINE x AS v < 9, z AS v = 9"),
        ", emit => 'final', lateness => '50'");
    for (int batch = 0; batch < 10; batch++) {
        db.run("INSERT INTO events SELECT i / 7, i, i, 0 FROM generate_series(" +
               std::to_string(batch * 5000) + ", " + std::to_string(batch * 5000 + 4999) +
               ") i; SELECT rowmatch.refresh('alerts')");
        // 51 unsettled rows, 100 that WITHIN has not closed, and their 15 or 16 partitions.
        EXPECT_GE(buffered(), 166);
        EXPECT_LE(buffered(), 167);
    }
}

TEST_F(FinalView, DoesNotVisitIdlePartitions) {
    db.run("INSERT INTO events SELECT i, i, i, 0 FROM generate_series(1, 3000) i");
    create_view(db, "alerts",
                query("events", "ts",
                      std::string(kMeasures) + "PATTERN (x y?) WITHIN 10000 DEFINE x AS v = 0"),
                ", emit => 'final'");
    const auto add = [&](const std::string& values) {
        db.run("INSERT INTO events VALUES " + values);
        return db.lines("SELECT partitions, rows_read, inserted FROM rowmatch.refresh('alerts')");
    };
    EXPECT_EQ(add("(7, 3001, 3001, 1)"), Lines{"1|1|0"});  // partition 3000's row is now settled
    EXPECT_EQ(add("(0, 3002, 3002, 1)"), Lines{"1|2|1"});
    EXPECT_EQ(add("(0, 10004, 3003, 1)"), Lines{"4|4|3"});  // 1, 2 and 3 time out
}

TEST_F(FinalView, TakesASlowCommitOnceAndRefusesAnOldSnapshot) {
    create_view(db, "alerts",
                query("events", "ts", std::string(kMeasures) + "PATTERN (x y) DEFINE x AS v = 0"),
                ", emit => 'final', lateness => '10'");
    Session slow = connect();
    slow.run("BEGIN; INSERT INTO events VALUES (0, 15, 1, 0), (0, 5, 2, 0)");
    db.run("INSERT INTO events VALUES (0, 20, 3, 7); SELECT rowmatch.refresh('alerts')");
    slow.run("COMMIT");
    slow.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    db.run("SELECT rowmatch.advance_watermark('alerts', '21')");

    EXPECT_THROW(slow.run("SELECT rowmatch.refresh('alerts')"), pqxx::serialization_failure);
    EXPECT_EQ(db.lines("SELECT first_id, total FROM alerts"), Lines{"1|7"});
    EXPECT_EQ(db.number("SELECT late_rows FROM rowmatch.matviews"), 1);
}

TEST_F(FinalView, GoesOnAfterARestore) {
    const std::string clause = std::string(kMeasures) +
                               ", MATCH_NUMBER() AS number PATTERN (d+ u+) WITHIN 40 " +
                               "DEFINE d AS v < PREV(v), u AS v > PREV(v)";
    db.run("ALTER TABLE events DROP unused; ALTER TABLE archive DROP unused");
    create_view(
        db, "alerts",
        "WITH t (p, ts, id, v) AS (SELECT * FROM events WHERE v < 2 UNION ALL SELECT * FROM "
        "events WHERE v >= 2) SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts " +
            clause + ")",
        ", emit => 'final', lateness => '10'");
    const auto add = [](Session& session, int from) {
        for (const std::string table : {"events", "archive"})
            session.run("INSERT INTO " + table + " SELECT i % 3, i, i, abs(hashint4(i) % 5) FROM " +
                        "generate_series(" + std::to_string(from) + ", " +
                        std::to_string(from + 99) + ") i");
    };
    add(db, 0);
    db.run("SELECT rowmatch.refresh('alerts')");
    add(db, 100);
    db.run("DELETE FROM events");

    const Database copy;
    output_of("pg_dump " + shell_quote(database.name()) + " | psql -Xq -v ON_ERROR_STOP=1 " +
              shell_quote(copy.name()));
    Session restored = copy.connect();
    add(restored, 200);
    restored.run("SELECT rowmatch.advance_watermark('alerts', '1000')");
    EXPECT_EQ(contents(restored, "alerts"), expected(restored, clause));
    EXPECT_GT(restored.number("SELECT count(*) FROM alerts"), 30);
    EXPECT_EQ(restored.error_of("UPDATE events SET v = 0").sqlstate, "55000");
}

}  // namespace
}  // namespace rowmatch::test

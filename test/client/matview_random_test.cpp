// Views made from the generated conformance queries stay equal to them under random writes.
#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>
#include <regex>
#include <thread>

#include "matview_support.h"
#include "support/cases.h"

namespace rowmatch::test {
namespace {

using testing::IsEmpty;

constexpr int partitions = 3;
constexpr int ids = 150;
constexpr int views_at_once = 10;

// Each seed takes other queries: 100 seeds cover all the generated ones.
int seed_count() {
    const char* count = std::getenv("VIEW_SEEDS");
    return count ? std::atoi(count) : 8;
}

// The generated queries read a bare table, by one integer key of each kind.
std::string reshaped(const std::string& query, Dice& dice) {
    static const char* const inputs[] = {
        "(SELECT * FROM t WHERE w <> 1) x",
        "(SELECT * FROM t WHERE w < 2 UNION ALL SELECT p, id + 1, v, w FROM t WHERE w > 0) x",
        "(SELECT p::text || 'x' AS p, id, v, w FROM t) x",
        "(SELECT p, id / 5 AS id, v, w FROM t) x",
        "(SELECT p, id::numeric AS id, v, w FROM t) x",
    };
    static const char* const keys[] = {
        "PARTITION BY p, w ORDER BY id", "PARTITION BY p ORDER BY id NULLS FIRST",
        "PARTITION BY p ORDER BY w, id", "ORDER BY id DESC NULLS LAST, p",
        "PARTITION BY p ORDER BY id",    "PARTITION BY p",
    };
    const std::string input = inputs[dice.below(std::size(inputs))];
    const std::string key = keys[dice.below(std::size(keys))];
    return std::regex_replace(
        query, std::regex(R"(FROM t MATCH_RECOGNIZE \((PARTITION BY p )?ORDER BY id( DESC)?)"),
        "FROM " + input + " MATCH_RECOGNIZE (" + key);
}

class MatviewRandom : public DatabaseTest, public testing::WithParamInterface<int> {
  protected:
    explicit MatviewRandom(bool reads_ahead = false, int views = views_at_once) : dice(GetParam()) {
        // Every fourth has no index, and every third is partitioned, by one key or the other.
        const bool partitioned = GetParam() % 3 == 2;
        const bool by_id = GetParam() % 6 == 2;
        const std::string key = by_id ? "id" : "p";
        db.run("CREATE TABLE t (p int, id int, v int, w int)" +
               (partitioned ? " PARTITION BY RANGE (" + key + ")" : ""));
        if (partitioned)
            db.run("CREATE TABLE others PARTITION OF t DEFAULT");
        for (int low = 1, width = by_id ? 10 : 1; partitioned && low < (by_id ? 140 : 2);
             low += width)
            db.run("CREATE TABLE t" + std::to_string(low) + " PARTITION OF t FOR VALUES FROM (" +
                   std::to_string(low) + ") TO (" + std::to_string(low + width) + ")");
        if (GetParam() % 4 != 3)
            db.run("CREATE INDEX ON t (p, id); CREATE INDEX ON t (id)");
        if (reads_ahead)
            add_dead_rows(db, "t");
        fill(db, "t", partitions, ids);
        if (reads_ahead)
            db.run("ANALYZE t");

        const std::vector<Case> cases = load_cases("generated").cases;
        for (int i = 0; i < views; i++) {
            const Case& chosen = cases[(GetParam() * views_at_once + i) % cases.size()];
            queries.push_back(std::regex_replace(chosen.query, std::regex(R"(\bg\d+_\d+\b)"), "t"));
            if (dice.one_in(3) && chosen.query.find("WITHIN") == std::string::npos)
                queries.back() = reshaped(queries.back(), dice);
            create_view(db, name(i), queries.back());
        }
    }

    static std::string name(int i) { return "view_" + std::to_string(i); }

    // Under one snapshot, so that writers may go on.
    void refresh_and_check(int i) {
        db.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
        db.run("SELECT rowmatch.refresh('" + name(i) + "')");
        ASSERT_THAT(differences(db, name(i)), IsEmpty()) << queries[i];
        db.run("COMMIT");
    }

    Dice dice;
    std::vector<std::string> queries;
};

// One thread drives several transactions, so a seed always gives the same interleaving.
TEST_P(MatviewRandom, FollowsInterleavedTransactions) {
    std::vector<Session> writers;
    for (int i = 0; i < 3; i++) {
        writers.push_back(connect());
        writers.back().run("SET lock_timeout = 1; BEGIN");
    }
    for (int round = 0; round < 20; round++) {
        for (int step = dice.below(8); step >= 0; step--) {
            Session& writer = writers[dice.below(3)];
            writer.run("SAVEPOINT s");
            const std::string state =
                writer.error_of(random_write(dice, "t", partitions, ids)).sqlstate;
            ASSERT_THAT(state, testing::AnyOf("", "55P03"));  // another writer has the row
            if (!state.empty() || dice.one_in(8))
                writer.run("ROLLBACK TO s");
            if (dice.one_in(2))
                writer.run(dice.one_in(6) ? "ROLLBACK; SET lock_timeout = 1; BEGIN"
                                          : "COMMIT; BEGIN");
        }
        for (int i = 0; i < views_at_once; i++) {
            if (dice.one_in(25))
                db.run("CALL rowmatch.rebuild('" + name(i) + "', 50)");
            if (dice.one_in(4))
                continue;
            ASSERT_NO_FATAL_FAILURE(refresh_and_check(i)) << "round " << round;
        }
    }
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch.matview_errors"), 0);
}

TEST_P(MatviewRandom, FollowsConcurrentWriters) {
    std::atomic<int> writing = 2;
    const auto write = [&](unsigned seed) {
        Dice own(seed);
        Session writer = connect();
        for (int i = 0; i < 60; i++) {
            const SqlError error = writer.error_of(random_write(own, "t", partitions, ids) +
                                                   "; SELECT pg_sleep(0.004)");
            EXPECT_THAT(error.sqlstate, testing::AnyOf("", "40P01", "40001")) << error.text;
        }
        writing--;
    };
    {
        const std::jthread first(write, GetParam() + 1000);
        const std::jthread second(write, GetParam() + 2000);
        while (writing > 0) {
            const int i = dice.below(views_at_once);
            if (dice.one_in(6))
                db.run("CALL rowmatch.rebuild('" + name(i) + "', 40)");
            ASSERT_NO_FATAL_FAILURE(refresh_and_check(i));
        }
    }
    for (int i = 0; i < views_at_once; i++)
        ASSERT_NO_FATAL_FAILURE(refresh_and_check(i));
}

class RebuildRandom : public MatviewRandom {
  protected:
    RebuildRandom() : MatviewRandom(GetParam() % 2 == 1) {}

    std::string write() { return random_write(dice, "t", partitions, ids); }
};

TEST_P(RebuildRandom, SurvivesUnloggedChanges) {
    int restarted = 0;
    for (int i = 0; i < views_at_once; i++) {
        const std::string call = "CALL rowmatch.rebuild('" + name(i) + "', 5)";
        for (int interruptions = 1 + dice.below(2); interruptions > 0; interruptions--) {
            at_batch(db, 6 + dice.below(7), "RAISE 'interrupted'", i + 1);
            ASSERT_THAT(db.error_of(call).sqlstate, testing::AnyOf("", "P0001")) << queries[i];
            db.run("DROP FUNCTION at_batch CASCADE; DROP SEQUENCE batches");
            db.run(write());
            unlogged(db, "t", write() + ";" + write());
        }
        db.run(call);
        for (const std::string& notice : db.take_notices())
            restarted += static_cast<int>(notice.find("starting the rebuild") != std::string::npos);
        ASSERT_THAT(differences(db, name(i)), IsEmpty()) << queries[i];

        // The resume points are sound too.
        for (int round = 0; round < 3; round++) {
            db.run(write());
            ASSERT_NO_FATAL_FAILURE(refresh_and_check(i));
        }
    }
    EXPECT_GT(restarted, 0);
}

// Each view combines one of the inputs with one of the queries around the clause. Windows order
// their rows by all columns, so that ties cannot show.
class SchemaRandom : public MatviewRandom {
  protected:
    SchemaRandom() : MatviewRandom(false, 0) {
        static const char* const inputs[] = {
            "t",
            "staged",
            "(SELECT p, t.id, v + plan AS v, w FROM t JOIN users ON users.id = p) x",
            "(SELECT p, s.id, coalesce(v + rate, 0) AS v, w FROM staged s "
            "LEFT JOIN users ON users.id = w LEFT JOIN plans ON plans.id = plan) x",
            "(SELECT * FROM t WHERE v >= (SELECT min(rate) FROM plans)) x",
            "(SELECT p, id / 2 AS id, sum(v) AS v FROM staged GROUP BY 1, 2) x",
            "(SELECT p, id, sum(v) OVER (PARTITION BY p ORDER BY id, v ROWS BETWEEN 2 PRECEDING "
            "AND 1 FOLLOWING) AS v FROM t) x",
            "(SELECT p, t.id, lag(v + plan) OVER (PARTITION BY p ORDER BY t.id, v + plan) AS v "
            "FROM t JOIN users ON users.id = w) x",
            "(SELECT p, id, sum(v) OVER (PARTITION BY p ORDER BY id) % 7 AS v FROM t) x",
            "parent",
            "(SELECT p, date_bin('2 minutes', ts, '2025-01-01') AS id, sum(v + plan) AS v "
            "FROM timed JOIN users ON users.id = w GROUP BY 1, 2) x",
            "(SELECT p, date_trunc('minute', ts) AS id, max(v) AS v FROM timed GROUP BY 1, 2) x",
        };
        static const char* const around[][2] = {
            {"", ""},
            {"SELECT m.*, plan FROM (", ") m JOIN users ON users.id = p"},
            {"SELECT m.*, rate FROM (",
             ") m LEFT JOIN users ON users.id = bottom LEFT JOIN plans ON plans.id = plan"},
            {"SELECT * FROM (", ") m WHERE n > (SELECT min(rate) FROM plans)"},
            {"SELECT plan, n, count(*), min(began) FROM (",
             ") m JOIN users ON users.id = p GROUP BY 1, 2 HAVING count(*) > 1"},
            {"SELECT DISTINCT bottom, n FROM (", ") m"},
            {"SELECT count(*), sum(n) FROM (", ") m"},
        };
        db.run(R"(
            CREATE TABLE users (id int PRIMARY KEY, plan int);
            CREATE TABLE plans (id int PRIMARY KEY, rate int);
            INSERT INTO users SELECT i, i % 3 FROM generate_series(0, 4) i;
            INSERT INTO plans SELECT i, i + 1 FROM generate_series(0, 2) i;
            CREATE VIEW filtered AS SELECT * FROM t WHERE w <> 1;
            CREATE VIEW staged AS SELECT p, id, 9 - v AS v, w FROM filtered;
            CREATE TABLE parent (LIKE t);
            CREATE TABLE child (LIKE t INCLUDING INDEXES) INHERITS (parent);
            INSERT INTO child TABLE t;
            CREATE TABLE timed (LIKE t, ts timestamp);
            CREATE INDEX ON timed (p, ts);
            CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                NEW.ts := timestamp '2025-01-01' + NEW.id * interval '40 seconds';
                RETURN NEW;
            END $$;
            CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON timed
                FOR EACH ROW EXECUTE FUNCTION stamp();
            INSERT INTO timed TABLE t)");
        views = static_cast<int>(std::size(inputs));
        for (int i = 0; i < views; i++) {
            const auto& [before, after] = around[(GetParam() + i) % std::size(around)];
            queries.push_back(before + v_shape(inputs[i]) + after);
            create_view(db, name(i), queries[i]);
        }
    }

    static std::string write(Dice& dice) {
        const std::string table = dice.one_in(2) ? "users" : "plans";
        switch (dice.below(11)) {
            case 0:
                return "DELETE FROM " + table + " WHERE id = " + dice.number(8);
            case 1:
            case 2:
                return "INSERT INTO " + table + " VALUES (" + dice.number(5) + ", " +
                       dice.nullable(4, 6) + ") ON CONFLICT (id) DO UPDATE SET (id, " +
                       (table == "users" ? "plan" : "rate") + ") = ROW(excluded.*)";
            case 3:
                return random_write(dice, "parent", partitions, ids);
            case 4: {
                const std::string key = dice.number(6);
                return "UPDATE " + table + " SET id = " + key + " WHERE id = " + dice.number(6) +
                       " AND " + key + " NOT IN (SELECT id FROM " + table + ")";
            }
            case 5:
            case 6:
                return random_write(dice, "timed", partitions, ids);
            default:
                return random_write(dice, "t", partitions, ids);
        }
    }

    int views = 0;
};

TEST_P(SchemaRandom, FollowsConcurrentWritersOfEventsAndLookups) {
    ASSERT_EQ(db.number("SELECT count(*) FROM rowmatch.matviews WHERE maintenance = 'rebuild'"), 0);
    std::atomic<int> writing = 2;
    const auto keep_writing = [&](unsigned seed) {
        Dice own(seed);
        Session writer = connect();
        for (int i = 0; i < 50; i++) {
            const SqlError error = writer.error_of(write(own) + "; SELECT pg_sleep(0.004)");
            EXPECT_THAT(error.sqlstate, testing::AnyOf("", "40P01", "40001", "23505"))
                << error.text;
        }
        writing--;
    };
    {
        const std::jthread first(keep_writing, GetParam() + 1000);
        const std::jthread second(keep_writing, GetParam() + 2000);
        for (int i = 0; writing > 0; i = (i + 1) % views) {
            if (dice.one_in(10))
                db.run("CALL rowmatch.rebuild('" + name(i) + "', 40)");
            ASSERT_NO_FATAL_FAILURE(refresh_and_check(i));
        }
    }
    for (int round = 0; round < 4; round++) {
        db.run(write(dice));
        for (int i = 0; i < views; i++)
            ASSERT_NO_FATAL_FAILURE(refresh_and_check(i));
    }
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch.matview_errors"), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, SchemaRandom, testing::Range(0, seed_count()));
INSTANTIATE_TEST_SUITE_P(Seeds, MatviewRandom, testing::Range(0, seed_count()));
INSTANTIATE_TEST_SUITE_P(Seeds, RebuildRandom, testing::Range(0, seed_count()));

}  // namespace
}  // namespace rowmatch::test

// Background refresh, on the cluster restarted with the library preloaded.
#include <gmock/gmock.h>

#include <list>
#include <thread>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using testing::HasSubstr;

constexpr const char* workers =
    " FROM pg_stat_activity WHERE backend_type = 'rowmatch worker'"
    " AND datname = current_database()";

void create_dips(Session& db) {
    db.run("CREATE TABLE t (p int, id int, v int, w int, PRIMARY KEY (p, id))");
    fill(db, "t", 2, 40);
    create_view(db, "dips", v_shape("t"), ", background => true");
}

void wait_for_refresh(Session& db, const std::string& view = "dips") {
    wait_until(db, "SELECT NOT EXISTS (SELECT FROM rowmatch.verify('" + view + "'))");
}

void change_and_wait(Session& db) {
    db.run("UPDATE t SET v = v + 1");
    wait_for_refresh(db);
}

// From now on a refresh of the view that updates a row takes ten minutes.
void make_slow(Session& db, const std::string& view) {
    db.run(R"(CREATE OR REPLACE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
                  AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
              CREATE TRIGGER slow BEFORE UPDATE ON )" +
           view + " FOR EACH ROW EXECUTE FUNCTION slow()");
}

void wait_for_sleepers(Session& db, int count) {
    wait_until(
        db, "SELECT count(*) = " + std::to_string(count) + workers + " AND wait_event = 'PgSleep'");
}

using NotPreloaded = DatabaseTest;

TEST_F(NotPreloaded, SaysWhatToSet) {
    const SqlError error =
        db.error_of("SELECT rowmatch.create_matview('v', 'SELECT 1', background => true)");
    EXPECT_EQ(error.sqlstate, "55000");
    EXPECT_THAT(error.text, HasSubstr("Add rowmatch to shared_preload_libraries"));
}

class Background : public Preloaded<DatabaseTest> {
  protected:
    Background() { create_dips(db); }
};

TEST_F(Background, FollowsEveryKindOfCommit) {
    change_and_wait(db);
    db.run("BEGIN; UPDATE t SET v = v + 1; PREPARE TRANSACTION 'background'");
    db.run("COMMIT PREPARED 'background'");
    wait_for_refresh(db);
    db.run("TRUNCATE t");
    wait_until(db, "SELECT count(*) = 0 FROM dips");
}

// A worker that is woken too early still has the old options in its cache.
TEST_F(Background, NoticesEachEndOfAPause) {
    create_view(db, "keeps_a_worker", v_shape("t"), ", background => true");
    for (int i = 0; i < 30; i++) {
        db.run("SELECT rowmatch.alter_matview('dips', paused => true)");
        db.run("UPDATE t SET v = 9 - v");
        db.run("SELECT pg_sleep(0.01)");
        db.run("SELECT rowmatch.alter_matview('dips', paused => false)");
        wait_for_refresh(db);
    }
}

TEST_F(Background, DoesNotStayStaleAfterVacuumFull) {
    change_and_wait(db);
    wait_until(db,
               "SELECT count(*) = 0 FROM pg_stat_activity"
               " WHERE backend_type = 'rowmatch worker' AND state = 'active'");
    db.run("VACUUM FULL t");
    wait_until(db, "SELECT NOT stale FROM rowmatch.matviews");
}

// The subscriber commits a prepared transaction without running a statement.
TEST_F(Background, FollowsAPreparedTransactionOfAPublisher) {
    const Database other;
    Session publisher = other.connect();
    publisher.run("CREATE TABLE t (p int, id int, v int, w int); CREATE PUBLICATION t FOR TABLE t");
    publisher.run("SELECT pg_create_logical_replication_slot('prepared', 'pgoutput', false, true)");
    db.run("CREATE SUBSCRIPTION prepared CONNECTION " + literal(other.address()) +
           " PUBLICATION t WITH (create_slot = false, copy_data = false, two_phase)");
    wait_until(db, "SELECT subtwophasestate = 'e' FROM pg_subscription");

    publisher.run("BEGIN; INSERT INTO t VALUES (9, 1, 5), (9, 2, 3), (9, 3, 4)");
    publisher.run("PREPARE TRANSACTION 'published'");
    wait_until(db, "SELECT count(*) = 2 FROM pg_prepared_xacts");
    publisher.run("COMMIT PREPARED 'published'");
    EXPECT_NO_THROW(wait_until(db, "SELECT count(*) = 1 FROM dips WHERE p = 9"));
    db.run("DROP SUBSCRIPTION prepared");
}

TEST_F(Background, RefreshesAChain) {
    db.run("DROP TABLE dips");
    create_view(db, "dips", v_shape("t"));
    create_view(db, "second", v_shape("(SELECT p, began AS id, bottom AS v FROM dips)"),
                ", background => true");
    change_and_wait(db);
    wait_for_refresh(db, "second");
}

TEST_F(Background, RaisesFinalMatches) {
    db.run("CREATE TABLE events (LIKE t); SELECT rowmatch.declare_stream('events', 'append_only')");
    create_view(db, "alerts", v_shape("events"), ", emit => 'final', background => true");
    db.run("INSERT INTO events VALUES (1, 1, 5), (1, 2, 3), (1, 3, 4), (1, 4, 4), (1, 5, 4)");
    wait_until(db, "SELECT count(*) = 1 FROM alerts WHERE began = 2 AND bottom = 3");
}

// Each v is raised by its row's bonus, a dip must reach the limit, and a match gets its key's name.
std::string rule_with_lookups(Session& db) {
    db.run(R"(CREATE TABLE events (p int, id int, v int, w int);
              CREATE TABLE bonuses (w int PRIMARY KEY, bonus int);
              CREATE TABLE names (p int PRIMARY KEY, name text);
              CREATE TABLE limits (most int);
              INSERT INTO bonuses VALUES (0, 0), (1, 10);
              INSERT INTO names VALUES (1, 'first');
              INSERT INTO limits VALUES (20);
              SELECT rowmatch.declare_stream('events', 'append_only'))");
    return R"(SELECT name, began, bottom
              FROM (SELECT p, id, v + bonus AS v FROM events JOIN bonuses USING (w)) e
              MATCH_RECOGNIZE (
                  PARTITION BY p ORDER BY id MEASURES down.id AS began, down.v AS bottom
                  PATTERN (down up)
                  DEFINE down AS v < PREV(v) AND v <= (SELECT most FROM limits), up AS v > PREV(v))
              JOIN names USING (p))";
}

void wait_for_alerts(Session& db, const std::string& rows) {
    wait_until(db,
               "SELECT coalesce(string_agg(concat_ws(' ', name, began, bottom), ', ' ORDER BY "
               "began), '') = " +
                   literal(rows) + " FROM alerts");
}

TEST_F(Background, FollowsTheLookupsOfAnUpdatesView) {
    create_view(db, "alerts", rule_with_lookups(db), ", background => true");
    db.run("INSERT INTO events VALUES (1, 1, 50, 0), (1, 2, 3, 1), (1, 3, 50, 0)");
    wait_for_alerts(db, "first 2 13");
    db.run("UPDATE bonuses SET bonus = 12 WHERE w = 1");
    wait_for_alerts(db, "first 2 15");
    db.run("UPDATE names SET name = 'second'");
    wait_for_alerts(db, "second 2 15");
    db.run("UPDATE limits SET most = 14");
    wait_for_alerts(db, "");
}

TEST_F(Background, ReadsTheLookupsOfAFinalViewAsRowsCome) {
    create_view(db, "alerts", rule_with_lookups(db), ", emit => 'final', background => true");
    db.run("INSERT INTO events VALUES (1, 1, 50, 0), (1, 2, 3, 1), (1, 3, 50, 0), (1, 4, 50, 0)");
    wait_for_alerts(db, "first 2 13");
    db.run(
        "UPDATE bonuses SET bonus = 20 WHERE w = 1; UPDATE names SET name = 'second';"
        "UPDATE limits SET most = 25");
    db.run(
        "INSERT INTO events VALUES (1, 5, 6, 1), (1, 6, 50, 0), (1, 7, 3, 1), (1, 8, 50, 0),"
        "(1, 9, 50, 0)");
    wait_for_alerts(db, "first 2 13, second 7 23");
}

TEST_F(Background, RefusesAViewThatIsNotIncremental) {
    EXPECT_EQ(
        db.error_of("SELECT rowmatch.create_matview('v', 'SELECT 1', background => true)").sqlstate,
        "0A000");
}

TEST_F(Background, ServesMoreDatabasesThanItHasWorkers) {
    const std::list<Database> others(6);
    std::list<Session> sessions;
    for (const Database& other : others) {
        sessions.push_back(other.connect());
        sessions.back().run("CREATE EXTENSION rowmatch");
        create_dips(sessions.back());
    }
    for (Session& session : sessions)
        session.run("UPDATE t SET v = v + 1");
    for (Session& session : sessions)
        wait_for_refresh(session);
}

TEST_F(Background, CatchesUpAfterACrash) {
    Session blocker = connect();
    blocker.run("BEGIN; SELECT rowmatch.refresh('dips')");
    db.run("UPDATE t SET v = v + 1");
    crash_cluster();
    Session again = connect();
    wait_for_refresh(again);
}

TEST_F(Background, ComesBackWhenItsProcessesAreEnded) {
    change_and_wait(db);
    EXPECT_GE(db.number("SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity"
                        " WHERE backend_type LIKE 'rowmatch %'"),
              1);
    change_and_wait(db);
}

TEST_F(Background, BacksOffFromAFailingViewAndServesTheOthers) {
    db.run(R"(
        CREATE SEQUENCE tries;
        CREATE TABLE broken AS SELECT;
        CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF EXISTS (TABLE broken) THEN
                RAISE disk_full USING DETAIL = nextval('tries');
            END IF;
            RETURN NEW;
        END $$;
        CREATE TRIGGER fail BEFORE UPDATE ON dips FOR EACH ROW EXECUTE FUNCTION fail())");
    create_view(db, "healthy", v_shape("t"), ", background => true");
    constexpr int commits = 30;
    for (int i = 0; i < commits; i++) {
        db.run("UPDATE t SET v = v + 1");
        wait_for_refresh(db, "healthy");
    }
    EXPECT_EQ(db.value("SELECT is_called FROM tries"), "t");
    EXPECT_LT(db.number("SELECT last_value FROM tries"), commits / 3);

    const std::string error =
        "SELECT last_error FROM rowmatch.matviews WHERE last_error_at <= now()";
    wait_until(db, "SELECT EXISTS (" + error + ")");
    EXPECT_EQ(db.value(error), "disk_full");
    db.run("BEGIN; SET LOCAL ROLE pg_monitor");
    EXPECT_EQ(db.value(error), "SQLSTATE 53100");
    db.run("COMMIT");

    db.run("DELETE FROM broken");
    wait_for_refresh(db);
    EXPECT_THAT(db.lines(error), testing::IsEmpty());
}

TEST_F(Background, IsNotHeldUpByALockedView) {
    create_view(db, "free", v_shape("t"), ", background => true");
    Session blocker = connect();
    blocker.run("BEGIN; SELECT rowmatch.refresh('dips')");
    db.run("UPDATE t SET v = v + 1");
    wait_for_refresh(db, "free");
    blocker.run("ROLLBACK");
    wait_for_refresh(db);
}

// They take all the workers that there usually are.
TEST_F(Background, IsNotHeldUpBySlowViews) {
    db.run("CREATE TABLE u (LIKE t INCLUDING ALL); INSERT INTO u TABLE t");
    constexpr int slow_views = 4;
    for (int i = 0; i < slow_views; i++) {
        const std::string name = "slow_" + std::to_string(i);
        create_view(db, name, v_shape("u"), ", background => true");
        make_slow(db, name);
    }
    db.run("UPDATE u SET v = v + 1");
    wait_for_sleepers(db, slow_views);
    change_and_wait(db);
}

TEST_F(Background, GivesWayToDdl) {
    make_slow(db, "dips");
    db.run("UPDATE t SET v = v + 1; SET lock_timeout = '30s'");
    for (const char* ddl : {"ALTER TABLE t ADD z int", "DROP TABLE dips"}) {
        wait_for_sleepers(db, 1);
        EXPECT_EQ(db.value("SELECT last_error IS NULL FROM rowmatch.matviews"), "t");
        EXPECT_EQ(db.error_of(ddl).sqlstate, "") << ddl;
    }
}

TEST_F(Background, ObeysTheOwnersStatementTimeout) {
    const std::string database_name = db.value("SELECT quote_ident(current_database())");
    db.run("ALTER DATABASE " + database_name + " SET statement_timeout = '1h'");
    db.run("ALTER ROLE CURRENT_USER IN DATABASE " + database_name +
           " SET statement_timeout = '200ms'");
    change_and_wait(db);  // so that no refresh is left that began without the limit
    make_slow(db, "dips");
    db.run("UPDATE t SET v = v + 1");
    wait_until(db,
               "SELECT count(*) = 1 FROM rowmatch_state.state_1"
               " WHERE error_message LIKE '%statement timeout%'");
}

// A worker that looked at the other view would wait for its lock, again and again.
TEST_F(Background, LeavesAloneTheViewsThatACommitDoesNotConcern) {
    db.run("CREATE TABLE u (LIKE t INCLUDING ALL); INSERT INTO u TABLE t");
    create_view(db, "other", v_shape("u"), ", background => true");
    db.run("UPDATE u SET v = v + 1");
    wait_for_refresh(db, "other");
    wait_until(db, std::string("SELECT count(*) = 0") + workers + " AND state <> 'idle'");
    Session blocker = connect();
    blocker.run("BEGIN; LOCK other");
    for (int i = 0; i < 5; i++) {
        change_and_wait(db);
        EXPECT_EQ(db.number("SELECT count(*) FROM pg_locks WHERE NOT granted"), 0);
    }
}

TEST_F(Background, LeavesADatabaseThatIsBeingDropped) {
    db.run("CREATE DATABASE doomed");
    {
        Session doomed("doomed");
        doomed.run("CREATE EXTENSION rowmatch");
        create_dips(doomed);
        make_slow(doomed, "dips");
        doomed.run("UPDATE t SET v = v + 1");
        wait_for_sleepers(doomed, 1);
    }
    EXPECT_EQ(db.error_of("DROP DATABASE doomed").sqlstate, "");
}

TEST_F(Background, HasNoWorkerWhenIdle) {
    change_and_wait(db);
    wait_until(db, std::string("SELECT count(*) = 0") + workers);
    change_and_wait(db);
}

// An order is due 200 ms after it is placed.
class Deadlines : public Preloaded<DatabaseTest> {
  protected:
    Deadlines() {
        db.run(
            "CREATE TABLE orders (id int, at timestamptz, paid boolean);"
            "SELECT rowmatch.declare_stream('orders', 'append_only')");
    }

    void create_unpaid(const std::string& options) {
        create_view(db, "unpaid", R"(SELECT * FROM orders MATCH_RECOGNIZE (
            PARTITION BY id ORDER BY at MEASURES placed.at AS at
            PATTERN (placed NOT payment) WITHIN interval '200 ms'
            DEFINE placed AS NOT paid, payment AS paid))",
                    ", emit => 'final', max_delay => '50 ms'" + options);
    }

    // Order 1 is paid in time. The view must be locked, or a slow commit could make them late.
    static constexpr const char* kOrders = R"(INSERT INTO orders
        SELECT id, now + delay, paid FROM clock_timestamp() now,
          (VALUES (1, interval '0', false), (1, '100 ms', true), (2, '0', false)) v (id, delay, paid))";
    static constexpr const char* kLock = "BEGIN; SELECT rowmatch.refresh('unpaid')";
};

TEST_F(Deadlines, FireWithNoFurtherCommitAllDownAChain) {
    create_unpaid("");
    create_view(db, "lone", R"(SELECT * FROM unpaid MATCH_RECOGNIZE (
        ORDER BY at MEASURES alert.id AS id PATTERN (alert NOT another) WITHIN interval '400 ms'))",
                ", emit => 'final', background => true");
    db.run(kLock);
    db.run(kOrders);
    db.run("COMMIT");
    wait_until(db, "SELECT array_agg(id) IS NOT DISTINCT FROM '{2}' FROM lone");
    EXPECT_EQ(db.value("SELECT last_refresh > at + interval '450 ms' FROM rowmatch.matviews, unpaid"
                       " WHERE matview = 'lone'::regclass"),
              "t");
}

// To the view, the server is down from when it is locked.
TEST_F(Deadlines, FireOnceAfterARestartAndMakeNoRowLate) {
    create_unpaid(", background => true");
    db.run("SELECT rowmatch.subscribe('unpaid', 'mailer', 'append_only')");
    db.run(kLock);
    db.run("INSERT INTO orders VALUES (0, clock_timestamp(), false)");
    db.run("SELECT rowmatch.refresh('unpaid'); COMMIT");
    Session blocker = connect();
    blocker.run(kLock);
    db.run(kOrders);
    wait_until(db, "SELECT clock_timestamp() > max(at) + interval '300 ms' FROM orders");
    restart_cluster();

    Session again = connect();
    wait_until(again, "SELECT count(*) >= 2 FROM unpaid");
    again.run("SELECT rowmatch.refresh('unpaid')");
    EXPECT_THAT(again.lines("SELECT (data).id FROM rowmatch.changes(NULL::unpaid, 'mailer')"),
                testing::UnorderedElementsAre("0", "2"));
    EXPECT_EQ(again.number("SELECT late_rows FROM rowmatch.matviews"), 0);
}

// Every rule finds a 0 that a 1 follows, and some find more. They differ in the columns that they
// read, so that the held rows and the log must often be converted.
class ChangingRules : public Preloaded<DatabaseTest> {
  protected:
    static std::string rule(int highest, bool reads_w, bool filters) {
        return std::string("SELECT * FROM (SELECT * FROM t") + (filters ? " WHERE v < 9" : "") +
               ") t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id MEASURES a.id AS at, " +
               (reads_w ? "b.w - 100" : "b.v") +
               " AS v PATTERN (a b) WITHIN 5 DEFINE a AS v = 0, b AS v BETWEEN 1 AND " +
               std::to_string(highest) + ")";
    }

    // Runs the statement again and again, through crashes.
    std::jthread keep_running(const std::string& sql) {
        return std::jthread([this, sql](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                try {
                    for (Session session = connect(); !stop.stop_requested();)
                        session.run(sql + "; SELECT pg_sleep(0.002)");
                } catch (const pqxx::sql_error& error) {
                    EXPECT_THAT(error.sqlstate(), testing::AnyOf("", testing::StartsWith("57")))
                        << error.what();
                } catch (const pqxx::failure&) {
                    std::this_thread::sleep_for(std::chrono::milliseconds(20));
                }
            }
        });
    }

    static std::string next_rows(int partition) {
        return "INSERT INTO t SELECT p, id, v, v + 100 FROM (SELECT " + std::to_string(partition) +
               ") k (p), LATERAL (SELECT coalesce(max(id), 0) FROM t WHERE p = k.p) m (last), "
               "generate_series(last + 1, last + 3) id, abs(hashint4(id * 7 + p) % 4) v";
    }
};

TEST_F(ChangingRules, DoubleNoAlertAndLoseNone) {
    db.run(R"(CREATE TABLE t (p int, id int, v int, w int, PRIMARY KEY (p, id));
              SELECT rowmatch.declare_stream('t', 'append_only');
              CREATE TABLE sent (p int, at int, v int))");
    create_view(db, "alerts", rule(1, false, false),
                ", emit => 'final', watermark_per => 'partition', background => true");
    create_view(db, "matches", rule(1, false, false), ", background => true");
    db.run("SELECT rowmatch.subscribe('alerts', 'mailer', 'append_only')");
    const std::string mail =
        "INSERT INTO sent SELECT (data).p, (data).at, (data).v "
        "FROM rowmatch.changes(NULL::alerts, 'mailer')";
    {
        const std::jthread threads[] = {keep_running(next_rows(1)), keep_running(next_rows(2)),
                                        keep_running(mail)};
        Dice dice(18);
        for (int crashes = 0; crashes < 3; crashes++) {
            Session admin = connect();
            for (int change = 0; change < 21; change++) {
                if (change == 20)
                    admin.run("BEGIN");  // the crash takes this one back
                admin.run(std::string("SELECT rowmatch.alter_matview('") +
                          (dice.one_in(4) ? "matches', " : "alerts', ") +
                          literal(rule(1 + dice.below(3), dice.one_in(2), dice.one_in(2))) + ")");
            }
            crash_cluster();
        }
    }

    Session session = connect();
    session.run("SELECT rowmatch.advance_watermark('alerts', 1000000000); " + mail);
    session.run(R"(CREATE VIEW pairs AS SELECT a.p, a.id, b.v FROM t a JOIN t b USING (p)
                   WHERE b.id = a.id + 1 AND a.v = 0 AND b.v > 0)");
    const auto rows = [&](const std::string& query) { return session.lines(query + " LIMIT 5"); };
    EXPECT_GT(session.number("SELECT count(*) FROM sent"), 0);
    EXPECT_THAT(rows("TABLE sent EXCEPT ALL TABLE pairs"), testing::IsEmpty());
    EXPECT_THAT(rows("SELECT * FROM pairs WHERE v = 1 EXCEPT TABLE sent"), testing::IsEmpty());
    EXPECT_EQ(session.number("SELECT count(*) FROM alerts"),
              session.number("SELECT count(*) FROM sent"));
    EXPECT_EQ(session.number("SELECT sum(late_rows) FROM rowmatch.matviews"), 0);
    wait_for_refresh(session, "matches");
}

}  // namespace
}  // namespace rowmatch::test

// Seeded faults strike a session that queries and maintains views, while others write. After each,
// every view must equal its query, its changelog must add up to it, and every write that was
// acknowledged must be there once.
#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>
#include <iomanip>
#include <iostream>
#include <thread>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using std::to_string;

constexpr int partitions = 8;
constexpr int ids = 1500;
constexpr int writers = 2;
constexpr int patience = 300;  // statements, within which a fault must land
const std::string lost_connection = "lost";

int from_environment(const char* name, int otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stoi(value) : otherwise;
}

// Owns the rows whose id leaves its number when divided by writers + 1, so that none waits for
// another. Each transaction also leaves a receipt. Only the first adds events, so none is late.
struct Writer {
    int number;
    Dice dice;
    int acknowledged = 0;

    void write_until(const Database& database, const std::atomic<bool>& stop) {
        try {
            Session session = database.connect();
            while (!stop) {
                session.run(change() + "; INSERT INTO receipts VALUES (" + to_string(number) + ")");
                acknowledged++;
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
        } catch (const pqxx::broken_connection&) {
            return;  // the receipts show what became of the last one
        } catch (const pqxx::sql_error& error) {
            EXPECT_THAT(error.sqlstate(), testing::AnyOf("", "57P02")) << error.what();
        }
    }

    std::string change() {
        const std::string p = dice.number(partitions);
        const std::string id = to_string(dice.below(ids / (writers + 1)) * (writers + 1) + number);
        if (number == 0 && dice.one_in(2))
            return "INSERT INTO events SELECT i % 3, nextval('ids'), abs(hashint4(i + " + id +
                   ") % 10) FROM generate_series(1, 20) i";
        if (dice.one_in(3))
            return "DELETE FROM t WHERE p = " + p + " AND id = " + id;
        return "INSERT INTO t VALUES (" + p + ", " + id + ", " + dice.number(10) +
               ", 0) ON CONFLICT (p, id) DO UPDATE SET v = excluded.v";
    }
};

class Faults : public DatabaseTest {
  protected:
    // Gives the SQLSTATE with which the victim's work ended.
    using Fault = std::function<std::string(Session& victim)>;

    Faults() {
        db.run(
            "CREATE TABLE t (p int, id int, v int, w int, PRIMARY KEY (p, id));"
            "CREATE TABLE receipts (writer int);"
            "CREATE TABLE events (p int, id int, v int); CREATE SEQUENCE ids;"
            "SELECT rowmatch.declare_stream('events', 'append_only');"
            "CREATE TABLE replayed (added bool, p int, began int, bottom int, n bigint)");
        fill(db, "t", partitions, ids);
        db.run("ANALYZE t");
        create_view(db, "incremental", v_shape("t"));
        create_view(db, "recomputed", v_shape("t") + " LIMIT 1000000");
        create_view(db, "alerts", v_shape("events"), ", emit => 'final'");
        for (const std::string& view : sharers) {
            create_view(db, view, v_shape("t"));
            if (view != sharers.back())
                upkeep.push_back("SELECT rowmatch.refresh('" + view + "')");
        }
        for (const std::string& view : final_sharers)
            create_view(db, view, v_shape("events"), ", emit => 'final'");
        upkeep.push_back("SELECT rowmatch.refresh('" + final_sharers.front() + "')");
        db.run("SELECT rowmatch.subscribe('incremental', 'replay', 'retract')");
    }

    // These share the log of "incremental". The last is refreshed only between faults.
    const std::vector<std::string> sharers = {"sharer_1", "sharer_2", "sharer_3", "laggard"};

    // Likewise, for "alerts".
    const std::vector<std::string> final_sharers = {"more_alerts", "lagging_alerts"};

    // Those that a worker refreshes, each with its source.
    std::vector<std::pair<std::string, std::string>> background_views;

    const std::string replay =
        "INSERT INTO replayed SELECT op LIKE '%insert', (data).p, (data).began, (data).bottom,"
        " (data).n FROM rowmatch.changes(NULL::incremental, 'replay')";

    // The victim starts its turn at a random one.
    std::vector<std::string> upkeep = {
        "UPDATE t SET v = 9 - v WHERE id % 30 = " + to_string(writers),
        "SELECT rowmatch.refresh('incremental')",
        "SELECT rowmatch.refresh('recomputed')",
        "SELECT rowmatch.refresh('alerts')",
        replay,
        "CALL rowmatch.rebuild('incremental', 2000)",
        "SELECT count(*) FROM rowmatch.verify('incremental')",
    };

    std::future<std::string> start(Session& victim, const std::vector<std::string>& statements) {
        return std::async(std::launch::async, [&victim, statements, first = dice.below(100)] {
            try {
                for (int i = first; i < first + patience; i++)
                    victim.run(statements[i % statements.size()]);
            } catch (const pqxx::sql_error& error) {
                return error.sqlstate().empty() ? lost_connection : error.sqlstate();
            } catch (const pqxx::broken_connection&) {
                return lost_connection;
            }
            return std::string("no error");
        });
    }

    std::string strike_during_upkeep(Session& victim, const std::function<void()>& strike) {
        auto outcome = start(victim, upkeep);
        std::this_thread::sleep_for(std::chrono::milliseconds(dice.below(150)));
        strike();
        return outcome.get();
    }

    // As the server's user, on its machine.
    SqlError run_program(const std::string& command) {
        return connect().error_of("COPY (SELECT WHERE false) TO PROGRAM " + literal(command));
    }

    // Signals one process of this cluster, chosen from pg_stat_activity. False if there is none.
    bool signal_one(const std::string& condition, const std::string& signal) {
        try {
            Session session = connect();
            return session
                       .run("COPY (SELECT pid FROM pg_stat_activity WHERE " + condition +
                            " LIMIT 1) TO PROGRAM 'xargs -r kill -" + signal + "'")
                       .affected_rows() > 0;
        } catch (const pqxx::sql_error& error) {
            return error.sqlstate() != "38000";  // which says that it had already exited
        } catch (const pqxx::broken_connection&) {
            return true;  // the server has begun to restart
        }
    }

    std::string strike_parallel_worker(Session& victim, const std::string& signal) {
        victim.run(
            "SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET work_mem = 64;"
            "SET min_parallel_table_scan_size = 0; SET rowmatch.input_strategy = hash");
        const std::string its_worker = "leader_pid = " + to_string(victim.backend_pid());
        auto outcome = start(victim, {matching(v_shape("t"))});
        while (outcome.wait_for(std::chrono::milliseconds(1 + dice.below(10))) !=
               std::future_status::ready)
            signal_one(its_worker, signal);
        return outcome.get();
    }

    Session reconnect() {
        for (int attempt = 0;; attempt++) {
            try {
                return connect();
            } catch (const pqxx::broken_connection&) {
                if (attempt == 3000)
                    throw;
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
        }
    }

    void compare(Session& session, const std::string& held, const std::string& wanted) {
        lost += session.rows("(" + wanted + ") EXCEPT ALL (" + held + ")").size();
        doubled += session.rows("(" + held + ") EXCEPT ALL (" + wanted + ")").size();
    }

    void check_views(Session& session) {
        if (session.number("SELECT count(*) FROM rowmatch.rebuild_progress") > 0)
            session.run("CALL rowmatch.rebuild('incremental')");
        // These end every attempt, and move the watermark past its end.
        session.run("INSERT INTO events SELECT i % 3, nextval('ids') FROM generate_series(1, 9) i");
        for (const std::string source : {"t", "events"})
            session.run("CREATE TEMP TABLE of_" + source + " AS " + matching(v_shape(source)));
        ASSERT_GT(session.number("SELECT count(*) FROM of_t"), 1000);

        const std::string columns = "SELECT p, began, bottom, n FROM ";
        session.run(
            "SELECT rowmatch.refresh(v::regclass) FROM unnest('{incremental, recomputed, "
            "alerts}'::text[]) v");
        compare(session, columns + "incremental", "TABLE of_t");
        compare(session, columns + "recomputed", "TABLE of_t");
        compare(session, columns + "alerts", "TABLE of_events");
        for (const std::string& view : sharers) {
            session.run("SELECT rowmatch.refresh('" + view + "')");
            compare(session, columns + view, "TABLE of_t");
        }
        for (const std::string& view : final_sharers) {
            session.run("SELECT rowmatch.refresh('" + view + "')");
            compare(session, columns + view, "TABLE of_events");
        }
        session.run(replay);
        compare(session, columns + "replayed WHERE added",
                "TABLE of_t UNION ALL " + columns + "replayed WHERE NOT added");

        wait_until(session, "SELECT count(*) = 0 FROM rowmatch.background_matviews WHERE stale");
        for (const auto& [view, source] : background_views)
            compare(session, columns + view, "TABLE of_" + source);
    }

    // A crash can swallow the acknowledgement of a writer's last commit.
    void check_receipts(Session& session, const Writer& writer, bool crashed) {
        const size_t found =
            session
                .rows("DELETE FROM receipts WHERE writer = " + to_string(writer.number) +
                      " RETURNING writer")
                .size();
        const size_t acknowledged = writer.acknowledged;
        lost += found < acknowledged;
        doubled += found > acknowledged + crashed;
        commits += found;
    }

    void run_round(const Fault& fault, const testing::Matcher<std::string>& outcome, bool crashes) {
        Session bystander = reconnect();
        std::atomic<bool> stop = false;
        std::vector<Writer> team;
        std::vector<std::future<void>> writing;
        for (int i = 0; i < writers; i++)
            team.push_back({i, Dice(dice.below(1000000))});
        for (Writer& writer : team)
            writing.push_back(
                std::async(std::launch::async, [&] { writer.write_until(database, stop); }));
        EXPECT_NO_THROW({
            wait_until(bystander, "SELECT count(DISTINCT writer) > 1 FROM receipts");
            Session victim = connect();
            EXPECT_THAT(fault(victim), outcome);
        });
        stop = true;
        for (auto& one : writing)
            one.get();

        // Only a crash ends this connection, and the server takes no new one until it has
        // recovered.
        if (crashes)
            EXPECT_ANY_THROW(bystander.run("SELECT pg_sleep(60)"));
        else
            EXPECT_NO_THROW(bystander.run("SELECT"));
        Session session = reconnect();
        wait_until(session, "SELECT count(pid) = 0 FROM rowmatch.rebuild_progress");
        for (const Writer& writer : team)
            check_receipts(session, writer, crashes);
        check_views(session);
        wait_until(session, "SELECT count(*) = 0 FROM pg_ls_tmpdir()");
    }

    void run(const testing::Matcher<std::string>& outcome, bool crashes, const Fault& fault) {
        ASSERT_NE(std::getenv("ROWMATCH_CLUSTER"), nullptr) << "must run under scripts/cluster";
        const int rounds = from_environment("FAULT_ROUNDS", 2);
        for (int round = 0; round < rounds && !HasFailure(); round++) {
            run_round(fault, outcome, crashes);
            EXPECT_EQ(lost + doubled, 0U) << "in round " << round;
        }
        std::cout << std::left << std::setw(24)
                  << testing::UnitTest::GetInstance()->current_test_info()->name() << rounds
                  << " faults, " << commits << " concurrent commits, " << lost << " lost, "
                  << doubled << " doubled\n";
    }

    Dice dice{static_cast<unsigned>(from_environment("FAULT_SEED", 1))};
    size_t commits = 0;
    size_t lost = 0;
    size_t doubled = 0;
};

TEST_F(Faults, TerminatedBackend) {
    run(testing::AnyOf(lost_connection, "57P01"), false, [&](Session& victim) {
        const std::string pid = to_string(victim.backend_pid());
        return strike_during_upkeep(
            victim, [&] { connect().run("SELECT pg_terminate_backend(" + pid + ")"); });
    });
}

TEST_F(Faults, KilledBackend) {
    run(lost_connection, true, [&](Session& victim) {
        const std::string itself = "pid = " + to_string(victim.backend_pid());
        return strike_during_upkeep(victim, [&] { signal_one(itself, "KILL"); });
    });
}

TEST_F(Faults, KilledServer) {
    run(testing::AnyOf(lost_connection, "57P01", "57P02"), true,
        [&](Session& victim) { return strike_during_upkeep(victim, crash_cluster); });
}

TEST_F(Faults, TerminatedWorker) {
    run(testing::AnyOf("57P01", "55000"), false,
        [&](Session& victim) { return strike_parallel_worker(victim, "TERM"); });
}

TEST_F(Faults, KilledWorker) {
    run(lost_connection, true,
        [&](Session& victim) { return strike_parallel_worker(victim, "KILL"); });
}

TEST_F(Faults, StatementTimeout) {
    run("57014", false, [&](Session& victim) {
        victim.run("SET statement_timeout = " + to_string(2 + dice.below(10)));
        return start(victim, upkeep).get();
    });
}

TEST_F(Faults, TempFileLimit) {
    run("53400", false, [&](Session& victim) {
        victim.run("SET work_mem = 64; SET maintenance_work_mem = 1024; SET temp_file_limit = " +
                   dice.number(100));
        return start(victim, upkeep).get();
    });
}

// The backend may grow by a little more than it has, and then both malloc and new fail.
TEST_F(Faults, AllocationFailure) {
    run("53200", false, [&](Session& victim) {
        victim.run("SET jit = off; SET work_mem = '1GB'; LOAD 'rowmatch'");
        const std::string pid = to_string(victim.backend_pid());
        const std::string size = victim.value("SELECT substring(pg_read_file('/proc/" + pid +
                                              "/status', 0, 9999) FROM 'VmData:\\s*(\\d+)')");
        const long long limit = (std::stoll(size) + 200 + dice.below(1200)) * 1024;
        const std::string prlimit = "prlimit --pid " + pid + " --data=";
        EXPECT_EQ(run_program(prlimit + to_string(limit) + ":").text, "");
        std::string outcome = start(victim, upkeep).get();
        EXPECT_EQ(run_program(prlimit + "unlimited:").text, "");
        EXPECT_FALSE(victim.rows(matching(v_shape("t"))).empty());
        return outcome;
    });
}

class BackgroundFaults : public Preloaded<Faults> {
  protected:
    BackgroundFaults() {
        background_views = {{"live_alerts", "events"}};
        for (int i = 0; i < 4; i++) {
            background_views.emplace_back("follower_" + to_string(i), "t");
            create_view(db, background_views.back().first, v_shape("t"), ", background => true");
        }
        create_view(db, "live_alerts", v_shape("events"), ", emit => 'final', background => true");
    }

    // The writers keep the worker busy.
    std::string strike_refresher(const std::string& signal) {
        for (int i = 0; i < patience; i++) {
            std::this_thread::sleep_for(std::chrono::milliseconds(dice.below(100)));
            if (signal_one("backend_type = 'rowmatch worker' AND datname = current_database()",
                           signal))
                return "struck";
        }
        return "no worker";
    }
};

TEST_F(BackgroundFaults, TerminatedRefresher) {
    run("struck", false, [&](Session&) { return strike_refresher("TERM"); });
}

TEST_F(BackgroundFaults, KilledRefresher) {
    run("struck", true, [&](Session&) { return strike_refresher("KILL"); });
}

}  // namespace
}  // namespace rowmatch::test

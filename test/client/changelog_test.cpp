// Changelogs, chains of views, and upsert logs.
#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <map>

#include "matview_support.h"
#include "support/command.h"

namespace rowmatch::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Contents = std::map<std::string, std::string>;  // a row's text by its key

Contents contents_of(Session& db) {
    Contents contents;
    for (const Row& row : db.rows("SELECT (_partition, _match), dips FROM dips"))
        contents[*row[0]] = *row[1];
    return contents;
}

// A consumer's copy of the view "dips".
struct Replica {
    std::string name;
    std::string kind;
    Contents contents = {};
    long long seq = 0;

    void read(Session& db, const std::string& max_rows) {
        std::string previous;
        for (const Row& row :
             db.rows("SELECT seq, op, ((data)._partition, (data)._match), data, (data).n "
                     "FROM rowmatch.changes(NULL::dips, '" +
                     name + "', " + max_rows + ")")) {
            EXPECT_GT(std::stoll(*row[0]), seq);
            seq = std::stoll(*row[0]);
            EXPECT_EQ(previous == "update_delete", row[1] == "update_insert");
            previous = *row[1];
            if (kind == "upsert")
                upsert(row);
            else
                retract(row);
        }
        EXPECT_NE(previous, "update_delete");
    }

    void upsert(const Row& row) {
        if (row[1] == "insert") {
            contents[*row[2]] = *row[3];
            return;
        }
        EXPECT_EQ(row[1], "delete");
        EXPECT_EQ(row[4], std::nullopt);
        EXPECT_EQ(contents.erase(*row[2]), 1);
    }

    void retract(const Row& row) {
        if (row[1] == "insert" || row[1] == "update_insert") {
            EXPECT_TRUE(contents.emplace(*row[2], *row[3]).second);
            return;
        }
        EXPECT_EQ(contents[*row[2]], row[3]);
        contents.erase(*row[2]);
    }
};

class Changelog : public DatabaseTest {
  protected:
    Changelog() {
        db.run("CREATE TABLE t (p int, id int, v int, w int); CREATE INDEX ON t (p, id)");
        fill(db, "t", 3, 60);
        create_view(db, "dips", v_shape("t"));
    }

    Replica subscribe(const std::string& name, const std::string& kind) {
        db.run("SELECT rowmatch.subscribe('dips', '" + name + "', '" + kind + "')");
        return {name, kind};
    }

    long long backlog(const std::string& name) {
        return db.number("SELECT backlog FROM rowmatch.consumers WHERE consumer = '" + name + "'");
    }

    std::string state_of(const std::string& sql) { return db.error_of(sql).sqlstate; }
};

constexpr const char* read_a = "SELECT count(*) FROM rowmatch.changes(NULL::dips, 'a')";

TEST_F(Changelog, ReplayGivesTheView) {
    Dice dice(7);
    std::vector<Replica> replicas = {subscribe("a", "retract"), subscribe("b", "upsert")};
    for (int round = 1; round <= 150; round++) {
        SCOPED_TRACE(round);
        db.run("BEGIN");
        for (int writes = dice.below(4); writes >= 0; writes--) {
            db.run(random_write(dice, "t", 3, 60));
            if (writes == 0 || dice.one_in(3))
                db.run("SELECT rowmatch.refresh('dips')");
        }
        db.run(dice.one_in(5) ? "ROLLBACK" : "COMMIT");
        if (round % 30 == 0) {
            db.run(random_write(dice, "t", 3, 60) + "; UPDATE t SET v = v + 1 WHERE id % 9 = 0");
            db.run("CALL rowmatch.rebuild('dips', 50)");
            replicas.push_back(
                subscribe("late" + std::to_string(round), round % 60 ? "retract" : "upsert"));
        }
        Replica& replica = replicas[dice.below(static_cast<int>(replicas.size()))];
        if (dice.one_in(4)) {
            db.run("BEGIN");
            Replica(replica).read(db, "NULL");
            db.run("ROLLBACK");
        }
        replica.read(db, dice.nullable(12, 4));
        if (backlog(replica.name) == 0) {
            ASSERT_EQ(replica.contents, contents_of(db));
        }
    }
    for (Replica& replica : replicas) {
        replica.read(db, "NULL");
        EXPECT_EQ(replica.contents, contents_of(db)) << replica.name;
    }
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch_state.changelog_1"), 0);
}

TEST_F(Changelog, AFinalViewOnlyAppends) {
    db.run("DROP TABLE dips; TRUNCATE t; SELECT rowmatch.declare_stream('t', 'append_only')");
    create_view(db, "dips", v_shape("t"), ", emit => 'final'");
    Replica replica = subscribe("a", "append_only");
    Dice dice(5);
    for (int id = 0; id < 100; id++) {
        db.run("INSERT INTO t SELECT p, " + std::to_string(id) + ", abs(hashint4(p + " +
               dice.number(1000) + ") % 10) FROM generate_series(1, 3) p");
        db.run(std::string("BEGIN; SELECT rowmatch.refresh('dips'); ") +
               (dice.one_in(4) ? "ROLLBACK" : "COMMIT"));
        replica.read(db, dice.number(3));
    }
    replica.read(db, "NULL");
    EXPECT_GT(replica.contents.size(), 20);
    EXPECT_EQ(replica.contents, contents_of(db));
    EXPECT_EQ(replica.seq, replica.contents.size());
}

TEST_F(Changelog, KeepsRecordsOnlyWhileNeeded) {
    db.run("ALTER TABLE t ADD PRIMARY KEY (p, id); SELECT rowmatch.refresh('dips')");
    subscribe("a", "retract");
    subscribe("b", "upsert");
    const long long rows = db.number("SELECT count(*) FROM dips");
    EXPECT_EQ(backlog("a"), rows);
    db.run("UPDATE t SET v = v + 100; SELECT rowmatch.refresh('dips')");
    EXPECT_EQ(backlog("a"), 3 * rows);
    EXPECT_EQ(backlog("b"), 2 * rows);
    EXPECT_EQ(db.number(read_a), 3 * rows);
    db.run("SELECT rowmatch.unsubscribe('dips', 'b')");
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch_state.changelog_1"), 0);
    db.run("SELECT rowmatch.unsubscribe('dips', 'a')");
    db.run("UPDATE t SET v = v + 100; SELECT rowmatch.refresh('dips')");
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch_state.changelog_1"), 0);
    db.run("DROP TABLE dips");
    EXPECT_THAT(db.lines("SELECT to_regclass('rowmatch_state.changelog_1')"), ElementsAre(""));
}

TEST_F(Changelog, TwoSessionsNeverGetTheSameRecord) {
    subscribe("a", "retract");
    Session second = connect();
    Session old = connect();
    old.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    db.run("BEGIN");
    EXPECT_GT(db.number(read_a), 0);
    auto waiting = std::async(std::launch::async, [&] { return second.number(read_a); });
    wait_until(db, "SELECT count(*) = 1 FROM pg_locks WHERE NOT granted");
    connect().run(
        "BEGIN; SET lock_timeout = '5s'; DELETE FROM t; SELECT rowmatch.refresh('dips'); "
        "ROLLBACK");
    db.run("COMMIT");
    EXPECT_EQ(waiting.get(), 0);
    EXPECT_THROW(old.run(read_a), pqxx::serialization_failure);
}

TEST_F(Changelog, CarriesValuesThatTheViewNoLongerHas) {
    db.run(R"(
        CREATE TABLE notes AS SELECT string_agg(md5(i::text), '') AS seq FROM generate_series(1, 999) i;
        SELECT rowmatch.create_matview('wide', 'TABLE notes');
        SELECT rowmatch.subscribe('wide', 'a', 'retract'))");
    const std::string digest = db.value("SELECT md5(seq) FROM notes");
    db.run("DELETE FROM notes; SELECT rowmatch.refresh('wide')");
    db.run("VACUUM FULL wide");
    EXPECT_THAT(db.lines("SELECT op, md5((data).seq) FROM rowmatch.changes(NULL::wide, 'a')"),
                ElementsAre("insert|" + digest, "delete|" + digest));
}

TEST_F(Changelog, PositionsSurviveADump) {
    Replica replica = subscribe("a", "retract");
    replica.read(db, "5");
    const Database copy;
    output_of("pg_dump " + shell_quote(database.name()) + " | psql -Xq -v ON_ERROR_STOP=1 " +
              shell_quote(copy.name()));
    Session restored = copy.connect();
    restored.run("UPDATE t SET v = -1 WHERE id = 30; SELECT rowmatch.refresh('dips')");
    replica.read(restored, "NULL");
    EXPECT_EQ(replica.contents, contents_of(restored));
}

TEST_F(Changelog, MissesNothingWhileOthersRefreshAndRead) {
    Replica first = subscribe("a", "retract");
    Replica second = subscribe("b", "upsert");
    std::atomic<bool> done = false;
    const auto follow = [&](Replica& replica) {
        for (Session session = connect(); !done;)
            replica.read(session, "3");
    };
    const auto write = [&](unsigned seed) {
        Session session = connect();
        Dice dice(seed);
        for (int i = 0; i < 100; i++)
            session.run("INSERT INTO t VALUES (" + dice.number(3) + ", " + dice.number(60) + ", " +
                        dice.number(10) + "); SELECT rowmatch.refresh('dips')");
    };
    auto reading_first = std::async(std::launch::async, follow, std::ref(first));
    auto reading_second = std::async(std::launch::async, follow, std::ref(second));
    auto writing = std::async(std::launch::async, write, 1);
    EXPECT_NO_THROW(write(2));
    EXPECT_NO_THROW(writing.get());
    done = true;
    reading_first.get();
    reading_second.get();
    for (Replica* replica : {&first, &second}) {
        replica->read(db, "NULL");
        EXPECT_EQ(replica->contents, contents_of(db));
    }
}

TEST_F(Changelog, NotifiesOnlyOfAChange) {
    const auto heard = [&](const std::string& write) {
        return output_of("psql -Xq " + shell_quote(database.name()) + " -c 'LISTEN rowmatch' -c " +
                         shell_quote(write + "; SELECT rowmatch.refresh('dips')"));
    };
    EXPECT_THAT(heard("UPDATE t SET v = v + 1"), HasSubstr(R"("rowmatch" with payload "dips")"));
    EXPECT_THAT(heard("UPDATE t SET w = 0"), Not(HasSubstr("payload")));
}

TEST_F(Changelog, RefusesMistakes) {
    subscribe("a", "retract");
    EXPECT_EQ(state_of("SELECT rowmatch.subscribe('dips', 'b', 'append_only')"), "22023");
    EXPECT_EQ(state_of("SELECT rowmatch.subscribe('dips', 'b', 'other')"), "22023");
    EXPECT_EQ(state_of("SELECT rowmatch.subscribe('dips', '', 'upsert')"), "22023");
    EXPECT_EQ(state_of("SELECT rowmatch.subscribe('dips', NULL, 'upsert')"), "22004");
    EXPECT_EQ(state_of("SELECT rowmatch.subscribe('dips', 'a', 'upsert')"), "42710");
    EXPECT_EQ(state_of("SELECT rowmatch.subscribe('t', 'a', 'upsert')"), "42809");
    EXPECT_EQ(state_of("SELECT rowmatch.unsubscribe('dips', 'b')"), "42704");
    EXPECT_EQ(state_of("SELECT rowmatch.changes(NULL::dips, 'b')"), "42704");
    EXPECT_EQ(state_of("SELECT rowmatch.changes(NULL::dips, 'a', -1)"), "22023");
    EXPECT_EQ(state_of("SELECT rowmatch.changes(1, 'a')"), "42809");
}

TEST_F(Changelog, ReadingNeedsSelectAndSubscribingOwnership) {
    subscribe("a", "retract");
    db.run("SET ROLE pg_monitor");
    EXPECT_THROW(db.run(read_a), pqxx::insufficient_privilege);
    EXPECT_THAT(db.lines("TABLE rowmatch.consumers"), IsEmpty());
    db.run("RESET ROLE; GRANT SELECT ON dips TO pg_monitor; SET ROLE pg_monitor");
    EXPECT_EQ(db.number(read_a), db.number("SELECT count(*) FROM dips"));
    EXPECT_THROW(db.run("SELECT rowmatch.subscribe('dips', 'b', 'upsert')"),
                 pqxx::insufficient_privilege);
    EXPECT_THROW(db.run("SELECT rowmatch.unsubscribe('dips', 'a')"), pqxx::insufficient_privilege);
    EXPECT_THROW(db.run("TABLE rowmatch_state.changelog_1"), pqxx::insufficient_privilege);
    db.run("RESET ROLE; ALTER TABLE dips ENABLE ROW LEVEL SECURITY; SET ROLE pg_monitor");
    EXPECT_THROW(db.run(read_a), pqxx::insufficient_privilege);
}

using ViewChain = Changelog;

TEST_F(ViewChain, RefreshingTheLastRefreshesAll) {
    create_view(db, "second", v_shape("(SELECT p, began AS id, bottom AS v FROM dips)"));
    db.run("CREATE VIEW both_views AS SELECT p, n FROM second UNION ALL SELECT p, n FROM dips");
    create_view(db, "third", "SELECT p, sum(n) FROM both_views GROUP BY p");
    Dice dice(11);
    for (int round = 0; round < 40; round++) {
        db.run(random_write(dice, "t", 3, 60));
        db.run("SELECT rowmatch.refresh('third')");
        for (const char* view : {"dips", "second", "third"})
            ASSERT_THAT(differences(db, view), IsEmpty()) << view << " in round " << round;
    }
}

TEST_F(ViewChain, LeavesAnotherRolesViewAlone) {
    create_view(db, "second", v_shape("(SELECT p, began AS id, bottom AS v FROM dips)"));
    db.run("ALTER TABLE second OWNER TO pg_monitor; GRANT SELECT ON dips TO pg_monitor");
    db.run("DELETE FROM t; SET ROLE pg_monitor");
    db.take_notices();
    db.run("SELECT rowmatch.refresh('second')");
    EXPECT_THAT(db.take_notices(), ElementsAre(HasSubstr("belongs to another role")));
    EXPECT_GT(db.number("SELECT count(*) FROM dips"), 0);
}

class UpsertLog : public DatabaseTest {
  protected:
    UpsertLog() {
        db.run(R"(
            CREATE TABLE log (p int, id int, v int, "Seq" bigint, op text);
            CREATE INDEX ON log (p, id, "Seq");
            SELECT rowmatch.declare_stream('log', 'upsert');
            SELECT rowmatch.to_retract('t', 'log', '{p,id}', 'Seq', 'op'))");
    }

    std::vector<std::string> after(const std::string& records) {
        db.run("INSERT INTO log VALUES " + records + "; SELECT rowmatch.refresh('t')");
        return db.lines("SELECT op, (data).v FROM rowmatch.changes(NULL::t, 'a')");
    }
};

TEST_F(UpsertLog, BecomesARetractStream) {
    db.run("SELECT rowmatch.subscribe('t', 'a', 'retract')");
    EXPECT_THAT(after("(1, 1, 10, 2, 'insert')"), ElementsAre("insert|10"));
    EXPECT_THAT(after("(1, 1, 20, 4, 'insert')"),
                ElementsAre("update_delete|10", "update_insert|20"));
    EXPECT_THAT(after("(1, 1, 20, 4, 'insert'), (1, 1, 5, 1, 'insert')"), IsEmpty());
    EXPECT_THAT(after("(1, 1, NULL, 6, 'delete')"), ElementsAre("delete|20"));
    EXPECT_THAT(after("(1, 1, 30, 5, 'insert'), (1, 2, NULL, 7, 'delete')"), IsEmpty());
    EXPECT_THAT(after("(1, 1, 40, 8, 'erase'), (1, 3, 1, NULL, 'insert')"), IsEmpty());
    EXPECT_THAT(db.lines("SELECT sqlstate FROM rowmatch.matview_errors ORDER BY 1"),
                ElementsAre("22004", "22023"));
}

TEST_F(UpsertLog, HoldsTheLatestRowsInAnyOrderOfArrival) {
    create_view(db, "dips", v_shape("t"));
    Dice dice(3);
    for (int round = 1; round <= 60; round++) {
        // A record follows from its sequence number, so the same number is a repeat.
        db.run(
            "INSERT INTO log SELECT s % 2, s % 11, CASE WHEN s % 5 > 0 THEN s % 7 END, s,"
            " CASE WHEN s % 5 > 0 THEN 'insert' ELSE 'delete' END FROM generate_series(1, 20) i,"
            " abs(hashint4(i + " +
            dice.number(1000000) + ") % " + std::to_string(round * 30) + ") s");
        if (round % 20 == 0)
            db.run("CALL rowmatch.rebuild('t', 100)");
        db.run("SELECT rowmatch.refresh('dips')");
        ASSERT_EQ(db.lines("SELECT p, id, v FROM t ORDER BY 1, 2"),
                  db.lines(R"(SELECT p, id, v FROM (SELECT DISTINCT ON (p, id) * FROM log
                              ORDER BY p, id, "Seq" DESC) l WHERE op = 'insert' ORDER BY 1, 2)"));
        ASSERT_THAT(differences(db, "dips"), IsEmpty());
    }
}

TEST_F(UpsertLog, RefusesUnfitColumns) {
    const auto state = [&](const std::string& columns) {
        return db.error_of("SELECT rowmatch.to_retract('u', 'log', " + columns + ")").sqlstate;
    };
    EXPECT_EQ(state("'{}', 'Seq', 'op'"), "22023");
    EXPECT_EQ(state("'{id}', 'seq', 'op'"), "42703");
    EXPECT_EQ(state("'{id}', 'id', 'op'"), "42701");
    EXPECT_EQ(state("'{id}', 'Seq', NULL"), "22004");
}

}  // namespace
}  // namespace rowmatch::test

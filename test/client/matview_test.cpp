// What a refresh costs, and the paths that need more than one session or a crash.
#include <gmock/gmock.h>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Matview : public DatabaseTest {
  protected:
    void create_source(int partitions, int rows_each, const std::string& kind = "") {
        db.run("CREATE " + kind + " TABLE t (p int, id int, v int, w int)");
        fill(db, "t", partitions, rows_each);
        db.run("CREATE INDEX t_order ON t (p, id); ANALYZE t");
    }

    // As the server counts them, read-ahead included.
    long long rows_fetched_by_refresh() {
        const std::string fetched =
            "SELECT pg_stat_get_xact_tuples_returned('t'::regclass) + "
            "pg_stat_get_xact_tuples_returned('t_order'::regclass)";
        db.run("BEGIN");
        const long long before = db.number(fetched);
        const long long reported = db.number("SELECT rows_read FROM rowmatch.refresh('dips')");
        const long long rows = db.number(fetched) - before;
        db.run("COMMIT");
        EXPECT_GT(reported, 0);
        EXPECT_LE(reported, rows);
        return rows;
    }
};

TEST_F(Matview, RepairsAnOldRowLocally) {
    create_source(1, 1'000'000);
    create_view(db, "dips", v_shape("t"));
    for (int id : {0, 31, 4'321, 500'000, 777'777, 999'999}) {
        db.run("UPDATE t SET v = -1 WHERE p = 0 AND id = " + std::to_string(id));
        EXPECT_LT(rows_fetched_by_refresh(), 200) << id;
    }
    db.run("UPDATE t SET v = 20 WHERE p = 0 AND id IN (1000, 900000)");
    EXPECT_LT(rows_fetched_by_refresh(), 400);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
}

TEST_F(Matview, RepairsAUnionOfFiltersLocally) {
    create_source(1, 20'000);
    create_view(db, "dips",
                v_shape("(SELECT * FROM t WHERE w = 0 UNION ALL SELECT * FROM t WHERE w > 1) x"));
    db.run("UPDATE t SET v = -1, w = 0 WHERE id = 1000");
    EXPECT_LT(rows_fetched_by_refresh(), 1000);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
}

TEST_F(Matview, EqualsAPlainQuery) {
    create_source(20, 500);
    create_view(db, "dips", v_shape("t"));
    db.run("DELETE FROM t WHERE id % 97 = p; UPDATE t SET v = 9 - v WHERE id % 53 = p");
    db.run("SELECT rowmatch.refresh('dips')");
    db.run("CREATE TABLE wanted AS " + matching(v_shape("t")));
    EXPECT_GT(db.number("SELECT count(*) FROM wanted"), 1000);
    EXPECT_EQ(db.lines("SELECT p, began, bottom, n FROM dips ORDER BY 1, 2"),
              db.lines("SELECT * FROM wanted ORDER BY 1, 2"));
}

TEST_F(Matview, SpillsWhenEveryRowChanges) {
    create_source(30'000, 5);
    db.run("INSERT INTO t SELECT -1, i, i % 3, 0 FROM generate_series(1, 60000) i");
    create_view(db, "dips", v_shape("t"));
    db.run("SET work_mem = '64kB'");
    db.run(
        "BEGIN; UPDATE t SET v = 9 - v WHERE id % 2 = 0; SAVEPOINT s; UPDATE t SET v = 0;"
        "ROLLBACK TO s; COMMIT");
    EXPECT_EQ(db.number("SELECT partitions FROM rowmatch.refresh('dips')"), 30'001);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
}

// Past 64 that write, every other session's snapshots slow down.
TEST_F(Matview, ARepairOfManyPartitionsTakesOneTransactionId) {
    create_source(20'000, 3);
    create_view(db, "dips", v_shape("t"));
    db.run("UPDATE t SET v = CASE id WHEN 1 THEN -1 ELSE v END");
    EXPECT_EQ(db.number("SELECT partitions FROM rowmatch.refresh('dips')"), 20'000);
    for (const std::string table : {"dips", "rowmatch_state.segments_1"})
        EXPECT_EQ(db.number("SELECT count(DISTINCT xmin::text) FROM " + table), 1) << table;
}

TEST_F(Matview, SideTablesStayLevelUnderASteadyLoad) {
    create_source(5, 200);
    create_view(db, "dips", v_shape("t"));
    for (int round = 0; round < 60; round++) {
        db.run(
            "INSERT INTO t SELECT p, id + 200, v, w FROM t WHERE id < (SELECT min(id) + 7 FROM t);"
            "DELETE FROM t WHERE id < (SELECT min(id) + 7 FROM t)");
        db.run("SELECT rowmatch.refresh('dips')");
    }
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch_state.log_1"), 0);
    EXPECT_LE(db.number("SELECT count(*) FROM rowmatch_state.segments_1"), 5 * (200 / 32 + 2));
    db.run("DELETE FROM t");
    db.run("SELECT rowmatch.refresh('dips')");
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch_state.segments_1"), 0);
}

TEST_F(Matview, APreparedTransactionSurvivesACrash) {
    create_source(1, 100);
    create_view(db, "dips", v_shape("t"));
    db.run("BEGIN; UPDATE t SET v = -1 WHERE id = 50; PREPARE TRANSACTION 'matview'");
    EXPECT_EQ(db.number("SELECT partitions FROM rowmatch.refresh('dips')"), 0);
    crash_cluster();
    Session after = connect();
    after.run("COMMIT PREPARED 'matview'");
    EXPECT_EQ(after.number("SELECT partitions FROM rowmatch.refresh('dips')"), 1);
    EXPECT_THAT(after.lines("SELECT bottom FROM dips WHERE bottom < 0"), ElementsAre("-1"));
}

TEST_F(Matview, NoticesThatACrashEmptiedAnUnloggedSource) {
    create_source(1, 100, "UNLOGGED");
    create_view(db, "dips", v_shape("t"));
    EXPECT_EQ(db.number("SELECT partitions FROM rowmatch.refresh('dips')"), 0);
    crash_cluster();
    Session after = connect();
    EXPECT_GT(after.number("SELECT deleted FROM rowmatch.refresh('dips')"), 0);
    EXPECT_EQ(after.number("SELECT count(*) FROM dips"), 0);
}

TEST_F(Matview, FeedsAnotherView) {
    create_source(2, 300);
    create_view(db, "dips", v_shape("t"));
    create_view(db, "deeper", v_shape("(SELECT p, began AS id, bottom AS v FROM dips) d"));
    db.run("UPDATE t SET v = v - 3 WHERE id % 11 = 0");
    db.run("SELECT rowmatch.refresh('dips')");
    EXPECT_THAT(differences(db, "deeper"), testing::Not(IsEmpty()));
    db.run("SELECT rowmatch.refresh('deeper')");
    EXPECT_THAT(differences(db, "deeper"), IsEmpty());
}

}  // namespace
}  // namespace rowmatch::test

// Upkeep beside partition DDL.
#include <gmock/gmock.h>

#include <future>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class Upkeep : public DatabaseTest {
  protected:
    void create_parted_table() {
        db.run(R"(
            CREATE TABLE t (p int, id int, v int, w int) PARTITION BY RANGE (id);
            CREATE TABLE early PARTITION OF t FOR VALUES FROM (0) TO (100);
            CREATE TABLE late PARTITION OF t FOR VALUES FROM (100) TO (200);
            CREATE INDEX ON t (p, id))");
        fill(db, "t", 3, 200);
    }

    long long late_dips() { return db.number("SELECT count(*) FROM dips WHERE began >= 100"); }
};

TEST_F(Upkeep, ARefreshTakesInAPartitionAttachedMeanwhile) {
    create_parted_table();
    db.run("ALTER TABLE t DETACH PARTITION late");
    create_view(db, "dips", v_shape("t"));
    db.run(R"(
        CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END $$;
        CREATE TRIGGER gate BEFORE INSERT ON dips FOR EACH ROW EXECUTE FUNCTION gate();
        UPDATE t SET v = 9 - v)");
    db.run("SELECT pg_advisory_lock(1)");
    Session refresher = connect();
    auto running =
        std::async(std::launch::async, [&] { refresher.run("SELECT rowmatch.refresh('dips')"); });
    wait_until(db,
               "SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted)");
    db.run("ALTER TABLE t ATTACH PARTITION late FOR VALUES FROM (100) TO (200)");
    db.run("SELECT pg_advisory_unlock(1)");
    running.get();
    EXPECT_GT(late_dips(), 0);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
}

TEST_F(Upkeep, ARefreshLeavesOutAPartitionThatIsBeingDetached) {
    create_parted_table();
    create_view(db, "dips", v_shape("t"));
    EXPECT_GT(late_dips(), 0);
    Session reader = connect();
    Session detacher = connect();
    reader.run("BEGIN; SELECT count(*) FROM t");
    auto running = std::async(std::launch::async, [&] {
        detacher.run("ALTER TABLE t DETACH PARTITION late CONCURRENTLY");
    });
    wait_until(db, "SELECT EXISTS (SELECT FROM pg_inherits WHERE inhdetachpending)");
    db.run("SELECT rowmatch.refresh('dips')");
    EXPECT_EQ(late_dips(), 0);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
    reader.run("COMMIT");
    running.get();

    db.run("UPDATE late SET v = 9 - v; UPDATE t SET v = 9 - v WHERE id > 90");
    db.run("SELECT rowmatch.refresh('dips')");
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
}

TEST_F(Upkeep, AViewOfAForeignTableIsRecomputed) {
    create_parted_table();
    db.run(R"(
        CREATE FOREIGN DATA WRAPPER nothing;
        CREATE SERVER nowhere FOREIGN DATA WRAPPER nothing;
        CREATE FOREIGN TABLE far PARTITION OF t FOR VALUES FROM (200) TO (300) SERVER nowhere)");
    for (const std::string source : {"far", "t"}) {
        create_view(db, source + "_dips", v_shape(source), ", populate => false");
        EXPECT_THAT(db.take_notices(), Contains(HasSubstr("\"far\"")));
    }
    EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch.matviews WHERE maintenance = 'rebuild'"), 2);
}

TEST_F(Upkeep, ARecomputedViewCountsItsSkipDegradations) {
    create_parted_table();
    // Each match degrades, and none changes the result.
    create_view(db, "least", R"(
        SELECT min(v) FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id MEASURES a.v AS v
        AFTER MATCH SKIP TO FIRST a PATTERN (a) DEFINE a AS true) LIMIT 1)");
    const std::string count = "SELECT maintenance || skip_degradations FROM rowmatch.matviews";
    EXPECT_EQ(db.value(count), "rebuild600");
    db.run("DELETE FROM t WHERE p = 0");
    db.run("SELECT rowmatch.refresh('least')");
    EXPECT_EQ(db.value(count), "rebuild400");
}

}  // namespace
}  // namespace rowmatch::test

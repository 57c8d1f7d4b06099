// A half-done rebuild whose log may have missed changes.
#include <gmock/gmock.h>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Every 32 rows are a segment, and four of them a batch.
constexpr const char* sums = R"(
    SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id
    MEASURES FIRST(id) AS began, sum(100 / (v + 1)) AS total, NEXT(LAST(v), 2) AS later
    PATTERN (a{8}) DEFINE a AS w < 9))";

class Audit : public DatabaseTest {
  protected:
    Audit() {
        db.run("CREATE TABLE t (p int, id int, v int, w int, PRIMARY KEY (p, id))");
        fill(db, "t", 4, 384);
    }

    // By default that is partitions 0 and 1, and ids up to 255 of partition 2.
    void load(const std::string& query, int batches = 8) {
        create_view(db, "sums", query, ", populate => false");
        at_batch(db, batches + 1, "RAISE 'interrupted'");
        ASSERT_THAT(db.error_of(call).text, HasSubstr("interrupted"));
        db.take_notices();
    }

    void expect_resumption(const std::string& notice) {
        db.run(call);
        EXPECT_THAT(db.take_notices(), ElementsAre(HasSubstr(notice)));
        EXPECT_THAT(differences(db, "sums"), IsEmpty());
        EXPECT_EQ(db.number("SELECT count(*) FROM rowmatch.matview_errors"), 0);
    }

    const std::string call = "CALL rowmatch.rebuild('sums', 128)";
};

TEST_F(Audit, ARewriteCostsNoBatch) {
    load(sums);
    db.run("VACUUM FULL t");
    expect_resumption("Of 1024 rows loaded, 1024 were found unchanged");
    EXPECT_EQ(db.number("SELECT sum(processed_rows) FROM rowmatch.progress_1"), 4 * 384);
    // Twelve batches, the one that was interrupted, and one that finds the end.
    EXPECT_EQ(db.number("SELECT last_value FROM batches"), 14);
}

struct Change {
    const char* name;
    const char* statement;
    int unchanged;
};

class AuditOfAChange : public Audit, public testing::WithParamInterface<Change> {};

TEST_P(AuditOfAChange, FindsIt) {
    load(sums);
    unlogged(db, "t", GetParam().statement);
    expect_resumption("Of 1024 rows loaded, " + std::to_string(GetParam().unchanged) + " were");
}

// A segment's checksum takes in the row after it.
const Change changes[] = {
    {"InASegment", "UPDATE t SET v = 99 WHERE p = 1 AND id = 40", 992},
    {"AtAPoint", "UPDATE t SET v = 99 WHERE p = 1 AND id = 64", 960},
    {"ToNull", "UPDATE t SET w = NULL WHERE p = 0 AND id = 3", 992},
    {"OfAPointGone", "DELETE FROM t WHERE p = 1 AND id = 64", 960},
    {"BeforeTheFirstRow", "INSERT INTO t VALUES (1, -1, 0, 0)", 992},
    {"AfterTheLastRow", "INSERT INTO t SELECT 0, id, 0, 0 FROM generate_series(384, 391) id", 992},
    {"OfATailGone", "DELETE FROM t WHERE p = 0 AND id >= 320", 928},
    {"OfAPartitionGone", "DELETE FROM t WHERE p = 1", 640},
    {"OfTheLastPartitionGone", "DELETE FROM t WHERE p = 2", 768},
    {"OfANewPartition", "INSERT INTO t SELECT -1, id, v, w FROM t WHERE p = 0", 1024},
    {"AtThePlace", "DELETE FROM t WHERE p = 2 AND id = 256", 992},
    {"JustPastThePlace", "UPDATE t SET v = 99 WHERE p = 2 AND id = 257", 1024},
};

INSTANTIATE_TEST_SUITE_P(Changes, AuditOfAChange, testing::ValuesIn(changes),
                         [](const auto& info) { return info.param.name; });

TEST_F(Audit, MatchesAPartitionThatHadNothingToStore) {
    db.run("DELETE FROM t WHERE p < 2 AND id >= 7");
    load(sums, 2);
    unlogged(db, "t", "INSERT INTO t VALUES (1, 7, 0, 0)");
    expect_resumption("Of 270 rows loaded, 263 were");
}

TEST_F(Audit, CoversALoadThatWasComplete) {
    create_view(db, "sums", sums, ", populate => false");
    db.run("ALTER TABLE sums ADD CONSTRAINT unmergeable CHECK (false)");
    EXPECT_EQ(db.error_of(call).sqlstate, "23514");
    db.run("ALTER TABLE sums DROP CONSTRAINT unmergeable");
    unlogged(db, "t", "INSERT INTO t SELECT 9, id, v, w FROM t WHERE p = 0");
    expect_resumption("Of 1536 rows loaded, 1536 were");
}

TEST_F(Audit, RetriesAPartitionThatFailed) {
    db.run("UPDATE t SET v = -1 WHERE p = 0 AND id = 5");
    load(sums, 4);
    unlogged(db, "t", "UPDATE t SET v = 0 WHERE v = -1");
    expect_resumption("Of 512 rows loaded, 512 were");
}

TEST_F(Audit, DoesNotTrustAValueThatItDidNotRead) {
    db.run("ALTER TABLE t ADD note bytea, ALTER note SET STORAGE EXTERNAL");
    db.run(
        "UPDATE t SET note = repeat('x', CASE p WHEN 0 THEN 9000 ELSE 90 END)::bytea WHERE id = "
        "40");
    load(
        "SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id"
        " MEASURES max(md5(note)) AS note PATTERN (a{8}) DEFINE a AS true)");
    unlogged(db, "t", "UPDATE t SET note = repeat('y', 90)::bytea WHERE p = 1 AND id = 40");
    expect_resumption("Of 1024 rows loaded, 960 were");
}

TEST_F(Audit, StartsAgainIfMostRowsDiffer) {
    load(sums);
    unlogged(db, "t", "UPDATE t SET v = v + 1 WHERE p < 2");
    expect_resumption("Most of the rows that were loaded may have changed");
}

TEST_F(Audit, StartsAgainIfTheQueryReadsANewOwnersName) {
    load(
        "SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id"
        " MEASURES current_user AS who PATTERN (a{8}) DEFINE a AS true)");
    db.run("GRANT SELECT ON t TO pg_monitor; GRANT USAGE ON batches TO pg_monitor");
    db.run("ALTER TABLE sums OWNER TO pg_monitor");
    expect_resumption("starting the rebuild");
    EXPECT_EQ(db.value("SELECT DISTINCT who FROM sums"), "pg_monitor");
}

TEST_F(Audit, StartsAgainIfARowRaisesAnError) {
    load(sums);
    unlogged(db, "t", "INSERT INTO t SELECT -1, id, -1, 0 FROM generate_series(1, 8) id");
    db.run(call);
    EXPECT_THAT(db.take_notices(), ElementsAre(HasSubstr("Some source rows raise an error"),
                                               HasSubstr("could not match partition (-1)")));
    EXPECT_EQ(db.number("SELECT count(*) FROM sums"), 4 * 48);
}

class AuditOfALoss : public Audit, public testing::WithParamInterface<const char*> {};

// As if a dump had left out that table's rows.
TEST_P(AuditOfALoss, StartsAgain) {
    create_view(db, "sums", sums);
    db.run("UPDATE t SET v = 99 WHERE id = 40");
    at_batch(db, 9, "RAISE 'interrupted'");
    EXPECT_THAT(db.error_of(call).text, HasSubstr("interrupted"));
    db.run(std::string("ALTER TABLE sums DISABLE TRIGGER USER; TRUNCATE ") + GetParam());
    db.run("VACUUM FULL t");
    expect_resumption("starting the rebuild");
}

INSTANTIATE_TEST_SUITE_P(Tables, AuditOfALoss,
                         testing::Values("sums", "rowmatch.staging_1", "rowmatch.pending_1",
                                         "rowmatch.segments_1"));

}  // namespace
}  // namespace rowmatch::test

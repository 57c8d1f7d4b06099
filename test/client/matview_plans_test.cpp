// A view is right whichever plan the planner would like for its query.
#include <algorithm>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

const std::string another_clause = R"((
    SELECT k FROM (VALUES (2), (3), (4)) numbers (x)
    MATCH_RECOGNIZE (ORDER BY x MEASURES a.x AS k PATTERN (a) DEFINE a AS true)))";

const std::string queries[] = {
    // A scan for each partition of the table.
    v_shape("t"),
    // A join above the scan.
    v_shape("t") + " WHERE n IN (VALUES (2), (4))",
    v_shape("t") + " WHERE p = 1 AND began IN (SELECT g * 2 FROM generate_series(1, 2000) g)",
    v_shape("t") + " m WHERE EXISTS (SELECT FROM generate_series(1, 300) g WHERE g * 2 = m.began)",
    v_shape("t") + " m WHERE NOT EXISTS (SELECT FROM generate_series(1, 99) g WHERE g = m.began)",
    // A second scan, above and below.
    v_shape("t") + " WHERE n IN " + another_clause,
    v_shape("(SELECT * FROM t WHERE v IS NULL OR v NOT IN " + another_clause + ") x"),
};

class Plans : public DatabaseTest, public testing::WithParamInterface<const char*> {
  protected:
    Plans() {
        db.run(R"(
            CREATE TABLE t (p int, id int, v int, w int) PARTITION BY LIST (p);
            CREATE TABLE even PARTITION OF t FOR VALUES IN (0, 2);
            CREATE TABLE odd PARTITION OF t DEFAULT)");
        db.run(GetParam());
        fill(db, "t", 4, 200);
        db.run("ANALYZE t");
    }

    void expect_equal(const std::string& view, const std::string& query) {
        std::vector<std::string> wanted = db.lines(matching(query));
        std::vector<std::string> got = db.lines("SELECT p, began, bottom, n FROM " + view);
        std::ranges::sort(wanted);
        std::ranges::sort(got);
        EXPECT_FALSE(wanted.empty()) << query;
        EXPECT_EQ(got, wanted) << query;
    }
};

TEST_P(Plans, DoNotChangeAView) {
    for (const std::string& query : queries) {
        create_view(db, "dips", query);
        EXPECT_EQ(db.value("SELECT maintenance FROM rowmatch.matviews"), "incremental");
        expect_equal("dips", query);
        for (const char* upkeep :
             {"CALL rowmatch.rebuild('dips', 50)", "SELECT rowmatch.refresh('dips')"}) {
            db.run("UPDATE t SET v = 9 - v WHERE id % 37 = 0");
            db.run(upkeep);
            expect_equal("dips", query);
        }
        db.run("DROP TABLE dips");
    }
}

// Nothing is missing, since each partition ends with a row that no match can take.
TEST_P(Plans, DoNotChangeAFinalView) {
    db.run(
        "UPDATE t SET v = NULL WHERE id = 199; SELECT rowmatch.declare_stream('t', 'append_only')");
    for (const std::string& query : queries) {
        create_view(db, "dips", query, ", emit => 'final'");
        db.run("SELECT rowmatch.advance_watermark('dips', '200')");
        expect_equal("dips", query);
        db.run("DROP TABLE dips");
    }
}

INSTANTIATE_TEST_SUITE_P(Settings, Plans,
                         testing::Values("SET rowmatch.input_strategy = hash",
                                         "SET rowmatch.enable_one_pass = off",
                                         "CREATE INDEX ON t (p, id)",
                                         "SET enable_nestloop = off; SET enable_hashjoin = off",
                                         "SET enable_mergejoin = off; SET enable_hashjoin = off"));

}  // namespace
}  // namespace rowmatch::test

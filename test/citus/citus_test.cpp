// Queries over distributed tables. "make test-citus" runs these against the coordinator.
#include <gmock/gmock.h>

#include <regex>

#include "support/case_checks.h"
#include "support/files.h"
#include "workload.h"

namespace rowmatch::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// Distributes each new table by its first column that has no NULL. Citus can read a table inside
// another's pushed-down query only if it is a reference table.
constexpr const char* kDistributeNewTables = R"(
DO $$
DECLARE t regclass; c name; has_null boolean;
BEGIN
  FOR t IN SELECT oid FROM pg_class WHERE relnamespace = 'work'::regnamespace AND relkind = 'r'
           EXCEPT SELECT logicalrelid FROM pg_dist_partition LOOP
    IF t::text = 'tank_limits' THEN
      PERFORM create_reference_table(t);
      CONTINUE;
    END IF;
    FOR c IN SELECT attname FROM pg_attribute WHERE attrelid = t AND attnum > 0 ORDER BY attnum LOOP
      EXECUTE format('SELECT EXISTS (SELECT FROM %s WHERE %I IS NULL)', t, c) INTO has_null;
      CONTINUE WHEN has_null;
      PERFORM create_distributed_table(t, c);
      EXIT;
    END LOOP;
  END LOOP;
END $$)";

class Citus : public testing::Test {
  protected:
    Citus() {
        db.run("CREATE SCHEMA work; SET search_path = work; SET citus.shard_count = 4");
        db.run("SET citus.enable_repartition_joins = on");
    }

    ~Citus() override { db.run("DROP SCHEMA work CASCADE"); }

    void create_distributed(const std::string& sql) {
        db.run(std::regex_replace(sql, std::regex(R"(CREATE TEMP TABLE (\w+))"),
                                  "DROP TABLE IF EXISTS $1; CREATE TABLE $1"));
        db.run(kDistributeNewTables);
    }

    // 20 keys, each with 50 rows in which v goes 0 1 2 3 4 0 1 ...
    void create_saw() {
        create_distributed(
            "CREATE TABLE saw AS SELECT i % 20 AS p, i / 20 AS id, i / 20 % 5 AS v "
            "FROM generate_series(0, 999) i");
    }

    std::string plan_of(const std::string& statement) {
        std::string plan;
        for (const std::string& line : db.lines("EXPLAIN (COSTS OFF) " + statement)) {
            plan += line + "\n";
        }
        return plan;
    }

    // A task's plan is printed inside the coordinator's.
    bool runs_on_workers(const std::string& statement) {
        const std::string plan = plan_of(statement);
        EXPECT_THAT(plan, HasSubstr("RowMatch"));
        return plan.find("Task Count") < plan.find("RowMatch");
    }

    Session db;
};

std::string rises(const std::string& key, const std::string& skip = "PAST LAST ROW") {
    return "saw MATCH_RECOGNIZE (PARTITION BY " + key + " ORDER BY id MEASURES sum(v) AS total " +
           "AFTER MATCH SKIP " + skip +
           " PATTERN (low up+) DEFINE low AS v = 0, up AS v > PREV(v))";
}

TEST_F(Citus, ConformanceCases) {
    for (const std::string& name : case_files()) {
        const CaseFile file = load_cases(name);
        create_distributed(file.setup);
        for (const Case& example : file.cases) {
            SCOPED_TRACE(example.name + ": " + example.query);
            if (!example.setup.empty()) {
                create_distributed(example.setup);
            }
            EXPECT_NO_THROW(example.error ? expect_error(db, example) : expect_answer(db, example));
        }
    }
}

TEST_F(Citus, BenchmarkWorkloads) {
    const std::string data =
        std::regex_replace(read_file("bench/data.sql"), std::regex(":rows"), "200000");
    db.run(data.substr(0, data.find("VACUUM")));
    const std::vector<bench::Workload> workloads = bench::load_workloads();
    std::vector<Rows> on_one_server;
    for (const bench::Workload& workload : workloads) {
        on_one_server.push_back(db.rows(workload.statement()));
    }
    db.run(kDistributeNewTables);
    for (size_t i = 0; i < workloads.size(); i++) {
        SCOPED_TRACE(workloads[i].name);
        EXPECT_EQ(db.rows(workloads[i].statement()), on_one_server[i]);
        EXPECT_EQ(runs_on_workers(workloads[i].statement()), workloads[i].partitioned());
    }
}

TEST_F(Citus, MatchesOnTheWorkersOnlyByTheDistributionColumn) {
    create_saw();
    const std::string by_shard = matching("SELECT count(*), sum(total) FROM " + rises("p"));
    EXPECT_TRUE(runs_on_workers(by_shard));
    EXPECT_THAT(plan_of(by_shard), HasSubstr("Task Count: 4"));
    EXPECT_THAT(db.lines(by_shard), ElementsAre("200|2000"));

    const std::string across = matching("SELECT count(*), sum(total) FROM " + rises("p + 1"));
    EXPECT_FALSE(runs_on_workers(across));
    EXPECT_THAT(db.lines(across), ElementsAre("200|2000"));
}

TEST_F(Citus, AFilterOnTheDistributionColumnGoesToOneShard) {
    create_saw();
    const std::string one = matching("SELECT count(*) FROM " + rises("p") + " WHERE p = $1", "7");
    EXPECT_THAT(plan_of(one), HasSubstr("Task Count: 1"));
    EXPECT_EQ(db.number(one), 10);
}

TEST_F(Citus, ArgumentsViewsAndInsertSelect) {
    create_saw();
    db.run("PREPARE high(int) AS " +
           matching("SELECT count(*) FROM saw MATCH_RECOGNIZE (PARTITION BY p ORDER BY id "
                    "PATTERN (a) DEFINE a AS v >= $1)",
                    "$1"));
    for (int i = 0; i < 10; i++) {
        EXPECT_EQ(db.number("EXECUTE high(" + std::to_string(i % 5) + ")"), 200 * (5 - i % 5));
    }

    db.run("CREATE VIEW rises AS " + matching("SELECT * FROM " + rises("p")));
    EXPECT_TRUE(runs_on_workers("SELECT * FROM rises"));
    create_distributed("CREATE TABLE found (p int, total bigint)");
    db.run("INSERT INTO found SELECT * FROM rises");
    db.run(
        "INSERT INTO found SELECT * FROM rowmatch.match_recognize($$SELECT * FROM saw "
        "MATCH_RECOGNIZE "
        "(PARTITION BY p ORDER BY id MEASURES MATCH_NUMBER() + length(CLASSIFIER()) + count(*) AS "
        "n "
        "PATTERN (^ a))$$) AS m(p int, n bigint)");
    EXPECT_THAT(db.lines("SELECT count(*), sum(total) FROM found"), ElementsAre("220|2060"));
}

TEST_F(Citus, InvalidSkipReachesTheWorkers) {
    create_saw();
    db.run("CREATE VIEW rises AS " + matching("SELECT * FROM " + rises("p", "TO FIRST low")));
    db.run("PREPARE counted AS SELECT count(*) FROM rises");
    db.take_notices();
    EXPECT_EQ(db.number("EXECUTE counted"), 200);
    EXPECT_THAT(db.take_notices(), Contains(HasSubstr("AFTER MATCH SKIP TO FIRST LOW")));

    db.run("SET rowmatch.invalid_skip = error");
    EXPECT_THAT(db.error_of("EXECUTE counted").sqlstate, StartsWith("22"));
    db.run("RESET rowmatch.invalid_skip");
    EXPECT_EQ(db.number("EXECUTE counted"), 200);
}

TEST_F(Citus, AMaterializedViewIsRecomputed) {
    create_saw();
    db.take_notices();
    db.run("SELECT rowmatch.create_matview('kept', " + literal("SELECT * FROM " + rises("p")) +
           ")");
    EXPECT_THAT(db.take_notices(), Contains(HasSubstr("distributed")));
    EXPECT_EQ(db.value("SELECT maintenance FROM rowmatch.matviews"), "rebuild");
    db.run("DELETE FROM saw WHERE p >= 5");
    db.run("SELECT rowmatch.refresh('kept')");
    EXPECT_EQ(db.number("SELECT count(*) FROM kept"), 50);
}

// Capture stops seeing the writes once the rows have moved to shards.
TEST_F(Citus, AMaterializedViewSurvivesTheDistributionOfItsSource) {
    db.run(
        "CREATE TABLE saw AS SELECT i % 20 AS p, i / 20 AS id, i / 20 % 5 AS v FROM "
        "generate_series(0, 999) i");
    db.run("SELECT rowmatch.create_matview('kept', " + literal("SELECT * FROM " + rises("p")) +
           ")");
    db.run("SET citus.enable_unsafe_triggers = on");
    if (!db.error_of("SELECT create_distributed_table('saw', 'p')").sqlstate.empty()) {
        db.run("SELECT rowmatch.refresh('kept')");
    }
    db.run("DELETE FROM saw WHERE p >= 5");
    db.run("SELECT rowmatch.refresh('kept')");
    EXPECT_EQ(db.number("SELECT count(*) FROM kept"), 50);
}

}  // namespace
}  // namespace rowmatch::test

// How a rebuild reads its source, and what an interruption makes it repeat.
#include <gmock/gmock.h>

#include <future>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class Load : public DatabaseTest {
  protected:
    // Big enough to be read ahead, and to spill. Partitions 10 and 2 sort differently as text.
    Load() {
        db.run("CREATE TABLE t (p text, id int, v int, w int); SET work_mem = '64kB'");
        fill(db, "t", 12, 6000);
        db.run("UPDATE t SET p = NULL WHERE p = '7'; CREATE INDEX ON t (p, id); ANALYZE t");
    }

    long long sequential_scans() {
        db.run("SELECT pg_stat_force_next_flush()");
        return db.number("SELECT pg_stat_get_numscans('t'::regclass)");
    }
};

TEST_F(Load, ThatReadAheadIsResumedThroughTheIndex) {
    create_view(db, "dips", v_shape("t"));
    db.run("UPDATE t SET v = 9 - v WHERE id % 500 = 0");
    at_batch(db, 8, "RAISE 'interrupted'");
    const long long before = sequential_scans();
    EXPECT_THAT(db.error_of("CALL rowmatch.rebuild('dips', 5000)").text, HasSubstr("interrupted"));
    // Seven batches end inside the sixth partition: 0, 1, 10, 11, 2, 3.
    EXPECT_EQ(db.value("SELECT DISTINCT partition_1 FROM rowmatch_state.progress_1"), "3");
    EXPECT_EQ(sequential_scans() - before, 1);

    db.run("CALL rowmatch.rebuild('dips', 5000)");
    EXPECT_EQ(sequential_scans() - before, 1);
    EXPECT_EQ(db.number("SELECT sum(processed_rows) FROM rowmatch_state.progress_1"), 72000);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
}

// The function sees each row once, unless a cancel loses the batch.
TEST_F(Load, MatchesAtMostOneBatchTwice) {
    db.run(R"(
        CREATE SEQUENCE calls;
        CREATE FUNCTION high(v int) RETURNS bool IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
            IF nextval('public.calls') = 33500 THEN RAISE query_canceled; END IF;
            RETURN v > 4;
        END $$)");
    const std::string query =
        "SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id MEASURES a.id AS id"
        " PATTERN (a) DEFINE a AS high(v))";
    const std::string call = "CALL rowmatch.rebuild('high', 1000)";
    for (const auto& [change, scans] : {std::pair{"SELECT", 0},
                                        {"ALTER FUNCTION high COST 1", 1},
                                        {"DROP INDEX t_p_id_idx", 1}}) {
        db.run(std::string(change) + "; ALTER SEQUENCE calls RESTART");
        create_view(db, "high", query, ", populate => false");
        const long long before = sequential_scans();
        EXPECT_EQ(db.error_of(call).sqlstate, "57014");
        EXPECT_EQ(sequential_scans() - before, scans) << change;
        db.run(call);
        EXPECT_LE(db.number("SELECT last_value FROM calls"), 72000 + 1000) << change;
        EXPECT_EQ(db.number("SELECT count(*) FROM high"),
                  db.number("SELECT count(*) FROM t WHERE v > 4"));
        db.run("DROP TABLE high");
    }
}

TEST_F(Load, WithNoIndexScansABigSourceOnce) {
    db.run("DROP INDEX t_p_id_idx");
    create_view(db, "dips", v_shape("t"), ", populate => false");
    const long long before = sequential_scans();
    db.run("CALL rowmatch.rebuild('dips', 500)");
    EXPECT_EQ(sequential_scans() - before, 1);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
}

// Large chunks and small ones are saved in different ways, and these partitions have both.
TEST_F(Load, ReadsAheadPartitionsOfAnySize) {
    db.run("UPDATE t SET p = p || '.' || floor(sqrt(id) / 2) WHERE p < '3' AND id % 7 > 0");
    db.run("DROP INDEX t_p_id_idx; ANALYZE t");
    for (const std::string memory : {"64kB", "1MB", "64MB"}) {
        create_view(db, "dips", v_shape("t"), ", populate => false");
        db.run("SET work_mem = '" + memory + "'");
        const long long before = sequential_scans();
        db.run("CALL rowmatch.rebuild('dips', 700)");
        EXPECT_EQ(sequential_scans() - before, 1) << memory;
        EXPECT_THAT(differences(db, "dips"), IsEmpty()) << memory;
        db.run("DROP TABLE dips");
    }
}

// The saved rows outlast transactions, so the server would not remove their file.
TEST_F(Load, ThatRunsOutOfTemporarySpaceLeavesNoFile) {
    db.run("SET hash_mem_multiplier = 1000");  // or the scan's own files would meet the limit
    const std::string files = "SELECT count(*) FROM pg_ls_tmpdir() WHERE name LIKE 'pgsql_tmp" +
                              std::to_string(db.backend_pid()) + ".%'";
    std::string outcome;
    int failures = 0;
    for (int kilobytes = 250; kilobytes <= 8000; kilobytes += 250) {
        create_view(db, "dips", v_shape("t"), ", populate => false");
        db.run("SET temp_file_limit = " + std::to_string(kilobytes));
        outcome = db.error_of("CALL rowmatch.rebuild('dips', 5000)").sqlstate;
        db.run("RESET temp_file_limit");
        EXPECT_EQ(db.number(files), 0) << kilobytes;
        if (outcome != "53400")
            break;
        failures++;
        db.run("DROP TABLE dips");
    }
    EXPECT_GT(failures, 4);
    EXPECT_THAT(differences(db, "dips"), IsEmpty()) << outcome;
}

// An error in a filter comes when the source is read, and one in a measure when a batch is matched.
TEST_F(Load, ThatReadsAheadConfinesAnError) {
    for (const char* name : {"measured", "filtered"}) {
        const bool filtered = name == std::string("filtered");
        create_view(db, name,
                    std::string("SELECT * FROM ") +
                        (filtered ? "(SELECT * FROM t WHERE 100 / (v + 1) > 0) x" : "t") +
                        " MATCH_RECOGNIZE (PARTITION BY p ORDER BY id MEASURES " +
                        (filtered ? "v" : "100 / (v + 1)") +
                        " AS value PATTERN (a) DEFINE a AS w = 0)");
    }
    unlogged(db, "t",
             "UPDATE t SET v = -1 WHERE p = '4' AND id > 5000; DELETE FROM t WHERE p = '5'");
    for (const std::string name : {"measured", "filtered"}) {
        db.run("CALL rowmatch.rebuild('" + name + "', 5000)");
        EXPECT_EQ(
            db.value("SELECT partition_key || sqlstate || message FROM rowmatch.matview_errors "
                     "WHERE matview = '" +
                     name + "'::regclass"),
            "(4)22012division by zero");
        const std::string counts = "SELECT p, count(*) FROM ";
        EXPECT_EQ(db.lines(counts + name + " GROUP BY p ORDER BY p"),
                  db.lines(counts + "t WHERE w = 0 GROUP BY p ORDER BY p"));
    }
}

// The rows that were read ahead must not refer to values that VACUUM has removed since.
TEST_F(Load, OutlivesTheValuesThatItRead) {
    db.run(R"(
        DROP INDEX t_p_id_idx;
        ALTER TABLE t ADD note bytea, ADD serial serial PRIMARY KEY, ALTER note SET STORAGE EXTERNAL;
        UPDATE t SET note = repeat(id::text, 3000)::bytea WHERE p = '9' AND id < 5;
        ANALYZE t)");
    create_view(db, "notes", R"(
        SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id MEASURES a.id AS id
        PATTERN (a) DEFINE a AS note LIKE '%3'))",
                ", populate => false");
    at_batch(db, 2,
             "PERFORM pg_advisory_xact_lock(2); ELSIF currval('public.batches') = 4 "
             "THEN PERFORM pg_advisory_xact_lock(4)");
    Session rebuilder = connect();
    db.run("SELECT pg_advisory_lock(2), pg_advisory_lock(4)");
    auto running = std::async(std::launch::async,
                              [&] { rebuilder.run("CALL rowmatch.rebuild('notes', 500)"); });
    for (const auto& [lock, command] : {std::pair<std::string, const char*>{
                                            "2", "UPDATE t SET note = '13' WHERE note IS NOT NULL"},
                                        {"4", "VACUUM (TRUNCATE false) t"}}) {
        wait_until(
            db, "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND objid = " + lock + ")");
        db.run(command);
        db.run("SELECT pg_advisory_unlock(" + lock + ")");
    }
    running.get();
    EXPECT_EQ(db.value("SELECT array_agg(id ORDER BY id) FROM notes"), "{0,1,2,3,4}");
}

TEST_F(Load, StopsIfItsQueryComesToReadOtherColumns) {
    const std::string define = " FUNCTION test(int, text) RETURNS bool IMMUTABLE COST 1 RETURN ";
    db.run("ALTER TABLE t ADD note text, ADD serial serial PRIMARY KEY; ANALYZE t");
    db.run("CREATE" + define + "$1 = 0");
    // Or the load would notice the new body, and start again.
    db.run(
        "CREATE FUNCTION pick(int, text) RETURNS bool IMMUTABLE COST 1 LANGUAGE sql "
        "AS 'SELECT test($1, $2)'");
    create_view(db, "picked", R"(
        SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY id MEASURES a.id AS id
        PATTERN (a) DEFINE a AS pick(v, note)))",
                ", populate => false");
    at_batch(db, 2, "CREATE OR REPLACE" + define + "$2 = 'x'");
    EXPECT_EQ(db.error_of("CALL rowmatch.rebuild('picked', 5000)").sqlstate, "40001");
}

// The log names none of these changes.
TEST_F(Load, StartsAgainIfItMayHaveMissedAChange) {
    db.run("DELETE FROM t WHERE id >= 100; ANALYZE t");
    create_view(db, "dips", v_shape("t"));
    for (const std::string change :
         {"VACUUM FULL t", "ALTER TABLE t ADD PRIMARY KEY (serial), ADD serial serial",
          "ALTER TABLE t DISABLE TRIGGER ALL; UPDATE t SET v = 9 - v; ALTER TABLE t ENABLE TRIGGER "
          "ALL",
          "ALTER TABLE dips DISABLE TRIGGER ALL; TRUNCATE dips",
          "ALTER TABLE rowmatch_state.staging_1 DISABLE TRIGGER ALL; TRUNCATE "
          "rowmatch_state.staging_1"}) {
        at_batch(db, 3, "RAISE 'interrupted'");
        EXPECT_THAT(db.error_of("CALL rowmatch.rebuild('dips', 200)").text,
                    HasSubstr("interrupted"));
        db.run("DROP FUNCTION at_batch CASCADE; DROP SEQUENCE batches");
        db.run(change);
        db.take_notices();
        db.run("CALL rowmatch.rebuild('dips', 200)");
        EXPECT_THAT(db.take_notices(), Contains(HasSubstr("starting the rebuild"))) << change;
        EXPECT_THAT(differences(db, "dips"), IsEmpty()) << change;
    }
}

TEST_F(Load, ThatIsSlowReportsItsProgress) {
    db.run("DELETE FROM t WHERE id >= 50; ANALYZE t");
    create_view(db, "dips", v_shape("t"), ", populate => false");
    at_batch(db, 2, "PERFORM pg_sleep(5)");
    db.run("CALL rowmatch.rebuild('dips', 200)");
    EXPECT_THAT(db.take_notices(), Contains(HasSubstr("\"dips\": 400 of about 600 rows loaded")));
}

}  // namespace
}  // namespace rowmatch::test
